//! One address of a read: from the cache, revalidated, or downloaded and perhaps rendered.
#![expect(
    clippy::disallowed_methods,
    reason = "the browser is handed sealed source here"
)]

use super::answer::{Answer, Context, lack_of_text, validators};
use super::cache::{Dated, Lookup, Slot};
use super::gate::{Cleared, Extras};
use super::scripts::Scripted;
use super::{Engine, ReadRequest, settle};
use crate::error::Result;
use crate::ids::digest;
use crate::outcome::{CacheUse, Cause};
use crate::protocols::signals::Signals;
use crate::reader::lease::Stop;
use crate::reader::net::Resource;
use crate::reader::net::Response;
use crate::store::pages::Validators;
use crate::time::Time;

pub struct Hop {
    pub answer: Answer,
    pub cache: CacheUse,
    pub expires_at: Option<Time>,
}

impl Hop {
    fn cached(dated: Dated, cache: CacheUse) -> Self {
        Self {
            answer: dated.answer,
            cache,
            expires_at: Some(dated.expires_at),
        }
    }
}

impl Engine {
    pub(super) async fn hop(
        &self,
        cleared: &Cleared,
        context: &Context,
        ask: &ReadRequest,
        charge: Option<String>,
    ) -> Result<Hop, Stop> {
        let mut slot = match self.look_up(context, Resource::Page, ask).await? {
            Some(Lookup::Fresh(dated)) => return Ok(Hop::cached(*dated, CacheUse::Fresh)),
            Some(Lookup::Claimed(slot)) => Some(slot),
            None => None,
        };
        let (mut hop, now) = match slot.as_mut().and_then(|slot| slot.last.take()) {
            Some((last, true)) => (Hop::cached(last, CacheUse::Fresh), None),
            last => {
                let last = last.map(|(last, _)| last);
                let (hop, now) =
                    Box::pin(self.ask_site(cleared, context, ask, charge, last)).await?;
                (hop, Some(now))
            }
        };
        withhold(&mut hop.answer, context);
        let mut untried = None;
        if hop.answer.facts.awaits_browser {
            untried = Box::pin(self.open_in_browser(&mut hop.answer, context, ask)).await?;
            withhold(&mut hop.answer, context);
        }
        if let Some(slot) = slot.filter(|_| now.is_some() || untried.is_none()) {
            self.keep_hop(&slot, &mut hop, now).await?;
        }
        hop.answer.facts.cause = untried.or(hop.answer.facts.cause);
        Ok(hop)
    }

    async fn keep_hop(&self, slot: &Slot, hop: &mut Hop, confirmed_at: Option<Time>) -> Result<()> {
        let Some(now) = confirmed_at else {
            return self.amend(slot, &hop.answer).await;
        };
        let expires_at = *hop.expires_at.get_or_insert(slot.expiry(now));
        self.keep(slot, &hop.answer, now, expires_at).await
    }

    /// The site's answer, and when it was given.
    async fn ask_site(
        &self,
        cleared: &Cleared,
        context: &Context,
        ask: &ReadRequest,
        charge: Option<String>,
        last: Option<Dated>,
    ) -> Result<(Hop, Time), Stop> {
        let downloaded = |answer| Hop {
            answer,
            cache: CacheUse::Miss,
            expires_at: None,
        };
        let last = last.filter(|last| last.answer.facts.redirect.is_none());
        let validators = last
            .as_ref()
            .map(|last| last.answer.facts.validators.clone())
            .unwrap_or_default();
        let extras = Extras { validators, charge };
        let response = match settle(self.request(cleared, ask, Resource::Page, &extras).await)? {
            Ok(response) => response,
            Err(cause) => return Ok((downloaded(cause.into()), self.store().now().await?)),
        };
        let now = response.at;
        let last = match last {
            Some(last) if response.status == 304 && extras.validators != Validators::default() => {
                return Ok((
                    Hop::cached(confirm(last, &response, context), CacheUse::Revalidated),
                    now,
                ));
            }
            last => last,
        };
        let reader = context.clone();
        let mut answer = self
            .0
            .parsers
            .run(move || reader.interpret(response))
            .await?;

        let shell = answer
            .sealed
            .as_ref()
            .filter(|_| answer.facts.awaits_browser);
        answer.facts.shell = shell
            .and_then(|sealed| sealed.for_browser())
            .map(|html| digest(html.as_bytes()));
        // The browser has had its one attempt at this very body. That text keeps the expiry of its own download.
        let is_same = |last: &Dated| {
            answer.facts.shell.is_some() && last.answer.facts.shell == answer.facts.shell
        };
        if let Some(mut last) = last.filter(is_same) {
            let own = shell.map(|sealed| sealed.own_signals()).unwrap_or_default();
            last.answer.facts.validators = answer.facts.validators;
            restrict(&mut last.answer, own, context);
            return Ok((Hop::cached(last, CacheUse::Miss), now));
        }
        Ok((downloaded(answer), now))
    }

    /// Puts the rendered page in its shell's place. Gives a cause if the browser could make no attempt.
    async fn open_in_browser(
        &self,
        answer: &mut Answer,
        context: &Context,
        ask: &ReadRequest,
    ) -> Result<Option<Cause>> {
        let Some(shell) = answer.sealed.clone() else {
            return Ok(None);
        };
        match self
            .run_scripts(&context.url, shell.for_browser().unwrap_or_default(), ask)
            .await?
        {
            Scripted::Untried(cause) => return Ok(Some(cause)),
            Scripted::Failed(cause) => (answer.facts.cause, answer.sealed) = (Some(cause), None),
            Scripted::Done {
                page,
                html,
                signals,
                partial,
            } => {
                let added = Signals::from_metas(&page.metas, &context.tokens).and(signals);
                let own = shell
                    .own_signals()
                    .and(added.only_restrictions(context.profile.tdm));
                answer.facts.cause = lack_of_text(&page.document);
                (answer.facts.rendered, answer.facts.partial) =
                    (answer.facts.cause.is_none(), partial);
                answer.sealed = Some(context.seal(
                    page.document,
                    context.profile.keeps_source.then_some(html),
                    own,
                ));
            }
        }
        answer.facts.awaits_browser = false;
        Ok(None)
    }
}

/// A 304 renews freshness and validators and can add restrictions. It never renews the expiry.
pub fn confirm(mut last: Dated, response: &Response, context: &Context) -> Dated {
    let (known, sent) = (
        &mut last.answer.facts.validators,
        validators(&response.headers),
    );
    *known = Validators {
        etag: sent.etag.or(known.etag.take()),
        last_modified: sent.last_modified.or(known.last_modified.take()),
    };
    restrict(
        &mut last.answer,
        context.header_signals(&response.headers),
        context,
    );
    last
}

fn restrict(answer: &mut Answer, more: Signals, context: &Context) {
    let rule = context.profile.tdm;
    answer.sealed = answer
        .sealed
        .take()
        .map(|sealed| sealed.confirmed(more, context.site, rule));
}

/// Drops text that the site withholds from this profile, before it can be rendered, stored or delivered.
pub fn withhold(answer: &mut Answer, context: &Context) {
    let Some(preference) = answer
        .sealed
        .as_ref()
        .and_then(|sealed| sealed.withheld_from(context.profile.needs))
    else {
        return;
    };
    (
        answer.sealed,
        answer.facts.awaits_browser,
        answer.facts.rendered,
    ) = (None, false, false);
    // A refusal stays one, without its body.
    if answer.facts.status.is_some_and(|status| status < 300)
        && !answer.facts.cause.as_ref().is_some_and(Cause::is_refusal)
    {
        answer.facts.cause = Some(preference.into());
    }
    // With no text to confirm, the next read is a download, which shows whether the reservation still stands.
    (answer.facts.validators, answer.facts.shell) = (Validators::default(), None);
}

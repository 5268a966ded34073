//! An address's place in the cache: how long each kind of answer stays, and who downloads it.

use std::time::Duration;

use url::Url;

use super::answer::{Answer, Context};
use super::{Engine, ReadRequest};
use crate::consent::Sealed;
use crate::error::Result;
use crate::ids::digest;
use crate::outcome::Cause;
use crate::profile::{Caching, Profile};
use crate::protocols::signals::Signals;
use crate::reader::lease::{Claim, Stop};
use crate::reader::net::Resource;
use crate::site::Host;
use crate::store::pages::{Entry, Life};
use crate::time::Time;

/// Long enough for the readers who waited for a download to learn that it failed.
const FAILURE_KEPT_FOR: Duration = Duration::from_secs(5);
/// A site that has refused a page is not asked for it again for this long.
const REFUSAL_KEPT_FOR: Duration = Duration::from_mins(10);

/// An answer with the moment at which its text must be gone.
pub struct Dated {
    pub answer: Answer,
    pub expires_at: Time,
}

pub enum Lookup {
    Fresh(Box<Dated>),
    /// This reader is the one to ask the site, or to open the page in the browser.
    Claimed(Box<Slot>),
}

pub struct Slot {
    key: String,
    host: Host,
    caching: Caching,
    /// The last answer, with whether it is still fresh and only lacks its turn in the browser.
    pub last: Option<(Dated, bool)>,
    _claim: Claim,
}

impl Engine {
    /// `None` if the profile keeps no cache.
    pub(super) async fn look_up(
        &self,
        context: &Context,
        resource: Resource,
        ask: &ReadRequest,
    ) -> Result<Option<Lookup>, Stop> {
        let Some(caching) = ask.profile.caching else {
            return Ok(None);
        };
        let key = key(ask.profile.name, resource, &context.url);
        let is_final = |entry: &Entry| entry.is_fresh && !entry.facts.awaits_browser;
        if let Some(entry) = self.store().cached(&key).await?.filter(is_final) {
            return Ok(Some(Lookup::Fresh(load(entry, context)?.into())));
        }
        let claim = self.0.leases.claim(&key, &ask.patience).await?;
        let last = match self.store().cached(&key).await? {
            Some(entry) if is_final(&entry) => {
                return Ok(Some(Lookup::Fresh(load(entry, context)?.into())));
            }
            Some(entry) if !entry.is_failure => {
                let is_fresh = entry.is_fresh;
                Some((load(entry, context)?, is_fresh))
            }
            _ => None,
        };
        let slot = Slot {
            key,
            host: Host::of(&context.url),
            caching,
            last,
            _claim: claim,
        };
        Ok(Some(Lookup::Claimed(slot.into())))
    }

    /// Whether the page that one profile has cached is, by `reader`'s rule, withheld from models.
    pub(super) async fn is_cached_as_withheld(
        &self,
        url: &Url,
        cached_by: &Profile,
        reader: &Profile,
    ) -> Result<bool> {
        let Some(entry) = self
            .store()
            .cached(&key(cached_by.name, Resource::Page, url))
            .await?
        else {
            return Ok(false);
        };
        let sealed = entry
            .sealed
            .map(|stored| Sealed::load(&stored, Signals::default(), reader.tdm))
            .transpose()?;
        Ok(entry.facts.withheld
            || matches!(entry.facts.cause, Some(Cause::Reserved { .. }))
            || sealed.is_some_and(|sealed| !sealed.may().model))
    }

    /// Keeps an answer that was confirmed at `now`.
    pub(super) async fn keep(
        &self,
        slot: &Slot,
        answer: &Answer,
        now: Time,
        expires_at: Time,
    ) -> Result<()> {
        let for_a_while = |length: Duration| Life {
            is_failure: true,
            fresh_for: length,
            drop_at: now + length,
            expires_at: now + length,
        };
        let life = match &answer.facts.cause {
            // These follow from the caller's patience or from the site's hold, which has its own row.
            Some(cause)
                if cause.retry_at().is_some()
                    || matches!(cause, Cause::OutOfTime | Cause::Blocked { .. }) =>
            {
                return Ok(());
            }
            Some(Cause::Status { status: 429 | 503 }) => return Ok(()),
            Some(cause) if cause.is_refusal() => for_a_while(REFUSAL_KEPT_FOR),
            Some(_)
                if !answer
                    .facts
                    .status
                    .is_some_and(|status| (200..300).contains(&status)) =>
            {
                for_a_while(FAILURE_KEPT_FOR)
            }
            Some(Cause::Connection { .. } | Cause::TooSlow { .. }) => for_a_while(FAILURE_KEPT_FOR),
            _ => {
                let Caching {
                    fresh_for,
                    entry_life,
                    text_life,
                    ..
                } = slot.caching;
                Life {
                    is_failure: false,
                    fresh_for,
                    drop_at: expires_at - (text_life - entry_life),
                    expires_at,
                }
            }
        };
        self.store()
            .cache(
                &slot.key,
                &slot.host,
                &answer.facts,
                answer.sealed.as_ref().map(Sealed::store),
                life,
            )
            .await
    }

    /// Keeps what the browser has made of an answer that was already in the cache.
    pub(super) async fn amend(&self, slot: &Slot, answer: &Answer) -> Result<()> {
        self.store()
            .amend_cached(
                &slot.key,
                &answer.facts,
                answer.sealed.as_ref().map(Sealed::store),
            )
            .await
    }
}

impl Slot {
    /// When text that is downloaded at `now` must be gone.
    pub fn expiry(&self, now: Time) -> Time {
        now + self.caching.text_life
    }
}

fn key(profile: &str, resource: Resource, url: &Url) -> String {
    let kind = if resource == Resource::Page {
        "page"
    } else {
        "script"
    };
    digest(format!("{profile} {kind} {url}").as_bytes())
}

fn load(entry: Entry, context: &Context) -> Result<Dated> {
    let sealed = entry
        .sealed
        .map(|stored| Sealed::load(&stored, context.site, context.profile.tdm))
        .transpose()?;
    Ok(Dated {
        answer: Answer {
            facts: entry.facts,
            sealed,
            links: Vec::new(),
        },
        expires_at: entry.expires_at,
    })
}

//! A whole read: quota, redirects and retries around its hops.

use url::Url;

use super::answer::Context;
use super::hop::{Hop, withhold};
use super::{Engine, Page, ReadRequest, settle};
use crate::error::Result;
use crate::outcome::Cause;
use crate::reader::lease::Stop;
use crate::reader::net::Screened;
use crate::site::parse_address;

impl Engine {
    /// Reads one page. What is wrong with a page is in the [`Page`]; an error is a fault of the installation.
    pub async fn read(&self, address: &str, ask: &ReadRequest) -> Result<Page> {
        let mut page = Page {
            url: address.into(),
            retries_left: ask.retries,
            ..Page::default()
        };
        page.cause = settle(Box::pin(self.read_charged(&mut page, ask)).await)?.err();
        Ok(page)
    }

    async fn read_charged(&self, page: &mut Page, ask: &ReadRequest) -> Result<(), Stop> {
        let url = parse_address(&page.url).map_err(|problem| Cause::BadAddress { problem })?;
        let screened = self.0.net.screen(page.final_url.insert(url)).await?;
        if !ask.profile.daily_quota || ask.customer.is_operator() {
            return self.follow(screened, page, ask, None).await;
        }
        let (store, read_id) = (self.store(), ask.read_id());
        if let Some(cause) = store.reserve_page(&ask.customer, &read_id).await? {
            return Err(cause.into());
        }
        let mut reserved = Reserved {
            engine: self,
            read_id: Some(read_id.clone()),
        };
        let result = self.follow(screened, page, ask, Some(&read_id)).await;
        // A request has spent the unit already, and the refund then does nothing.
        match result {
            Ok(()) => store.spend_page(&read_id).await?,
            Err(_) => store.refund_page(&read_id).await?,
        }
        reserved.read_id = None;
        result
    }

    async fn follow(
        &self,
        mut screened: Screened,
        page: &mut Page,
        ask: &ReadRequest,
        charge: Option<&str>,
    ) -> Result<(), Stop> {
        let mut redirects = 0;
        loop {
            let cleared = self.clear(screened, ask).await?;
            let (url, profile) = (cleared.url().clone(), ask.profile);
            page.licence = cleared.robots.licence.clone();
            let site = cleared
                .signals(profile)?
                .and(self.tdm_file_signals(&url, ask).await?);
            let context = Context {
                url: url.clone(),
                profile,
                tokens: self.bot(profile).tokens.clone(),
                site,
            };
            let mut hop = self
                .hop(&cleared, &context, ask, charge.map(Into::into))
                .await?;
            // What comes from the cache is judged by the site's files as they are now.
            withhold(&mut hop.answer, &context);
            page.status = hop.answer.facts.status.or(page.status);

            let is_busy = matches!(
                hop.answer.facts.cause,
                Some(Cause::Status { status: 429 | 503 })
            );
            let next: Url = match hop.answer.facts.redirect.take() {
                Some(_) if redirects == profile.max_redirects => {
                    return Err(Cause::TooManyRedirects { limit: redirects }.into());
                }
                Some(target) => {
                    redirects += 1;
                    target
                }
                // The next turn waits out the hold that this answer has left, or defers.
                None if is_busy && page.retries_left > 0 => {
                    page.retries_left -= 1;
                    url
                }
                None => return Ok(deliver(hop, page)?),
            };
            screened = self.0.net.screen(page.final_url.insert(next)).await?;
        }
    }
}

/// Refunds a read that is dropped before its request: its caller has left, or its job was cancelled.
struct Reserved<'a> {
    engine: &'a Engine,
    /// `None` once the unit is settled.
    read_id: Option<String>,
}

impl Drop for Reserved<'_> {
    fn drop(&mut self) {
        let Some(read_id) = self.read_id.take() else {
            return;
        };
        let store = self.engine.store().clone();
        self.engine.0.leases.see_through(async move {
            if let Err(error) = store.refund_page(&read_id).await {
                tracing::warn!(%error, "a page was not refunded; the sweep settles it");
            }
        });
    }
}

fn deliver(hop: Hop, page: &mut Page) -> Result<(), Cause> {
    let (facts, is_success) = (hop.answer.facts, |status: u16| status < 300);
    let is_text_or_refusal =
        |cause: &Cause| cause.is_refusal() || !facts.status.is_some_and(is_success);
    page.content = hop
        .answer
        .sealed
        .filter(|_| facts.cause.as_ref().is_none_or(is_text_or_refusal));
    page.links = hop.answer.links;
    page.cache = hop.cache;
    page.expires_at = hop.expires_at;
    page.media_type = facts.media_type;
    page.rendered = facts.rendered;
    page.partial = facts.partial;
    page.canonical = facts.canonical;
    page.licence = facts.licence.or(page.licence.take());
    facts.cause.map_or(Ok(()), Err)
}

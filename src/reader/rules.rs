//! Each origin's robots.txt and tdmrep.json: read once a day by whoever needs them first.

use std::time::Duration;

use url::Url;

use super::answer::plain_body;
use super::gate::{Extras, redirect};
use super::{Engine, ReadRequest, settle};
use crate::consent::{Sealed, Stored};
use crate::error::{Error, Result};
use crate::outcome::Cause;
use crate::profile::{Needs, PROFILES, Profile, ROBOTS_FRESH_FOR};
use crate::protocols::robots::{self, Robots};
use crate::protocols::signals::Signals;
use crate::protocols::tdmrep;
use crate::reader::lease::Stop;
use crate::reader::net::Resource;
use crate::reader::net::Response;
use crate::site::{Host, Origin, is_robots_txt};
use crate::store::site_files::SiteFile;

const ROBOTS: &str = "/robots.txt";
const TDMREP: &str = "/.well-known/tdmrep.json";
/// RFC 9309 asks for five, and lets a longer chain count as a missing file.
const MAX_REDIRECTS: usize = 5;
/// A chain that was deferred would start over, and meet the same Crawl-delay at the same hop. So a hold up to this
/// long is waited out, and a longer one is a failure of the file.
const REDIRECT_PATIENCE: Duration = Duration::from_mins(1);

impl Engine {
    /// The rules of an address's origin. With `afresh` the site is asked even if its file was read today.
    pub(crate) async fn robots(
        &self,
        url: &Url,
        ask: &ReadRequest,
        afresh: bool,
    ) -> Result<Result<Robots, Cause>> {
        let rules = async {
            self.0.net.screen(url).await?;
            Box::pin(self.current_robots(url, ask, afresh)).await
        };
        settle(rules.await)
    }

    /// Opens stored text under what its site says today, with no request. `None` if the site now bars the page.
    pub(crate) async fn reopen(
        &self,
        stored: &Stored,
        url: &Url,
        profile: &Profile,
    ) -> Result<Option<Sealed>> {
        let robots = self.known_robots(url, profile).await?;
        if robots.bars(url).is_some()
            || self.store().block_covering(&Host::of(url)).await?.is_some()
        {
            return Ok(None);
        }
        let tdm = tdmrep::signals(&self.known(&file_of(url, TDMREP)?, profile).await?, url);
        Sealed::load(stored, robots.signals(url).and(tdm), profile.tdm).map(Some)
    }

    /// Whether a page is known to be kept from models, at the address that was asked for or at the
    /// one that it led to.
    pub(crate) async fn is_known_withheld(
        &self,
        profile: &Profile,
        asked: &str,
        reached: &str,
    ) -> Result<bool> {
        let mut urls = Vec::from([asked, reached].map(|url| crate::site::parse_address(url).ok()));
        urls.dedup();
        for url in urls.into_iter().flatten() {
            if self.withholds(&url, profile).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether what is already known of a site keeps an address from models. No request is made.
    pub(crate) async fn withholds(&self, url: &Url, profile: &Profile) -> Result<bool> {
        if !url.has_host() {
            return Ok(false);
        }
        let mut bars = self.store().block_covering(&Host::of(url)).await?.is_some();
        // Whichever profile was told, the site has said it.
        for told in PROFILES {
            let tdm = tdmrep::signals(&self.known(&file_of(url, TDMREP)?, told).await?, url);
            let robots = Robots::parse(
                &self.known(&file_of(url, ROBOTS)?, told).await?,
                &self.bot(profile).tokens,
            );
            let site = robots.signals(url).and(tdm);
            bars |= site
                .preferences(profile.tdm)
                .iter()
                .any(|stated| stated.bars(Needs::Model));
            bars = bars || self.is_cached_as_withheld(url, told, profile).await?;
        }
        Ok(bars)
    }

    pub(super) async fn rules_for(&self, url: &Url, ask: &ReadRequest) -> Result<Robots, Stop> {
        if is_robots_txt(url) {
            // No rule can bar it, but a Crawl-delay that is known still holds.
            return Ok(self.known_robots(url, ask.profile).await?);
        }
        Box::pin(self.current_robots(url, ask, false)).await
    }

    /// What tdmrep.json says about an address, if the operator has the file checked.
    pub(super) async fn tdm_file_signals(
        &self,
        url: &Url,
        ask: &ReadRequest,
    ) -> Result<Signals, Stop> {
        if !self.settings().network.tdmrep {
            return Ok(Signals::default());
        }
        let file = file_of(url, TDMREP)?;
        let fetch = async {
            let body = match Box::pin(self.fetch_tdmrep(&file, ask)).await {
                Err(Stop::Page(Cause::RobotsRule { .. })) => Vec::new(),
                other => other?,
            };
            self.store()
                .keep_site_file(ask.profile, &file, &body, ROBOTS_FRESH_FOR, None)
                .await?;
            Ok(body)
        };
        match self.site_file(&file, ask, false, fetch).await {
            // A file that cannot be had states nothing; the page's header and tag still count.
            Err(Stop::Page(Cause::RobotsUnreachable { .. })) => Ok(Signals::default()),
            body => Ok(tdmrep::signals(&body?, url)),
        }
    }

    async fn current_robots(
        &self,
        url: &Url,
        ask: &ReadRequest,
        afresh: bool,
    ) -> Result<Robots, Stop> {
        let file = file_of(url, ROBOTS)?;
        let fetch = async { Box::pin(self.fetch_robots(&file, ask, afresh)).await };
        Ok(Robots::parse(
            &self.site_file(&file, ask, afresh, fetch).await?,
            &self.bot(ask.profile).tokens,
        ))
    }

    async fn known_robots(&self, url: &Url, profile: &Profile) -> Result<Robots> {
        Ok(Robots::parse(
            &self.known(&file_of(url, ROBOTS)?, profile).await?,
            &self.bot(profile).tokens,
        ))
    }

    async fn known(&self, file: &Url, profile: &Profile) -> Result<Vec<u8>> {
        Ok(self
            .store()
            .site_file(profile, file)
            .await?
            .and_then(|known| known.body)
            .unwrap_or_default())
    }

    /// Today's copy of a file. If there is none, one reader awaits `fetch`, which keeps what it gets.
    async fn site_file(
        &self,
        file: &Url,
        ask: &ReadRequest,
        afresh: bool,
        fetch: impl Future<Output = Result<Vec<u8>, Stop>>,
    ) -> Result<Vec<u8>, Stop> {
        let (store, profile) = (self.store(), ask.profile);
        let seen = match store.site_file(profile, file).await? {
            Some(known) if !known.is_due && !afresh => return Ok(usable(known)?),
            other => other.map(|known| known.next_at),
        };
        let _claim = self
            .0
            .leases
            .claim(&format!("{}:{file}", profile.name), &ask.patience)
            .await?;
        let copy = match store.site_file(profile, file).await? {
            Some(known) if !known.is_due && Some(known.next_at) != seen => {
                return Ok(usable(known)?);
            }
            other => other.and_then(|known| known.body),
        };
        match fetch.await {
            // The site was not asked, so nothing is known of the file. Its hold bars the page's request as well.
            Err(Stop::Page(cause @ Cause::Held { .. })) => {
                copy.filter(|_| !afresh).ok_or(cause.into())
            }
            Err(Stop::Page(cause)) if is_failure_of_the_file(&cause) => {
                store
                    .miss_site_file(profile, file, &cause.to_string(), copy.is_some())
                    .await?;
                Ok(usable(store.site_file(profile, file).await?.ok_or(cause)?)?)
            }
            other => other,
        }
    }

    async fn fetch_robots(
        &self,
        file: &Url,
        ask: &ReadRequest,
        afresh: bool,
    ) -> Result<Vec<u8>, Stop> {
        let (mut url, mut origins) = (file.clone(), Vec::new());
        let (mut body, mut fresh_for) = (None, ROBOTS_FRESH_FOR);
        let mut patient = ask.clone();
        patient.patience.longest_hold = ask.patience.longest_hold.max(REDIRECT_PATIENCE);
        for hop in 0..=MAX_REDIRECTS {
            if is_robots_txt(&url) && !origins.contains(&url) {
                // `http://` and `www.` mostly redirect to one file, which is then asked for once a day in all.
                let known = self.store().site_file(ask.profile, &url).await?;
                let is_current = |known: &SiteFile| {
                    hop > 0 && !afresh && !known.is_due && known.problem.is_none()
                };
                if let Some(known) = known.filter(is_current) {
                    // A copy is due when its original is, or a change could take two days to count.
                    fresh_for = (known.next_at - self.store().now().await?)
                        .to_std()
                        .unwrap_or_default();
                    body = Some(usable(known)?);
                    break;
                }
                origins.push(url.clone());
            }
            let response = match self
                .ask_for_robots(&url, if hop == 0 { ask } else { &patient })
                .await
            {
                Err(Stop::Page(cause))
                    if hop > 0 && !matches!(cause, Cause::Queued { .. } | Cause::OutOfTime) =>
                {
                    return Err(Cause::Unreadable {
                        problem: format!("its redirect fails ({})", cause.code()),
                    }
                    .into());
                }
                response => response?,
            };
            match redirect(&response, &url)? {
                Some(target) => url = target,
                None => {
                    body = Some(self.file_body(response, ask.profile).await?);
                    break;
                }
            }
        }
        if body.is_none() {
            // Too long a chain says nothing of the origins on its way, whose own chains are shorter.
            origins.truncate(1);
        }
        let body = body.unwrap_or_default();
        let delay = Robots::parse(&body, &self.bot(ask.profile).tokens).crawl_delay;
        for origin in &origins {
            self.store()
                .keep_site_file(ask.profile, origin, &body, fresh_for, delay)
                .await?;
        }
        Ok(body)
    }

    async fn ask_for_robots(&self, url: &Url, ask: &ReadRequest) -> Result<Response, Stop> {
        let admitted = self.0.net.screen(url).await?.admit_on_the_way_to_robots();
        let delay = self.known_robots(url, ask.profile).await?.crawl_delay;
        self.send(admitted, delay, ask, Resource::SiteFile, &Extras::default())
            .await
    }

    async fn fetch_tdmrep(&self, file: &Url, ask: &ReadRequest) -> Result<Vec<u8>, Stop> {
        let mut url = file.clone();
        for _ in 0..=MAX_REDIRECTS {
            let cleared = self.clear(self.0.net.screen(&url).await?, ask).await?;
            let response = self
                .request(&cleared, ask, Resource::SiteFile, &Extras::default())
                .await?;
            match redirect(&response, &url)? {
                Some(target) => url = target,
                None => return Ok(self.file_body(response, ask.profile).await?),
            }
        }
        Ok(Vec::new())
    }

    /// The file, empty if the site has none. A 429, a 5xx or a challenge says nothing of what the site allows.
    async fn file_body(&self, response: Response, profile: &Profile) -> Result<Vec<u8>, Cause> {
        let (status, limit) = (response.status, profile.max_bytes);
        match (
            status,
            self.0
                .parsers
                .run(move || plain_body(response, limit))
                .await?,
        ) {
            (_, Err(challenge @ Cause::Challenge { .. })) => Err(challenge),
            (200..300, body) => body.map(|mut body| {
                // The byte past the limit tells the parser that the last line is cut.
                body.truncate(robots::MAX_BYTES + 1);
                body
            }),
            (429 | 500.., _) | (..200, _) => Err(Cause::Status { status }),
            _ => Ok(Vec::new()),
        }
    }
}

fn file_of(url: &Url, path: &str) -> Result<Url> {
    let address = format!("{}{path}", Origin::of(url).as_str());
    Url::parse(&address).map_err(|error| Error::Input(format!("{url} has no origin: {error}")))
}

fn usable(file: SiteFile) -> Result<Vec<u8>, Cause> {
    file.body.ok_or(Cause::RobotsUnreachable {
        problem: file.problem.unwrap_or_default(),
        retry_at: file.next_at,
    })
}

/// Whether a cause says that the site was asked and failed, as opposed to why it was not asked.
fn is_failure_of_the_file(cause: &Cause) -> bool {
    use Cause::*;
    matches!(
        cause,
        Connection { .. } | Status { .. } | TooSlow { .. } | Unreadable { .. } | Challenge { .. }
    )
}

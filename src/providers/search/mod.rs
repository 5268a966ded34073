//! Asking a search provider which pages rank. The product never scrapes a search engine.

mod countries;
mod query;
mod requests;

use std::time::Duration;

pub use query::{Device, MAX_DEPTH, Query};
use serde_json::json;
use url::Url;

use crate::error::{Error, Result};
use crate::ids::{Secret, digest};
use crate::imports::{Failure, FailureKind, Ranking, read_reply};
use crate::providers::client::Service;
use crate::providers::model::without_key;
use crate::reader::Engine;
use crate::settings::serp::{Provider, Serp};
use crate::time::{DAY, MINUTE};

/// DataForSEO's live searches can take over 20 s.
const TIMEOUT: Duration = Duration::from_secs(60);
/// Only a rate limit is tried again: it costs nothing, whereas some providers bill for a failed search.
const RETRIES: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// A page with fewer results than this is the last one.
const SHORT_PAGE: usize = 5;

const NO_PROVIDER: &str = "no search provider is set: put `provider` (serper, serpapi, dataforseo, brave or searxng) \
    and `api_key` under [serp] in wellread.toml, or set WELLREAD_SERP__PROVIDER and WELLREAD_SERP__API_KEY";

/// The provider's ranking, or the one that it gave for the same search within `serp.cache_minutes`.
pub async fn search(engine: &Engine, query: &Query) -> Result<Ranking> {
    let (store, settings) = (engine.store(), &engine.settings().serp);
    let searcher = Searcher::new(settings)?;
    let life = (MINUTE * settings.cache_minutes).min(DAY);
    if life.is_zero() {
        return searcher.search(query).await;
    }
    let key = digest(
        json!([searcher.provider.name(), query])
            .to_string()
            .as_bytes(),
    );
    if let Some(ranking) = store.kept_ranking(&key).await? {
        return Ok(ranking);
    }
    let ranking = searcher.search(query).await?;
    store.keep_ranking(&key, &ranking, life).await?;
    Ok(ranking)
}

/// The operator's search provider.
#[derive(Clone)]
pub struct Searcher {
    provider: Provider,
    key: Secret,
    service: Service,
}

impl Searcher {
    /// Fails, saying what to set, unless `[serp]` names a provider and gives what it needs.
    pub fn new(settings: &Serp) -> Result<Self> {
        let provider = settings
            .provider
            .ok_or_else(|| Error::Settings(NO_PROVIDER.into()))?;
        let missing = |what: &str| Error::Settings(format!("{} needs {what}", provider.name()));
        let key = settings
            .api_key
            .as_ref()
            .map_or("", |key| key.expose().trim());
        if key.is_empty() && provider != Provider::Searxng {
            return Err(missing("a key: set serp.api_key or WELLREAD_SERP__API_KEY"));
        }
        let endpoint = settings
            .endpoint
            .clone()
            .or_else(|| Url::parse(requests::base_address(provider)?).ok());
        let endpoint =
            endpoint.ok_or_else(|| missing("serp.endpoint, the address of your instance"))?;
        Ok(Self {
            provider,
            key: key.to_owned().into(),
            service: Service::new(&endpoint, TIMEOUT)?,
        })
    }

    /// Up to `query.depth` results, each page once. A failure is an [`Error::Provider`], never an empty ranking; if
    /// only a later page of results fails, the ranking is partial and its notes say so.
    pub async fn search(&self, query: &Query) -> Result<Ranking> {
        let query = &query.clone().checked()?;
        let mut ranking = self.page(query, 0).await.map_err(Error::provider)?;
        let mut added = ranking.hits.len();
        ranking.drop_repeats();
        for number in 1..requests::most_pages(self.provider, query.depth) {
            let had = ranking.hits.len();
            if had >= query.depth || added < SHORT_PAGE {
                break;
            }
            match self.page(query, number).await {
                Ok(page) => ranking.hits.extend(page.hits),
                Err(failure) => ranking
                    .notes
                    .push(format!("The ranking stops at {had} results: {failure}.")),
            }
            ranking.drop_repeats();
            added = ranking.hits.len() - had;
        }
        ranking.hits.truncate(query.depth);
        ranking
            .notes
            .extend(requests::ignored(self.provider, query));
        ranking
            .notes
            .iter_mut()
            .for_each(|note| *note = without_key(note, &self.key));
        Ok(ranking)
    }

    /// One page of results, counted from 0.
    async fn page(&self, query: &Query, number: usize) -> Result<Ranking, Failure> {
        let mut tries = 0;
        loop {
            let request = requests::build(
                &self.service,
                self.provider,
                self.key.expose(),
                query,
                number,
            );
            let (result, asked_wait) = match self.service.send(request).await {
                Ok(reply) => (
                    read_reply(self.provider, reply.status.as_u16(), &reply.body),
                    reply.retry_after(),
                ),
                Err(problem) => {
                    let detail = format!("no answer: {problem}");
                    (
                        Err(Failure {
                            provider: self.provider,
                            kind: FailureKind::Broken,
                            detail,
                        }),
                        None,
                    )
                }
            };
            let wait = asked_wait.unwrap_or(Duration::from_secs(1 << tries));
            match result {
                Err(failure)
                    if failure.kind == FailureKind::RateLimited
                        && tries < RETRIES
                        && wait <= LONGEST_WAIT =>
                {
                    tokio::time::sleep(wait).await;
                    tries += 1;
                }
                // A provider's message may quote the key that it rejects.
                Err(failure) => {
                    return Err(Failure {
                        detail: without_key(&failure.detail, &self.key),
                        ..failure
                    });
                }
                Ok(page) => return Ok(page),
            }
        }
    }
}

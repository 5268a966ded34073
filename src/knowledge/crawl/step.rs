//! One job of a crawl: a request, and then a transaction with its result and the next job.

mod reading;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::Status;
use super::filter::Filter;
use super::frontier::{Frontier, Tally};
use super::skip::Skip;
use crate::error::{Error, Result};
use crate::jobs::{self, Job, MAX_ATTEMPTS, Placement, Task};
use crate::knowledge::{Assistant, Knowledge, page_limit};
use crate::outcome::Cause;
use crate::profile::KNOWLEDGE;
use crate::reader::ReadRequest;
use crate::store::Tx;
use crate::store::knowledge::crawls::{CrawlRow, SITEMAP, Visit};
use crate::time::{Time, span};

/// For a longer wait than this the job is parked, and frees its worker.
const SHORT_WAIT: Duration = Duration::from_secs(10);
/// How often a site may put one address off.
const MAX_PARKINGS: i64 = 5;
/// A crawl makes at most this many requests for each page that the plan allows, and some to spare.
const REQUESTS_PER_PAGE: i64 = 5;
const SPARE_REQUESTS: i64 = 100;
/// Embedding is set going after this many new pages, so that its requests are full.
const PAGES_PER_EMBEDDING: i64 = 8;

/// What one job hands to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlStep {
    /// The key of the address to read; none for robots.txt.
    key: Option<String>,
    parked: Option<Parked>,
    tally: Tally,
    crawl_delay: i64,
    requests: i64,
    silences: i64,
    unembedded: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Parked {
    since: Time,
    times: i64,
    retries: u32,
}

struct Run<'a> {
    knowledge: &'a Knowledge,
    job: &'a Job,
    assistant: Assistant,
    crawl: CrawlRow,
    filter: Filter,
    step: CrawlStep,
}

impl Task for CrawlStep {
    const KIND: &'static str = "crawl";
    type Context = Knowledge;

    async fn run(self, knowledge: &Knowledge, job: &Job) -> Result<()> {
        knowledge.crawl_step(job, self).await
    }
}

impl Knowledge {
    async fn crawl_step(&self, job: &Job, step: CrawlStep) -> Result<()> {
        let crawl = self
            .store
            .crawl(&job.customer, &job.batch)
            .await?
            .filter(|crawl| crawl.ended_at.is_none());
        let Some(crawl) = crawl else {
            return self.drop_job(job).await;
        };
        let Some(assistant) = self
            .store
            .assistant_by_id(&job.customer, crawl.assistant_id())
            .await?
        else {
            return self.drop_job(job).await;
        };
        let filter = Filter {
            start: stored_url(&crawl.url)?,
            products: crawl.products == 1,
        };
        let mut run = Run {
            knowledge: self,
            job,
            assistant,
            crawl,
            filter,
            step,
        };
        if job.is_exhausted() {
            return run
                .fail(&format!(
                    "It was broken off {MAX_ATTEMPTS} times at the same address."
                ))
                .await;
        }
        match run.run().await {
            Err(error) if job.attempt >= MAX_ATTEMPTS => {
                tracing::error!(crawl = %job.batch, %error, "a crawl failed");
                run.fail(&format!(
                    "It failed {MAX_ATTEMPTS} times; the operator's log says why."
                ))
                .await
            }
            done => done,
        }
    }
}

impl Run<'_> {
    async fn run(&mut self) -> Result<()> {
        let Some(key) = &self.step.key else {
            return self.start().await;
        };
        let visit = self.knowledge.store.visit(&self.crawl, key).await?;
        let Some(visit) = visit else {
            return self.knowledge.drop_job(self.job).await;
        };
        if visit.depth == SITEMAP {
            self.read_sitemap(&visit).await
        } else {
            self.read_page(&visit).await
        }
    }

    fn frontier(&mut self) -> Frontier<'_> {
        Frontier {
            filter: &self.filter,
            tally: &mut self.step.tally,
        }
    }

    async fn add(&mut self, tx: &mut Tx, visits: &[Visit]) -> Result<()> {
        self.step.tally.met += self
            .knowledge
            .store
            .add_visits(tx, &self.crawl, visits)
            .await? as i64;
        Ok(())
    }

    fn read_request(&self) -> ReadRequest {
        // After a parking the Crawl-delay is sat out, or a redirect's second request would never
        // get its turn.
        let delay = span(self.step.parked.map_or(0, |_| self.step.crawl_delay));
        let mut ask =
            ReadRequest::waiting(&KNOWLEDGE, self.job.customer.clone(), SHORT_WAIT + delay);
        ask.retries = self
            .step
            .parked
            .map_or(ask.retries, |parked| parked.retries);
        ask
    }

    /// Puts the job off if `cause` will pass in time, and says whether it did.
    async fn park(&mut self, cause: &Cause, retries: u32) -> Result<bool> {
        let store = &self.knowledge.store;
        let (until, most) = match *cause {
            Cause::Held { until } | Cause::Queued { until } => (until, MAX_PARKINGS),
            Cause::RobotsUnreachable { retry_at, .. } if self.step.key.is_none() => {
                (retry_at, MAX_ATTEMPTS - 1)
            }
            _ => return Ok(false),
        };
        let first = Parked {
            since: store.now().await?,
            times: 0,
            retries,
        };
        let Parked { since, times, .. } = self.step.parked.unwrap_or(first);
        if times >= most || until > since + KNOWLEDGE.longest_wait {
            return Ok(false);
        }
        self.step.parked = Some(Parked {
            since,
            times: times + 1,
            retries,
        });
        let mut tx = store.begin().await?;
        store.lock_assistant(&mut tx, &self.assistant).await?;
        let reason = match cause {
            Cause::RobotsUnreachable { .. } => cause.to_string(),
            _ => "The site has asked for a pause.".into(),
        };
        store
            .continue_crawl(&mut tx, &self.crawl, Some((until, reason)))
            .await?;
        self.embed_after(&mut tx, 1).await?;
        tx.commit().await?;
        store.park_job(self.job, &self.step, until).await?;
        Ok(true)
    }

    async fn embed_after(&mut self, tx: &mut Tx, pages: i64) -> Result<()> {
        if self.step.unembedded >= pages {
            self.step.unembedded = 0;
            self.knowledge.ensure_embedding(tx, &self.assistant).await?;
        }
        Ok(())
    }

    /// The transaction for this step's result, unless the crawl has been cancelled or taken over.
    async fn finish(&self) -> Result<Option<Tx>> {
        let store = &self.knowledge.store;
        let Some(mut tx) = store.finish_job(self.job).await? else {
            return Ok(None);
        };
        store.lock_assistant(&mut tx, &self.assistant).await?;
        if store.continue_crawl(&mut tx, &self.crawl, None).await? {
            return Ok(Some(tx));
        }
        tx.commit().await?;
        Ok(None)
    }

    /// Commits with a job for the nearest address that waits, or with the end of the crawl.
    async fn advance(&mut self, mut tx: Tx) -> Result<()> {
        let store = &self.knowledge.store;
        if self.knowledge.is_full(&mut tx, &self.assistant).await? {
            store
                .settle_new_pages(&mut tx, &self.crawl, &Skip::PlanLimit.code())
                .await?;
        } else if self.step.requests
            >= REQUESTS_PER_PAGE * page_limit(&self.assistant) + SPARE_REQUESTS
        {
            store
                .settle_new_pages(&mut tx, &self.crawl, &Skip::CrawlLimit.code())
                .await?;
        }
        let Some(next) = store.next_visit(&mut tx, &self.crawl).await? else {
            return self.end(tx, None).await;
        };
        self.embed_after(&mut tx, PAGES_PER_EMBEDDING).await?;
        let step = CrawlStep {
            key: Some(next.key),
            parked: None,
            ..self.step.clone()
        };
        let placement = Placement::new(self.crawl.id(), &self.job.customer);
        jobs::enqueue(store, &mut tx, &step, placement).await?;
        tx.commit().await
    }

    async fn fail(&self, problem: &str) -> Result<()> {
        let Some(tx) = self.finish().await? else {
            return Ok(());
        };
        self.end(tx, Some(problem)).await
    }

    async fn end(&self, mut tx: Tx, problem: Option<&str>) -> Result<()> {
        let status = if problem.is_some() {
            Status::Failed
        } else {
            Status::Done
        };
        self.knowledge
            .end_crawl(&mut tx, &self.assistant, &self.crawl, status, problem)
            .await?;
        tx.commit().await
    }
}

fn stored_url(text: &str) -> Result<Url> {
    Url::parse(text).map_err(|error| Error::damaged("a stored address", error))
}

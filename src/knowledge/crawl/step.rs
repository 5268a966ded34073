//! One job of a crawl: a request, and then a transaction with its result and the next job.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::filter::Filter;
use super::frontier::{Frontier, PASSED, Tally};
use super::keep::{Fate, candidate};
use super::skip::Skip;
use super::{MAX_DEPTH, Status};
use crate::error::{Error, Result};
use crate::knowledge::{Assistant, CRAWL_JOB, Knowledge, address, blocking, page_limit};
use crate::outcome::Cause;
use crate::profile::KNOWLEDGE;
use crate::protocols::sitemap;
use crate::reader::{ReadRequest, Resource};
use crate::site::Origin;
use crate::store::Tx;
use crate::store::jobs::{Job, MAX_ATTEMPTS};
use crate::store::knowledge::crawls::{CrawlRow, SITEMAP, Visit};
use crate::time::{Time, millis, span};

/// For a longer wait than this the job is parked, and frees its worker.
const SHORT_WAIT: Duration = Duration::from_secs(10);
/// How often a site may put one address off.
const MAX_PARKINGS: i64 = 5;
/// A crawl fails when this many requests in a row get no answer.
const MAX_SILENCES: i64 = 10;
/// A crawl asks for at most five pages for each that the plan allows, and this many more.
const SPARE_REQUESTS: i64 = 100;
/// Embedding is set going after this many new pages, so that its requests are full.
const PAGES_PER_EMBEDDING: i64 = 8;

/// What one job hands to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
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
    step: Step,
}

impl Knowledge {
    pub(in crate::knowledge) async fn crawl_step(&self, job: &Job) -> Result<()> {
        let crawl = self
            .store
            .crawl(&job.batch)
            .await?
            .filter(|crawl| crawl.ended_at.is_none());
        let Some(crawl) = crawl else {
            return self.drop_job(job).await;
        };
        let Some(assistant) = self.store.assistant_by_id(&crawl.assistant).await? else {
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
            step: job.step()?,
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
        let visit = self.knowledge.store.visit(&self.crawl.id, key).await?;
        let Some(visit) = visit else {
            return self.knowledge.drop_job(self.job).await;
        };
        if visit.depth == SITEMAP {
            self.read_sitemap(&visit).await
        } else {
            self.read_page(&visit).await
        }
    }

    async fn start(&mut self) -> Result<()> {
        let Knowledge { engine, store, .. } = self.knowledge;
        let robots = match engine.robots(&self.filter.start, &self.ask(), true).await? {
            Ok(robots) => robots,
            Err(cause) if self.park(&cause, KNOWLEDGE.retries).await? => return Ok(()),
            Err(cause) => return self.fail(&cause.to_string()).await,
        };
        self.step.crawl_delay = robots.crawl_delay.map_or(0, millis);
        let pages = store.knowledge_pages(&self.assistant.id).await?;
        let known = pages
            .iter()
            .filter_map(|page| Url::parse(&page.url).ok())
            .filter(|url| self.filter.is_on_site(url));
        let known: Vec<Url> = known.collect();

        // An opt-out in robots.txt also holds for pages that this crawl will not ask for, with or without `www`.
        let mut rules = HashMap::from([(Origin::of(&self.filter.start), robots.clone())]);
        for url in &known {
            if let Entry::Vacant(origin) = rules.entry(Origin::of(url)) {
                origin.insert(
                    engine
                        .robots(url, &self.ask(), false)
                        .await?
                        .unwrap_or_default(),
                );
            }
        }

        let Some(mut tx) = self.finish().await? else {
            return Ok(());
        };
        for url in &known {
            let stated = rules[&Origin::of(url)]
                .signals(url)
                .preferences(KNOWLEDGE.tdm);
            if stated.iter().any(|said| said.bars(KNOWLEDGE.needs)) {
                store
                    .delete_knowledge_page(&mut tx, &self.assistant.id, &address::key(url))
                    .await?;
            }
        }
        let seeds = self.frontier().seeds(&robots.sitemaps, known.into_iter());
        self.add(&mut tx, &seeds).await?;
        self.advance(tx).await
    }

    async fn read_sitemap(&mut self, visit: &Visit) -> Result<()> {
        let Knowledge { engine, store, .. } = self.knowledge;
        let (url, ask) = (stored_url(&visit.url)?, self.ask());
        let (found, problem) = match engine.download(&url, &ask, Resource::Sitemap).await? {
            Ok(file) => {
                let source = file.url.clone();
                let listed = blocking(move || sitemap::parse(&file.body, &file.url)).await?;
                (self.frontier().listed(&source, listed), None)
            }
            Err(cause) if self.park(&cause, ask.retries.saturating_sub(1)).await? => return Ok(()),
            Err(cause) => (Vec::new(), Some(cause)),
        };
        // Many sites have no sitemap, which is no fault.
        let problem = problem.filter(|cause| !matches!(cause, Cause::Status { status: 404 | 410 }));
        let (result, reason) = problem.map_or((PASSED.into(), String::new()), |why| {
            (Skip::Sitemap.code(), why.to_string())
        });
        self.step.tally.sitemaps += 1;

        let Some(mut tx) = self.finish().await? else {
            return Ok(());
        };
        store
            .settle_visit(&mut tx, &self.crawl.id, &visit.key, &result, &reason)
            .await?;
        self.add(&mut tx, &found).await?;
        if self.step.tally.has_enough_sitemaps() {
            store
                .settle_sitemaps(&mut tx, &self.crawl.id, &Skip::CrawlLimit.code())
                .await?;
        }
        self.advance(tx).await
    }

    async fn read_page(&mut self, visit: &Visit) -> Result<()> {
        let Knowledge { engine, store, .. } = self.knowledge;
        let mut page = engine.read(&visit.url, &self.ask()).await?;
        if let Some(cause) = &page.cause
            && self.park(cause, page.retries_left).await?
        {
            return Ok(());
        }
        let silence = page
            .cause
            .clone()
            .filter(|cause| matches!(cause, Cause::Connection { .. } | Cause::TooSlow { .. }));
        self.step.silences = if silence.is_some() {
            self.step.silences + 1
        } else {
            0
        };
        self.step.requests += i64::from(page.status.is_some() || silence.is_some());
        let url = address::tidy(
            page.final_url
                .clone()
                .map_or_else(|| stored_url(&visit.url), Ok)?,
        );
        let (key, links, filter) = (
            address::key(&url),
            std::mem::take(&mut page.links),
            self.filter.clone(),
        );
        let target = self.frontier().redirected(&url, visit.depth);
        let candidate = blocking(move || candidate(&page, url, &filter)).await?;

        let Some(mut tx) = self.finish().await? else {
            return Ok(());
        };
        let fate = match candidate {
            Ok(new) => {
                self.knowledge
                    .keep(
                        &mut tx,
                        &self.assistant,
                        &new,
                        &visit.key,
                        self.crawl.started_at,
                    )
                    .await?
            }
            Err(fate) => fate,
        };
        if matches!(fate, Fate::Skipped(Skip::Reserved, _)) {
            for key in [&visit.key, &key] {
                store
                    .delete_knowledge_page(&mut tx, &self.assistant.id, key)
                    .await?;
            }
        }
        self.step.unembedded += i64::from(matches!(fate, Fate::Added | Fate::Updated));
        store
            .settle_visit(
                &mut tx,
                &self.crawl.id,
                &visit.key,
                &fate.code(),
                fate.reason(),
            )
            .await?;
        if key != visit.key {
            // A redirect's target has been read too.
            store
                .settle_visit(&mut tx, &self.crawl.id, &key, PASSED, "")
                .await?;
            self.add(&mut tx, &[target]).await?;
        }
        if visit.depth < MAX_DEPTH {
            self.follow(&mut tx, &links, visit.depth).await?;
        }
        match silence.filter(|_| self.step.silences >= MAX_SILENCES) {
            Some(cause) => {
                self.end(
                    tx,
                    Some(&format!("The site has stopped answering. {cause}")),
                )
                .await
            }
            None => self.advance(tx).await,
        }
    }

    /// Where sitemaps have said what to read, links only say what to read first.
    async fn follow(&mut self, tx: &mut Tx, links: &[Url], depth: i64) -> Result<()> {
        let mut listed = None;
        if self.step.tally.is_mapped() {
            listed = Some(
                self.knowledge
                    .store
                    .waiting_visits(tx, &self.crawl.id)
                    .await?,
            );
        }
        let linked = self.frontier().linked(links, depth, listed.as_ref());
        self.add(tx, &linked).await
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
            .add_visits(tx, &self.crawl.id, visits)
            .await? as i64;
        Ok(())
    }

    fn ask(&self) -> ReadRequest {
        // After a parking the Crawl-delay is sat out, or a redirect's second request would never get its turn.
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
        store.lock_assistant(&mut tx, &self.assistant.id).await?;
        let reason = match cause {
            Cause::RobotsUnreachable { .. } => cause.to_string(),
            _ => "The site has asked for a pause.".into(),
        };
        store
            .continue_crawl(&mut tx, &self.crawl.id, Some((until, reason)))
            .await?;
        self.embed_after(&mut tx, 1).await?;
        tx.commit().await?;
        store
            .park_job(self.job, &self.step, until)
            .await
            .map(|()| true)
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
        store.lock_assistant(&mut tx, &self.assistant.id).await?;
        if store.continue_crawl(&mut tx, &self.crawl.id, None).await? {
            return Ok(Some(tx));
        }
        tx.commit().await.map(|()| None)
    }

    /// Commits with a job for the nearest address that waits, or with the end of the crawl.
    async fn advance(&mut self, mut tx: Tx) -> Result<()> {
        let store = &self.knowledge.store;
        if self.knowledge.is_full(&mut tx, &self.assistant).await? {
            store
                .settle_new_pages(&mut tx, &self.crawl, &Skip::PlanLimit.code())
                .await?;
        } else if self.step.requests >= 5 * page_limit(&self.assistant) + SPARE_REQUESTS {
            store
                .settle_new_pages(&mut tx, &self.crawl, &Skip::CrawlLimit.code())
                .await?;
        }
        let Some(next) = store.next_visit(&mut tx, &self.crawl.id).await? else {
            return self.end(tx, None).await;
        };
        self.embed_after(&mut tx, PAGES_PER_EMBEDDING).await?;
        let step = Step {
            key: Some(next.key),
            parked: None,
            ..self.step.clone()
        };
        store
            .enqueue(
                &mut tx,
                CRAWL_JOB,
                &self.crawl.id,
                &self.job.customer,
                &step,
            )
            .await?;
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
            .end_crawl(&mut tx, &self.assistant, &self.crawl.id, status, problem)
            .await?;
        tx.commit().await
    }
}

fn stored_url(text: &str) -> Result<Url> {
    Url::parse(text).map_err(|error| Error::damaged("a stored address", error))
}

//! An analysis as durable jobs: a search, one job for each page, and the report. A step's result, its next steps and
//! its completion commit together, so a crash anywhere loses nothing.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::keeping::{self, Keeper, Record, not_found, state_of};
use super::material::Material;
use super::{Overview, Plan, Request, Status, brief, request};
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::outcome::{Cause, Outcome};
use crate::profile::ANALYSIS;
use crate::reader::{Engine, Page, ReadRequest};
use crate::report::Ranked;
use crate::store::Tx;
use crate::store::analyses::PageState;
use crate::store::jobs::Job;

pub const JOB_KIND: &str = "analysis";

/// The analyses that one customer may have waiting or under way.
const MAX_UNFINISHED: i64 = 5000;
/// A page whose site asks for a longer wait than this parks, and frees its worker.
const LONGEST_IDLE: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
enum Step {
    Search,
    Page {
        rank: u32,
        retries: u32,
    },
    /// It is provisional while some pages are parked.
    Report {
        provisional: bool,
    },
}

/// Checks a request and queues it. Once this returns, some worker will finish the analysis.
pub async fn start(engine: &Engine, customer: &CustomerId, request: Request) -> Result<Overview> {
    let (store, plan) = (engine.store(), Plan::new(request)?);
    plan.check_source(engine)?;
    if store.unfinished_analyses(customer).await? >= MAX_UNFINISHED {
        let advice = "wait for some to finish, or delete them";
        return Err(Error::Input(format!(
            "{MAX_UNFINISHED} analyses are under way, which is the limit; {advice}"
        )));
    }
    let (now, must_search) = (store.now().await?, plan.ranking.is_none());
    let material = Material::planned(plan, now);
    let mut tx = store.begin().await?;
    let steps = Steps {
        engine,
        customer,
        keeper: Keeper::add(engine, &mut tx, customer, &material, now).await?,
    };
    if must_search {
        steps.queue(&mut tx, Step::Search).await?;
    } else {
        steps.queue_pages(&mut tx, &material.pages).await?;
    }
    tx.commit().await?;
    store
        .analysis(customer, &steps.keeper.id)
        .await?
        .ok_or_else(not_found)
}

/// Runs one step, and finishes or parks its job. After an error the job is still claimed.
pub async fn run_step(engine: &Engine, job: &Job) -> Result<()> {
    let store = engine.store();
    let overview = store.analysis(&job.customer, &job.batch).await?;
    let Some(Overview {
        id,
        created_at,
        finished_at: None,
        status,
        ..
    }) = overview
    else {
        let Some(tx) = store.finish_job(job).await? else {
            return Ok(());
        };
        return tx.commit().await;
    };
    let steps = Steps {
        engine,
        customer: &job.customer,
        keeper: Keeper {
            store,
            id,
            created_at,
        },
    };
    if status == Status::Queued {
        steps.begin().await?;
    }
    match job.step()? {
        Step::Page { rank, retries } => steps.page(job, rank, retries).await,
        Step::Report { provisional: true } if job.is_exhausted() => steps.finish(job, None).await,
        _ if job.is_exhausted() => {
            steps
                .fail(
                    job,
                    "the analysis failed three times; the operator's log says why",
                )
                .await
        }
        Step::Search => steps.search(job).await,
        Step::Report { provisional } => steps.report(job, provisional).await,
    }
}

struct Steps<'a> {
    engine: &'a Engine,
    customer: &'a CustomerId,
    keeper: Keeper<'a>,
}

impl Steps<'_> {
    async fn begin(&self) -> Result<()> {
        let Keeper { store, id, .. } = &self.keeper;
        let mut tx = store.begin().await?;
        if store.lock_analysis(&mut tx, id).await? == Some(Status::Queued) {
            store
                .set_analysis_status(&mut tx, id, Status::Running, None)
                .await?;
        }
        tx.commit().await
    }

    async fn search(&self, job: &Job) -> Result<()> {
        let Keeper { store, id, .. } = &self.keeper;
        let mut setup = keeping::setup(store, id).await?;
        let ranking = match request::search(self.engine, self.customer, &setup.query).await {
            // Not tried again, since some providers bill for a failure.
            Err(why @ (Error::Provider(_) | Error::Settings(_) | Error::Input(_))) => {
                return self.fail(job, &why.to_string()).await;
            }
            other => other?,
        };
        let results = setup.adopt(ranking, store.now().await?);
        let own: Vec<Record> = store.analysis_pages(id).await?;
        let Some(mut tx) = self.conclude(job).await? else {
            return Ok(());
        };
        store.set_analysis_setup(&mut tx, id, &setup).await?;
        self.keeper.results(&mut tx, &results).await?;
        for record in own {
            self.queue(
                &mut tx,
                Step::Page {
                    rank: record.rank,
                    retries: ANALYSIS.retries,
                },
            )
            .await?;
        }
        self.queue_pages(&mut tx, &results).await?;
        tx.commit().await
    }

    async fn page(&self, job: &Job, rank: u32, retries: u32) -> Result<()> {
        let Keeper {
            store,
            id,
            created_at,
        } = &self.keeper;
        let records: Vec<Record> = store.analysis_pages(id).await?;
        let Some(record) = records.into_iter().find(|record| record.rank == rank) else {
            return self.finish(job, None).await;
        };
        let page = if job.is_exhausted() {
            let cause = Cause::Unreadable {
                problem: "reading it failed three times".into(),
            };
            Page {
                url: record.url,
                cause: Some(cause),
                ..Page::default()
            }
        } else {
            let ask = ReadRequest::waiting(&ANALYSIS, self.customer.clone(), LONGEST_IDLE);
            self.engine
                .read(
                    &record.url,
                    &ReadRequest {
                        read_id: Some(format!("{id}:{rank}")),
                        retries,
                        ..ask
                    },
                )
                .await?
        };
        let deferral = page
            .cause
            .as_ref()
            .filter(|cause| cause.outcome() == Outcome::Deferred);
        let Some(until) = deferral
            .and_then(Cause::retry_at)
            .filter(|at| *at < *created_at + ANALYSIS.longest_wait)
        else {
            return self.finish(job, Some((rank, &page))).await;
        };
        let mut tx = store.begin().await?;
        // If the job was taken over and finished meanwhile, its result stands.
        if store.lock_analysis(&mut tx, id).await?.is_some()
            && store.is_page_open(&mut tx, id, rank).await?
        {
            self.keeper
                .page(&mut tx, rank, &page, PageState::Parked)
                .await?;
            if record.state == PageState::Pending {
                self.queue_report_if_due(&mut tx).await?;
            }
        }
        tx.commit().await?;
        store
            .park_job(
                job,
                &Step::Page {
                    rank,
                    retries: page.retries_left,
                },
                until,
            )
            .await
    }

    async fn report(&self, job: &Job, provisional: bool) -> Result<()> {
        let Keeper { store, id, .. } = &self.keeper;
        let material = keeping::material(self.engine, id).await?;
        let mut report = material.report().await?;
        if let Some(model) = self
            .engine
            .settings()
            .model
            .as_ref()
            .filter(|_| !provisional)
        {
            report.brief = Some(brief::write(model, &report, &material.pages).await);
        }
        let Some(mut tx) = self.conclude(job).await? else {
            return Ok(());
        };
        self.keeper.report(&mut tx, &report).await?;
        if !provisional {
            store
                .set_analysis_status(&mut tx, id, Status::Done, None)
                .await?;
        }
        tx.commit().await
    }

    /// Ends a job, with the page that it has read if there is one.
    async fn finish(&self, job: &Job, read: Option<(u32, &Page)>) -> Result<()> {
        let Some(mut tx) = self.conclude(job).await? else {
            return Ok(());
        };
        if let Some((rank, page)) = read {
            self.keeper
                .page(&mut tx, rank, page, state_of(page))
                .await?;
            self.queue_report_if_due(&mut tx).await?;
        }
        tx.commit().await
    }

    async fn fail(&self, job: &Job, why: &str) -> Result<()> {
        let Some(mut tx) = self.conclude(job).await? else {
            return Ok(());
        };
        self.keeper
            .store
            .set_analysis_status(&mut tx, &self.keeper.id, Status::Failed, Some(why))
            .await?;
        tx.commit().await
    }

    /// The transaction for a step's result, unless the job was taken over or the analysis has ended or gone.
    async fn conclude(&self, job: &Job) -> Result<Option<Tx>> {
        let Keeper { store, id, .. } = &self.keeper;
        let Some(mut tx) = store.finish_job(job).await? else {
            return Ok(None);
        };
        match store.lock_analysis(&mut tx, id).await? {
            Some(Status::Queued | Status::Running) => Ok(Some(tx)),
            _ => tx.commit().await.map(|()| None),
        }
    }

    async fn queue_pages(&self, tx: &mut Tx, pages: &[Ranked]) -> Result<()> {
        for result in pages
            .iter()
            .filter(|result| state_of(&result.page) == PageState::Pending)
        {
            self.queue(
                tx,
                Step::Page {
                    rank: result.rank,
                    retries: ANALYSIS.retries,
                },
            )
            .await?;
        }
        self.queue_report_if_due(tx).await
    }

    async fn queue_report_if_due(&self, tx: &mut Tx) -> Result<()> {
        let outstanding = self
            .keeper
            .store
            .tally_analysis(tx, &self.keeper.id)
            .await?;
        if outstanding.pending > 0 {
            return Ok(());
        }
        self.queue(
            tx,
            Step::Report {
                provisional: outstanding.parked > 0,
            },
        )
        .await
    }

    async fn queue(&self, tx: &mut Tx, step: Step) -> Result<()> {
        self.keeper
            .store
            .enqueue(tx, JOB_KIND, &self.keeper.id, self.customer, &step)
            .await
    }
}

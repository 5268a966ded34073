//! The worker: it claims due jobs, keeps their claims alive, and hands each to its use case.

mod outage;
mod step;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::{self, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::outage::Outage;
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::knowledge::Knowledge;
use crate::profile::PROFILES;
use crate::reader::Engine;
use crate::store::jobs::{Job, Wanted};

/// How often the queue is looked at when nothing in this process has changed it.
const POLL: Duration = Duration::from_millis(250);
/// How long running steps may take to finish after a stop. It is longer than any one request.
pub const DRAIN: Duration = Duration::from_secs(20);
/// The wait before claiming again after a fault. It lets live workers renew claims that lapsed in an outage.
const AFTER_FAULT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Worker {
    engine: Engine,
    knowledge: Knowledge,
    /// Notified when this process has queued a job.
    pub new_jobs: Arc<Notify>,
    outage: Arc<Outage>,
}

/// The steps under way, and whose they are.
#[derive(Default)]
struct Running {
    steps: JoinSet<()>,
    customers: HashMap<task::Id, CustomerId>,
    /// Cancelled to make every step hand its job back.
    give_up: CancellationToken,
}

impl Worker {
    pub fn new(engine: Engine, knowledge: Knowledge) -> Self {
        Self {
            engine,
            knowledge,
            new_jobs: Arc::default(),
            outage: Arc::default(),
        }
    }

    /// Works until `stop`, whatever fails meanwhile. It then lets running steps finish, and hands back those that
    /// take longer than [`DRAIN`] at no cost in attempts.
    pub async fn run(&self, stop: &CancellationToken) {
        let mut running = Running::default();
        while !stop.is_cancelled() {
            match self.fill(&mut running, None).await {
                Ok(()) => {
                    stop.run_until_cancelled(self.next_change(&mut running))
                        .await
                }
                Err(error) => {
                    tracing::error!(%error, "no jobs are claimed");
                    stop.run_until_cancelled(self.recover(&error)).await
                }
            };
        }
        if timeout(DRAIN, running.join_all()).await.is_err() {
            running.give_up.cancel();
            running.join_all().await;
        }
    }

    /// Works on one analysis or crawl until it has no job left, here or with any other worker.
    pub async fn finish(&self, batch: &str) -> Result<()> {
        let mut running = Running::default();
        while !running.steps.is_empty() || self.engine.store().count_jobs(Some(batch)).await? > 0 {
            self.fill(&mut running, Some(batch)).await?;
            self.next_change(&mut running).await;
        }
        Ok(())
    }

    /// Claims jobs for the free slots. A quarter of them is never given to the customer who has the most, so that
    /// another's job starts at once, however slow the sites that fill the rest.
    async fn fill(&self, running: &mut Running, batch: Option<&str>) -> Result<()> {
        // A worker that cannot sign leaves the jobs to those that can.
        for profile in PROFILES {
            self.engine.keyring(profile).signing_key().await?;
        }
        let slots = usize::from(self.engine.settings().service.jobs_at_once.get());
        let share = slots - slots / 4;
        let free = slots - running.steps.len();
        let (most, except) = match running.busiest() {
            Some((customer, held)) if held >= share => (free, Some(customer)),
            busiest => (free.min(share - busiest.map_or(0, |(_, held)| held)), None),
        };
        if most > 0 {
            for job in self
                .engine
                .store()
                .claim_jobs(most, Wanted { batch, except })
                .await?
            {
                self.start(running, job);
            }
        }
        Ok(())
    }

    fn start(&self, running: &mut Running, job: Job) {
        let customer = job.customer.clone();
        let step = running
            .steps
            .spawn(self.clone().attend(job, running.give_up.clone()));
        running.customers.insert(step.id(), customer);
    }

    async fn next_change(&self, running: &mut Running) {
        tokio::select! {
            Some(ended) = running.steps.join_next_with_id() => running.forget(ended),
            () = self.new_jobs.notified() => {}
            () = sleep(POLL) => {}
        }
        while let Some(ended) = running.steps.try_join_next_with_id() {
            running.forget(ended);
        }
    }

    async fn recover(&self, error: &Error) {
        if matches!(error, Error::Database(_)) {
            self.outage.note();
            while self.engine.store().now().await.is_err() {
                self.outage.note();
                sleep(POLL).await;
            }
        }
        sleep(AFTER_FAULT).await;
    }
}

impl Running {
    fn busiest(&self) -> Option<(&CustomerId, usize)> {
        let mut held = HashMap::new();
        self.customers
            .values()
            .for_each(|customer| *held.entry(customer).or_insert(0) += 1);
        held.into_iter().max_by_key(|(_, held)| *held)
    }

    fn forget(&mut self, ended: Result<(task::Id, ()), task::JoinError>) {
        self.customers
            .remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }

    async fn join_all(&mut self) {
        while self.steps.join_next().await.is_some() {}
    }
}

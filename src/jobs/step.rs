//! One claimed job, from its claim to its end.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::Worker;
use crate::analysis;
use crate::error::{Error, Result};
use crate::knowledge;
use crate::store::jobs::{CLAIM_LIFE, Job};
use crate::time::MINUTE;

const RENEW_EVERY: Duration = Duration::from_secs(CLAIM_LIFE.as_secs() / 4);
const RETRY_QUERY: Duration = Duration::from_millis(500);
/// The wait after a job's first failure. It grows with each one.
const RETRY_JOB: Duration = Duration::from_secs(2);

impl Worker {
    /// Runs the job's step while keeping its claim. A step that succeeds has finished or parked the job itself.
    pub(super) async fn attend(self, job: Job, give_up: CancellationToken) {
        // In a task of its own, so that a panic fails one attempt, and a busy step cannot hold up its renewals.
        let mut step = AbortOnDropHandle::new(tokio::spawn(self.clone().dispatch(job.clone())));
        let ended = tokio::select! {
            ended = &mut step => ended.unwrap_or_else(|_| Err(Error::internal("the step panicked"))),
            () = self.keep_claim(&job) => return,
            () = give_up.cancelled() => {
                drop(step);
                return self.hand_back_quickly(&job).await;
            }
        };
        let Err(error) = ended else { return };
        tracing::warn!(job = job.id, kind = job.kind, batch = job.batch, attempt = job.attempt, %error, "a job failed");
        give_up
            .run_until_cancelled(self.hand_back(&job, &error))
            .await;
    }

    async fn dispatch(self, job: Job) -> Result<()> {
        match job.kind.as_str() {
            analysis::JOB_KIND => analysis::run_step(&self.engine, &job).await,
            knowledge::CRAWL_JOB | knowledge::EMBED_JOB => self.knowledge.run_step(&job).await,
            kind => {
                tracing::warn!(
                    job = job.id,
                    kind,
                    "a job of a newer version is left to that version's workers"
                );
                self.engine.store().release_job(&job, false, MINUTE).await
            }
        }
    }

    /// Ends when the job has been cancelled or taken over.
    async fn keep_claim(&self, job: &Job) {
        let mut wait = RENEW_EVERY;
        loop {
            sleep(wait).await;
            wait = match self.engine.store().renew_job(job).await {
                Ok(true) => RENEW_EVERY,
                // The step itself may just have finished the job, and is given time to return.
                Ok(false) => return sleep(RENEW_EVERY).await,
                Err(_) => {
                    self.outage.note();
                    RETRY_QUERY
                }
            };
        }
    }

    /// A fault of the installation is not the job's, and costs it no attempt.
    async fn hand_back(&self, job: &Job, error: &Error) {
        loop {
            let is_at_fault = match error {
                Error::Keys(_) => false,
                Error::Database(_) => !self.outage.is_recent(),
                _ => true,
            };
            let delay = (RETRY_JOB * job.attempt.clamp(1, 30).pow(2) as u32).min(10 * MINUTE);
            if self
                .engine
                .store()
                .release_job(job, is_at_fault, delay)
                .await
                .is_ok()
            {
                return;
            }
            self.outage.note();
            sleep(RETRY_QUERY).await;
        }
    }

    async fn hand_back_quickly(&self, job: &Job) {
        let release = self.engine.store().release_job(job, false, Duration::ZERO);
        if !matches!(timeout(RENEW_EVERY, release).await, Ok(Ok(()))) {
            tracing::warn!(
                job = job.id,
                "a job was not handed back; it is taken over when its claim lapses"
            );
        }
    }
}

//! The job queue: a table and a few queries. Delivery is at least once, and a token fences each result.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, Tx, from_json, to_json};
use crate::error::Result;
use crate::ids::{CustomerId, new_id};
use crate::time::{Time, millis};

/// A claim lapses this long after its last renewal, and another worker takes the job over.
pub const CLAIM_LIFE: Duration = Duration::from_secs(20);
/// An error or a crash costs one attempt; parking costs none.
pub const MAX_ATTEMPTS: i64 = 3;

/// A job that this process has claimed.
#[derive(Clone, Debug)]
pub struct Job {
    pub id: String,
    /// Which use case runs it.
    pub kind: String,
    /// The analysis or crawl that it belongs to.
    pub batch: String,
    pub customer: CustomerId,
    /// This attempt's number, from 1.
    pub attempt: i64,
    step: String,
    token: String,
}

impl Job {
    pub fn step<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(&self.step)
    }

    /// Whether its attempts are spent, so that the step must do nothing but record its failure.
    pub fn is_exhausted(&self) -> bool {
        self.attempt > MAX_ATTEMPTS
    }
}

/// Which jobs a worker wants.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub batch: Option<&'a str>,
    /// A customer who already has more than a fair share of the worker.
    pub except: Option<&'a CustomerId>,
}

impl Store {
    /// Adds a step in the caller's transaction.
    ///
    /// Its place is one past its customer's last, or the queue's head if that customer has nothing waiting. Customers
    /// therefore take turns, however much one of them has queued.
    pub async fn enqueue(
        &self,
        tx: &mut Tx,
        kind: &str,
        batch: &str,
        customer: &CustomerId,
        step: &impl Serialize,
    ) -> Result<()> {
        let insert = "INSERT INTO jobs (id, kind, batch, customer, step, attempts, run_at, place)
                      VALUES ($1, $2, $3, $4, $5, 0, {now}, COALESCE(
                          (SELECT MAX(place) + 1 FROM jobs WHERE customer = $4),
                          (SELECT place FROM jobs WHERE run_at <= {now} ORDER BY place LIMIT 1), 0))";
        let query = self
            .sql(insert)
            .bind(new_id())
            .bind(kind)
            .bind(batch)
            .bind(&customer.0)
            .bind(to_json(step));
        Ok(query.execute(tx.conn()).await.map(drop)?)
    }

    /// Claims up to `most` due jobs, in the order of their places.
    pub async fn claim_jobs(&self, most: usize, wanted: Wanted<'_>) -> Result<Vec<Job>> {
        let except = wanted.except.map_or("", |customer| &customer.0);
        // An idle worker polls, and a read costs SQLite's one writer nothing.
        let any = "SELECT place FROM jobs WHERE run_at <= {now} AND batch = COALESCE($1, batch) AND customer <> $2 LIMIT 1";
        if self
            .scalar::<i64>(any)
            .bind(wanted.batch)
            .bind(except)
            .fetch_optional(&self.readers)
            .await?
            .is_none()
        {
            return Ok(Vec::new());
        }
        let claim = "WITH due AS MATERIALIZED (
                         SELECT id FROM jobs WHERE run_at <= {now} AND batch = COALESCE($1, batch) AND customer <> $2
                         ORDER BY place LIMIT $3 {skip_locked})
                     UPDATE jobs SET token = $4, run_at = {now} + $5, attempts = attempts + 1
                     WHERE id IN (SELECT id FROM due) RETURNING place, id, kind, batch, customer, attempts, step";
        let token = new_id();
        let query = self
            .rows(claim)
            .bind(wanted.batch)
            .bind(except)
            .bind(most as i64);
        let mut rows: Vec<(i64, String, String, String, String, i64, String)> = query
            .bind(&token)
            .bind(millis(CLAIM_LIFE))
            .fetch_all(&self.writers)
            .await?;
        rows.sort();
        let job = |(_, id, kind, batch, customer, attempt, step)| Job {
            id,
            kind,
            batch,
            customer: CustomerId(customer),
            attempt,
            step,
            token: token.clone(),
        };
        Ok(rows.into_iter().map(job).collect())
    }

    /// Keeps a claim alive, and says whether it is still this worker's.
    pub async fn renew_job(&self, job: &Job) -> Result<bool> {
        let update = self.sql("UPDATE jobs SET run_at = {now} + $3 WHERE id = $1 AND token = $2");
        let done = update
            .bind(&job.id)
            .bind(&job.token)
            .bind(millis(CLAIM_LIFE))
            .execute(&self.writers)
            .await?;
        Ok(done.rows_affected() == 1)
    }

    /// Opens the transaction in which the job's result, its next steps and its completion commit together. `None`
    /// if the job was cancelled or taken over: its result must then be thrown away.
    pub async fn finish_job(&self, job: &Job) -> Result<Option<Tx>> {
        let mut tx = self.begin().await?;
        let delete = self
            .sql("DELETE FROM jobs WHERE id = $1 AND token = $2")
            .bind(&job.id)
            .bind(&job.token);
        Ok((delete.execute(tx.conn()).await?.rows_affected() == 1).then_some(tx))
    }

    /// Frees the worker until `until`, at no cost in attempts, and goes on from `step` then.
    pub async fn park_job(&self, job: &Job, step: &impl Serialize, until: Time) -> Result<()> {
        let update = "UPDATE jobs SET token = NULL, attempts = attempts - 1, run_at = $3, step = $4
                      WHERE id = $1 AND token = $2";
        let query = self
            .sql(update)
            .bind(&job.id)
            .bind(&job.token)
            .bind(until.timestamp_millis())
            .bind(to_json(step));
        Ok(query.execute(&self.writers).await.map(drop)?)
    }

    /// Hands a job back, to be run again after `delay`. If it `failed`, the attempt is spent.
    pub async fn release_job(&self, job: &Job, failed: bool, delay: Duration) -> Result<()> {
        let update = "UPDATE jobs SET token = NULL, attempts = attempts - $3, run_at = {now} + $4
                      WHERE id = $1 AND token = $2";
        let query = self
            .sql(update)
            .bind(&job.id)
            .bind(&job.token)
            .bind(i64::from(!failed))
            .bind(millis(delay));
        Ok(query.execute(&self.writers).await.map(drop)?)
    }

    /// Deletes a batch's jobs. Those under way find at their end that they have been cancelled.
    pub async fn cancel_jobs(&self, tx: &mut Tx, batch: &str) -> Result<()> {
        Ok(self
            .sql("DELETE FROM jobs WHERE batch = $1")
            .bind(batch)
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    /// How many jobs are left, in one batch or in all.
    pub async fn count_jobs(&self, batch: Option<&str>) -> Result<i64> {
        let count = self
            .scalar("SELECT COUNT(*) FROM jobs WHERE batch = COALESCE($1, batch)")
            .bind(batch);
        Ok(count.fetch_one(&self.readers).await?)
    }
}

//! Deleting on time, without holding up reads.

use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::time::sleep;

use crate::error::{DatabaseError, Error, Result};
use crate::ids::new_id;
use crate::profile::PROFILES;
use crate::reader::Engine;
use crate::store::Store;
use crate::store::claims::ClaimChange;
pub use crate::store::sweep::Class;
use crate::store::sweep::{RULES, Rule};
use crate::time::{HOUR, MINUTE, Time};

pub const EVERY: Duration = HOUR;
/// Health turns red when no sweep has succeeded for this long.
pub const ALARM_AFTER: Duration = Duration::from_hours(6);

/// A SQLite file up to this size is rewritten whenever text has left it. Writers wait meanwhile.
const SMALL_FILE: u64 = 16 << 20;
/// How long one deletion should keep SQLite's one writer. Batches grow and shrink to fit.
const BATCH_TIME: Duration = Duration::from_millis(40);
const FIRST_BATCH: u64 = 16;
const LARGEST_BATCH: u64 = 4096;
/// How long a reader may keep the write-ahead log from being emptied.
const LOG_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Counts, and changes nothing.
    DryRun,
    Delete,
    /// Also rewrites a SQLite file of any size.
    Vacuum,
}

#[derive(Serialize)]
pub struct Swept {
    pub table: &'static str,
    pub what: &'static str,
    pub class: Class,
    pub rows: u64,
}

/// Deletes and erases all that has expired. Success is recorded only once the bytes are gone.
pub async fn run(engine: &Engine, mode: Mode) -> Result<Vec<Swept>> {
    let store = engine.store();
    let now = store.now().await?;
    if mode != Mode::DryRun {
        for read_id in store.orphaned_charges(now).await? {
            store.refund_page(&read_id).await?;
        }
    }
    let mut swept = Vec::new();
    for rule in RULES {
        let mut rows = store.count_expired(rule, now).await?;
        if mode != Mode::DryRun && rows > 0 {
            rows = delete(store, rule, now).await?;
        }
        swept.push(Swept {
            table: rule.table,
            what: rule.what,
            class: rule.class,
            rows,
        });
    }
    match mode {
        Mode::DryRun => return Ok(swept),
        Mode::Vacuum => store.reclaim(u64::MAX).await?,
        Mode::Delete
            if swept
                .iter()
                .any(|swept| swept.class != Class::Working && swept.rows > 0) =>
        {
            store.reclaim(SMALL_FILE).await?;
        }
        Mode::Delete => {}
    }
    empty_log(store).await?;
    store.note_sweep(now).await?;
    for profile in PROFILES {
        // Damaged keys are reported wherever they are used, and must not make a sweep look failed.
        if let Err(error) = engine.keyring(profile).prune().await {
            tracing::warn!(%error, "retired keys were not deleted");
        }
    }
    Ok(swept)
}

/// Sweeps if no process has in the last hour. A failure is logged, since it is no reason to stop reading.
pub async fn run_if_overdue(engine: &Engine) {
    let attempt = async {
        let store = engine.store();
        // The claim is left to lapse, which also spaces out the attempts after a failure.
        let (owner, claim) = (new_id(), [ClaimChange::Take("retention".into())]);
        if is_swept_within(store, EVERY).await?
            || store.change_claims(&owner, MINUTE / 2, &claim).await? != [true]
        {
            return Ok(());
        }
        let rows: u64 = run(engine, Mode::Delete)
            .await?
            .iter()
            .map(|swept| swept.rows)
            .sum();
        tracing::info!(rows, "retention ran");
        Ok::<_, Error>(())
    };
    if let Err(error) = attempt.await {
        tracing::warn!(%error, "retention failed");
    }
}

/// Keeps the sweep hourly, for as long as it is polled.
pub async fn keep_running(engine: &Engine) {
    loop {
        run_if_overdue(engine).await;
        sleep(Duration::from_secs(10)).await;
    }
}

/// A sweep that lies in the future, after the clock was set back, does not count.
pub async fn is_swept_within(store: &Store, span: Duration) -> Result<bool> {
    let (now, last) = store.last_sweep().await?;
    Ok(last.is_some_and(|last| (now - span..=now).contains(&last)))
}

/// Makes rows that were deleted ahead of their time unreadable, as a sweep does.
pub async fn erase(store: &Store) -> Result<()> {
    store.reclaim(SMALL_FILE).await?;
    empty_log(store).await
}

async fn delete(store: &Store, rule: &Rule, now: Time) -> Result<u64> {
    let (mut total, mut batch) = (0, FIRST_BATCH);
    loop {
        let started = Instant::now();
        let deleted = store.delete_expired(rule, now, batch).await?;
        total += deleted;
        if deleted < batch {
            return Ok(total);
        }
        let took = started.elapsed();
        batch = if took < BATCH_TIME / 2 {
            batch * 2
        } else if took > BATCH_TIME {
            batch / 2
        } else {
            batch
        };
        batch = batch.clamp(1, LARGEST_BATCH);
        // Another process gets SQLite's write lock only by polling for it, so the lock must mostly be free.
        sleep(took * 2).await;
    }
}

async fn empty_log(store: &Store) -> Result<()> {
    let started = Instant::now();
    while !store.empty_log().await? {
        if started.elapsed() > LOG_PATIENCE {
            return Err(DatabaseError::LogInUse.into());
        }
        sleep(Duration::from_millis(400)).await;
    }
    Ok(())
}

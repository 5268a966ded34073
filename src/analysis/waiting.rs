//! An analysis for a caller who waits a while for its report, and may come back for it later.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::request::CheckedRequest;
use super::{history, load, start};
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::jobs::Queue;
use crate::profile::ANALYSIS;
use crate::reader::Engine;
use crate::report::Report;
use crate::store::Store;
use crate::store::analyses::{Status, StoredAnalysis};

/// Any process may finish the analysis, so the store is asked: often at first, since a report on
/// cached pages takes a few milliseconds.
const FIRST_LOOK: Duration = Duration::from_millis(10);
const SLOWEST_LOOK: Duration = Duration::from_millis(200);

pub struct Finished {
    /// Its name in the history, unless `serp.history` is off.
    pub id: Option<String>,
    pub report: Report,
}

/// Queues an analysis, and gives its id. It goes on if the caller leaves.
pub async fn submit(
    engine: &Engine,
    customer: &CustomerId,
    request: CheckedRequest,
    queue: Queue,
) -> Result<String> {
    // Jobs would wait for the keys to be mended, and the caller would never learn why.
    engine.keyring(&ANALYSIS).signing_key().await?;
    let added = start::add(engine, customer, request, queue).await?;
    added.tx.commit().await?;
    Ok(added.analysis.id().to_owned())
}

/// The report, or `None` if the analysis is still under way after `patience`. An analysis is
/// deleted once the caller has its failure or, with `serp.history` off, its report.
pub async fn wait_for_report(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    patience: Duration,
) -> Result<Option<Finished>> {
    let store = engine.store();
    let Some(ended) = wait_for_end(store, customer, id, patience).await? else {
        return Ok(None);
    };
    if ended.overview.status == Status::Failed {
        store.delete_analysis(&ended.handle).await?;
        return Err(Error::Input(ended.overview.error.unwrap_or_default()));
    }
    let report = history::report(engine, customer, id).await?;
    let is_kept = engine.settings().serp.history;
    if !is_kept {
        store.delete_analysis(&ended.handle).await?;
        erase_deleted(store).await;
    }
    let id = is_kept.then_some(ended.overview.id);
    Ok(Some(Finished { id, report }))
}

async fn wait_for_end(
    store: &Store,
    customer: &CustomerId,
    id: &str,
    patience: Duration,
) -> Result<Option<StoredAnalysis>> {
    let give_up = Instant::now() + patience;
    let mut pause = FIRST_LOOK;
    while Instant::now() < give_up {
        sleep(pause).await;
        let analysis = load::analysis(store, customer, id).await?;
        if analysis.overview.finished_at.is_some() {
            return Ok(Some(analysis));
        }
        pause = (pause + pause / 2).min(SLOWEST_LOOK);
    }
    Ok(None)
}

/// A failure here is no reason to withhold a report that has been paid for.
pub async fn erase_deleted(store: &Store) {
    if let Err(error) = store.erase_deleted().await {
        tracing::warn!(%error, "a deleted analysis has not been erased");
    }
}

//! For the tests and benchmarks of rankings, imports and analyses.

use tokio::task::JoinSet;

pub mod analysis {
    pub use crate::analysis::*;
}
pub use crate::error::Error;
use crate::error::Result;
pub use crate::ids::CustomerId;
pub use crate::imports::{Import, Ranking, addresses, keywords};
pub use crate::reader::Engine;
use crate::site::Host;
use crate::store::jobs::Wanted;

/// Runs each job that is due now, side by side, and counts them.
pub async fn run_due_steps(engine: &Engine) -> Result<usize> {
    let mut steps = JoinSet::new();
    for job in engine.store().claim_jobs(100, Wanted::default()).await? {
        let engine = engine.clone();
        steps.spawn(async move { analysis::run_step(&engine, &job).await });
    }
    steps
        .join_all()
        .await
        .into_iter()
        .try_fold(0, |count, result| result.map(|()| count + 1))
}

pub async fn block(engine: &Engine, domain: &str, purge: bool) -> Result<()> {
    let domain = Host::parse(domain)?;
    engine.store().add_block(&domain).await?;
    if purge {
        engine.store().purge_analyses(&domain).await?;
    }
    Ok(())
}

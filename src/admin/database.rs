//! Moving an installation from SQLite to PostgreSQL.

use crate::error::Result;
use crate::reader::Engine;
use crate::store::Store;

/// Copies every row into the empty database at `address`, and counts the rows of each table.
pub async fn copy(engine: &Engine, address: &str) -> Result<Vec<(String, u64)>> {
    let target = Store::open(address).await?;
    let copied = engine.store().copy_into(&target).await;
    target.close().await;
    copied
}

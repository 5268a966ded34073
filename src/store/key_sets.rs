//! The published history of each key set. It tells a machine with other keys, or none, that it must
//! not sign.

use super::Store;
use crate::error::Result;
use crate::time::{Time, moment};

impl Store {
    /// The database's clock, and the history as JSON if there is one.
    pub async fn key_history(&self, name: &str) -> Result<(Time, Option<String>)> {
        let query = self
            .rows("SELECT {now}, (SELECT history FROM key_sets WHERE name = $1)")
            .bind(name);
        let (now, history): (i64, Option<String>) = query.fetch_one(&self.readers).await?;
        Ok((moment(now), history))
    }

    /// Replaces the history if it is still `expected`, and says whether it did.
    pub async fn publish_key_history(
        &self,
        name: &str,
        expected: Option<&str>,
        history: &str,
    ) -> Result<bool> {
        let upsert = "
            INSERT INTO key_sets (name, history) VALUES ($1, $2)
            ON CONFLICT (name) DO UPDATE SET history = excluded.history
            WHERE key_sets.history = $3";
        let query = self.sql(upsert).bind(name).bind(history).bind(expected);
        Ok(query.execute(&self.writers).await?.rows_affected() == 1)
    }
}

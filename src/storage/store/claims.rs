//! The statements behind claims on work that processes share.

use std::time::Duration;

use super::Store;
use crate::base::error::Result;
use crate::base::time::millis;

impl Store {
    /// Whether `owner` now holds `key`.
    pub async fn take_claim(&self, key: &str, owner: &str, life: Duration) -> Result<bool> {
        let upsert = "INSERT INTO claims (key, owner, expires_at) VALUES ($1, $2, {now} + $3)
                      ON CONFLICT (key) DO UPDATE SET owner = excluded.owner, expires_at = excluded.expires_at
                      WHERE claims.expires_at <= {now} OR claims.owner = excluded.owner";
        let done = self.sql(upsert).bind(key).bind(owner).bind(millis(life)).execute(&self.writers).await?;
        Ok(done.rows_affected() == 1)
    }

    pub async fn renew_claims(&self, owner: &str, life: Duration) -> Result<()> {
        let update = self.sql("UPDATE claims SET expires_at = {now} + $2 WHERE owner = $1");
        Ok(update.bind(owner).bind(millis(life)).execute(&self.writers).await.map(drop)?)
    }

    pub async fn drop_claim(&self, key: &str, owner: &str) -> Result<()> {
        let delete = self.sql("DELETE FROM claims WHERE key = $1 AND owner = $2");
        Ok(delete.bind(key).bind(owner).execute(&self.writers).await.map(drop)?)
    }
}

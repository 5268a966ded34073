//! Domains whose owners have opted out, subdomains included.

use super::{Dialect, Store};
use crate::error::Result;
use crate::site::Host;
use crate::time::{Time, moment};

impl Store {
    /// The blocked domain that covers a host.
    pub async fn block_covering(&self, host: &Host) -> Result<Option<String>> {
        let query = self.scalar("SELECT domain FROM blocks WHERE site IN ($1, '')");
        let domains: Vec<String> = query
            .bind(host.site().as_str())
            .fetch_all(&self.readers)
            .await?;
        Ok(domains.into_iter().find(|domain| host.is_within(domain)))
    }

    /// Whether the block is new.
    pub async fn add_block(&self, domain: &Host) -> Result<bool> {
        // A public suffix covers many sites, so its block is filed under none and looked at for
        // all.
        let site = if domain.is_public_suffix() {
            String::new()
        } else {
            domain.site().as_str().to_owned()
        };
        let insert = "INSERT INTO blocks (domain, site, created_at) VALUES ($1, $2, {now})
                      ON CONFLICT DO NOTHING";
        let query = self.sql(insert).bind(domain.as_str()).bind(site);
        let mut tx = self.begin().await?;
        if self.dialect == Dialect::Postgres {
            // Waits for each transaction that has found the domain unblocked, so that a purge which
            // follows sees its text. SQLite has one writer anyway.
            self.sql("LOCK TABLE blocks").execute(tx.conn()).await?;
        }
        let is_new = query.execute(tx.conn()).await?.rows_affected() == 1;
        tx.commit().await?;
        Ok(is_new)
    }

    /// Whether there was such a block.
    pub async fn remove_block(&self, domain: &Host) -> Result<bool> {
        let delete = self
            .sql("DELETE FROM blocks WHERE domain = $1")
            .bind(domain.as_str());
        Ok(delete.execute(&self.writers).await?.rows_affected() == 1)
    }

    /// Each blocked domain, and since when.
    pub async fn blocks(&self) -> Result<Vec<(String, Time)>> {
        let rows: Vec<(String, i64)> = self
            .rows("SELECT domain, created_at FROM blocks ORDER BY domain")
            .fetch_all(&self.readers)
            .await?;
        Ok(rows
            .into_iter()
            .map(|(domain, since)| (domain, moment(since)))
            .collect())
    }
}

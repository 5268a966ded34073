//! The operator's deletions, which reach into every customer's analyses and give none of them out.

use crate::error::Result;
use crate::site::Host;
use crate::store::Store;
use crate::time::Time;

impl Store {
    /// Deletes the jobs that no worker will take, since their analyses have expired. A command that
    /// is killed leaves such jobs.
    pub async fn cancel_jobs_of_all_expired_analyses(&self, now: Time) -> Result<()> {
        let delete = "
            DELETE FROM jobs WHERE kind = 'analysis' AND NOT EXISTS (
                SELECT 1 FROM analyses WHERE analyses.id = jobs.batch AND expires_at > $1)";
        self.sql(delete)
            .bind(now.timestamp_millis())
            .execute(&self.writers)
            .await?;
        Ok(())
    }

    /// Deletes what analyses hold from a domain and its subdomains, with the quotations of each
    /// report that drew on it, and counts those analyses. Their numbers stay.
    pub async fn purge_domain_from_all_analyses(&self, domain: &Host) -> Result<u64> {
        // The scan is a read, so that other writers do not wait for it.
        let select = "SELECT DISTINCT analysis FROM analysis_texts
                      WHERE {within(host, $1)}";
        let ids: Vec<String> = self
            .scalar(select)
            .bind(domain.as_str())
            .fetch_all(&self.readers)
            .await?;
        // By rank, since a page that was reached by a redirect has its title under the ranked
        // address's host.
        let delete = "DELETE FROM analysis_texts WHERE analysis = $2
                      AND (kind = 'report' OR host <> '' AND rank IN (
                          SELECT rank FROM analysis_texts WHERE analysis = $2
                          AND {within(host, $1)}))";
        for id in &ids {
            let mut tx = self.begin().await?;
            self.lock_analysis_row(&mut tx, id).await?;
            self.sql(delete)
                .bind(domain.as_str())
                .bind(id)
                .execute(tx.conn())
                .await?;
            tx.commit().await?;
        }
        self.forget_rankings().await?;
        Ok(ids.len() as u64)
    }
}

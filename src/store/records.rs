//! Answering a complaint: the record of requests, and owners' proofs of control.

use std::time::Duration;

use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};

use super::Store;
use crate::error::Result;
use crate::site::Host;
use crate::time::{Time, millis, moment};

/// One request to a site.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub time: Time,
    pub url: String,
    pub status: Option<i64>,
    /// `None` while under way, or if the process died before the answer.
    pub result: Option<String>,
    pub took_ms: Option<i64>,
    /// Since the end of the site's previous request.
    pub pause_ms: Option<i64>,
    pub profile: String,
    /// The name, or the id of one who has been deleted.
    pub customer: String,
    pub key_id: String,
    /// The registrable domain, which shares one turn.
    pub site: String,
}

impl FromRow<'_, AnyRow> for Record {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            time: moment(row.try_get("started_at")?),
            url: row.try_get("url")?,
            status: row.try_get("status")?,
            result: row.try_get("result")?,
            took_ms: row.try_get("took_ms")?,
            pause_ms: row.try_get("pause_ms")?,
            profile: row.try_get("profile")?,
            customer: row.try_get("customer")?,
            key_id: row.try_get("key_id")?,
            site: row.try_get("site")?,
        })
    }
}

/// The requests to a domain and its subdomains, after a moment and site and before another moment.
macro_rules! requests {
    ($narrowing:literal) => {
        concat!(
            "SELECT started_at, url, status, result, ended_at - started_at AS took_ms,
                 pause_ms, profile, key_id, site,
                 COALESCE((SELECT name FROM customers WHERE id = customer), customer) AS customer
             FROM requests WHERE ",
            $narrowing,
            " AND {within(host, $2)}
               AND started_at >= $3 AND (started_at > $3 OR site > $4) AND started_at < $5
             ORDER BY started_at, site LIMIT $6"
        )
    };
}

impl Store {
    /// Up to `most` requests to a domain and its subdomains, oldest first. They start at `since`,
    /// with the sites whose names come after `after_site`.
    pub async fn requests(
        &self,
        domain: &Host,
        (since, after_site): (Time, &str),
        until: Time,
        most: usize,
    ) -> Result<Vec<Record>> {
        // Many sites stand under a public suffix, so their requests are found by time alone.
        let select = if domain.is_public_suffix() {
            requests!("length(site) >= length($1)")
        } else {
            requests!("site = $1")
        };
        let site = domain.site();
        let query = self
            .rows(select)
            .bind(site.as_str())
            .bind(domain.folded())
            .bind(since.timestamp_millis())
            .bind(after_site)
            .bind(until.timestamp_millis())
            .bind(most as i64);
        Ok(query.fetch_all(&self.readers).await?)
    }

    /// Each profile and status, with its number of requests.
    pub async fn count_recent_requests(
        &self,
        within: Duration,
    ) -> Result<Vec<(String, Option<i64>, i64)>> {
        let since = self.now().await?.timestamp_millis() - millis(within);
        let select = "SELECT profile, status, COUNT(*) FROM requests WHERE started_at > $1
                      GROUP BY profile, status";
        Ok(self
            .rows(select)
            .bind(since)
            .fetch_all(&self.readers)
            .await?)
    }

    /// The token that the domain's owner has been given, which is `fresh` if there was none.
    pub async fn proof_token(&self, domain: &Host, fresh: &str) -> Result<String> {
        let upsert = "INSERT INTO domain_proofs (domain, token, created_at) VALUES ($1, $2, {now})
                      ON CONFLICT (domain) DO UPDATE SET token = domain_proofs.token
                      RETURNING token";
        let mut tx = self.begin().await?;
        let token = self
            .scalar(upsert)
            .bind(domain.as_str())
            .bind(fresh)
            .fetch_one(tx.conn())
            .await?;
        tx.commit().await?;
        Ok(token)
    }
}

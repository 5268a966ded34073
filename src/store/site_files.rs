//! Copies of each origin's robots.txt and tdmrep.json.

use std::time::Duration;

use url::Url;

use super::Store;
use crate::error::Result;
use crate::profile::{
    Profile, ROBOTS_LAST_GOOD, ROBOTS_RETRY_WITH_COPY, ROBOTS_RETRY_WITHOUT_COPY,
};
use crate::time::{Time, millis, moment};

pub struct SiteFile {
    /// The last good copy, while it may still be used. Empty if the site has no such file.
    pub body: Option<Vec<u8>>,
    /// Why the last attempt failed.
    pub problem: Option<String>,
    pub next_at: Time,
    /// Whether `next_at` has come.
    pub is_due: bool,
}

impl Store {
    pub async fn site_file(&self, profile: &Profile, url: &Url) -> Result<Option<SiteFile>> {
        type Row = (i64, i64, i64, Option<String>, Option<Vec<u8>>);
        let select = "SELECT {now}, next_at, COALESCE(fetched_at, 0), problem, body FROM site_files
                      WHERE profile = $1 AND url = $2";
        let query = self.rows(select).bind(profile.name).bind(url.as_str());
        let row: Option<Row> = query.fetch_optional(&self.readers).await?;
        Ok(
            row.map(|(now, next_at, fetched_at, problem, body)| SiteFile {
                body: (now - fetched_at < millis(ROBOTS_LAST_GOOD))
                    .then(|| body.unwrap_or_default()),
                problem,
                next_at: moment(next_at),
                is_due: next_at <= now,
            }),
        )
    }

    /// Keeps a good copy, and starts the Crawl-delay that it states.
    pub async fn keep_site_file(
        &self,
        profile: &Profile,
        url: &Url,
        body: &[u8],
        fresh_for: Duration,
        delay: Option<Duration>,
    ) -> Result<()> {
        let upsert = "INSERT INTO site_files (profile, url, fetched_at, next_at, body)
                      VALUES ($1, $2, {now}, {now} + $3, $4) ON CONFLICT (profile, url) DO UPDATE
                      SET fetched_at = excluded.fetched_at, next_at = excluded.next_at, body = excluded.body,
                          problem = NULL";
        let mut tx = self.begin().await?;
        let query = self
            .sql(upsert)
            .bind(profile.name)
            .bind(url.as_str())
            .bind(millis(fresh_for))
            .bind(body);
        query.execute(tx.conn()).await?;
        if let Some(delay) = delay {
            self.start_delay(&mut tx, url, profile, delay).await?;
        }
        tx.commit().await
    }

    /// Notes that the file cannot be had, and when to ask again.
    pub async fn miss_site_file(
        &self,
        profile: &Profile,
        url: &Url,
        problem: &str,
        has_copy: bool,
    ) -> Result<()> {
        let retry = if has_copy {
            ROBOTS_RETRY_WITH_COPY
        } else {
            ROBOTS_RETRY_WITHOUT_COPY
        };
        let upsert = "INSERT INTO site_files (profile, url, next_at, problem) VALUES ($1, $2, {now} + $3, $4)
                      ON CONFLICT (profile, url) DO UPDATE SET next_at = excluded.next_at, problem = excluded.problem";
        let query = self
            .sql(upsert)
            .bind(profile.name)
            .bind(url.as_str())
            .bind(millis(retry))
            .bind(problem);
        Ok(query.execute(&self.writers).await.map(drop)?)
    }
}

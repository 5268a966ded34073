//! The words that analyses hold. Every query hides those that have expired.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{Any, Encode, Type};

use crate::consent::Stored;
use crate::error::Result;
use crate::site::Host;
use crate::store::{Store, Tx, from_json, to_json};
use crate::time::Time;

/// Words that are kept as JSON. A page's text is kept sealed instead.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A page's title in the ranking.
    Title,
    Draft,
    /// The report with its quotations and brief.
    Report,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Draft => "draft",
            Self::Report => "report",
        }
    }
}

/// Where some words belong, whose they are, and when they go.
pub struct Label<'a> {
    pub analysis: &'a str,
    pub rank: u32,
    pub host: Option<&'a Host>,
    pub expires_at: Time,
}

impl Store {
    pub async fn put_words(
        &self,
        tx: &mut Tx,
        kind: Kind,
        label: Label<'_>,
        words: &impl Serialize,
    ) -> Result<()> {
        self.put_text(tx, kind.as_str(), label, to_json(words))
            .await
    }

    pub async fn put_page_text(&self, tx: &mut Tx, label: Label<'_>, text: Stored) -> Result<()> {
        self.put_text(tx, "page", label, text).await
    }

    async fn put_text<T>(&self, tx: &mut Tx, kind: &str, label: Label<'_>, text: T) -> Result<()>
    where
        T: for<'q> Encode<'q, Any> + Type<Any> + Send,
    {
        // A domain that was blocked and purged while its page was on the way must leave no text behind.
        let upsert = "INSERT INTO analysis_texts (analysis, kind, rank, host, expires_at, text)
                      SELECT $1, $2, $3, $4, $5, $6 WHERE NOT EXISTS (
                          SELECT 1 FROM blocks WHERE site IN ($7, '')
                          AND {within($4, domain)})
                      ON CONFLICT (analysis, kind, rank) DO UPDATE
                      SET host = excluded.host, expires_at = excluded.expires_at, text = excluded.text";
        let site = label
            .host
            .map(|host| host.site().as_str().to_owned())
            .unwrap_or_default();
        let query = self
            .sql(upsert)
            .bind(label.analysis)
            .bind(kind)
            .bind(i64::from(label.rank));
        let query = query
            .bind(label.host.map_or("", Host::as_str))
            .bind(label.expires_at.timestamp_millis());
        Ok(query
            .bind(text)
            .bind(site)
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    pub async fn drop_words(&self, tx: &mut Tx, kind: Kind, analysis: &str) -> Result<()> {
        let delete = self.sql("DELETE FROM analysis_texts WHERE analysis = $1 AND kind = $2");
        Ok(delete
            .bind(analysis)
            .bind(kind.as_str())
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    /// The words of one kind, each with its rank.
    pub async fn words<T: DeserializeOwned>(
        &self,
        kind: Kind,
        analysis: &str,
    ) -> Result<Vec<(u32, T)>> {
        let rows: Vec<(i64, String)> = self
            .rows(TEXTS)
            .bind(analysis)
            .bind(kind.as_str())
            .fetch_all(&self.readers)
            .await?;
        rows.iter()
            .map(|(rank, json)| Ok((*rank as u32, from_json(json)?)))
            .collect()
    }

    pub async fn page_texts(&self, analysis: &str) -> Result<Vec<(u32, Stored)>> {
        let rows: Vec<(i64, Stored)> = self
            .rows(TEXTS)
            .bind(analysis)
            .bind("page")
            .fetch_all(&self.readers)
            .await?;
        Ok(rows
            .into_iter()
            .map(|(rank, text)| (rank as u32, text))
            .collect())
    }

    /// The ranks whose `kind` of words are still held, and when each expires. No kind means the page's text.
    pub async fn held_texts(
        &self,
        tx: &mut Tx,
        kind: Option<Kind>,
        analysis: &str,
    ) -> Result<Vec<(u32, i64)>> {
        let select = "SELECT rank, expires_at FROM analysis_texts WHERE analysis = $1 AND kind = $2 AND expires_at > {now}";
        let query = self
            .rows(select)
            .bind(analysis)
            .bind(kind.map_or("page", Kind::as_str));
        let rows: Vec<(i64, i64)> = query.fetch_all(tx.conn()).await?;
        Ok(rows
            .into_iter()
            .map(|(rank, expires_at)| (rank as u32, expires_at))
            .collect())
    }

    /// Deletes what analyses hold from a domain and its subdomains, with the quotations of each report that drew on
    /// it, and counts those analyses. Their numbers stay.
    pub async fn purge_analyses(&self, domain: &Host) -> Result<u64> {
        // The scan is a read, so that other writers do not wait for it.
        let select = "SELECT DISTINCT analysis FROM analysis_texts
                      WHERE {within(host, $1)}";
        let ids: Vec<String> = self
            .scalar(select)
            .bind(domain.as_str())
            .fetch_all(&self.readers)
            .await?;
        // By rank, since a page that was reached by a redirect has its title under the ranked address's host.
        let delete = "DELETE FROM analysis_texts WHERE analysis = $2 AND (kind = 'report' OR host <> '' AND rank IN (
                          SELECT rank FROM analysis_texts WHERE analysis = $2
                          AND {within(host, $1)}))";
        for id in &ids {
            let mut tx = self.begin().await?;
            self.lock_analysis(&mut tx, id).await?;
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

const TEXTS: &str = "SELECT rank, text FROM analysis_texts WHERE analysis = $1 AND kind = $2 AND expires_at > {now}";

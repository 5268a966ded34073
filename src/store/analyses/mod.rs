//! Analyses and their pages. Their words are kept apart, in [`texts`], since they go far sooner.

mod rankings;
mod texts;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::ToSchema;

pub use self::texts::{Kind, Label};
use super::{Store, Tx, from_json, to_json};
use crate::error::Result;
use crate::ids::CustomerId;
use crate::time::{Time, moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AnalysisStatus)]
pub enum Status {
    Queued,
    Running,
    Done,
    Failed,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }

    fn named(name: &str) -> Self {
        [Self::Queued, Self::Running, Self::Done]
            .into_iter()
            .find(|own| own.as_str() == name)
            .unwrap_or(Self::Failed)
    }
}

/// An analysis as lists show it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = AnalysisOverview)]
pub struct Overview {
    pub id: String,
    pub keyword: String,
    pub status: Status,
    /// Why it failed.
    pub error: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub finished_at: Option<Time>,
    /// The results in the ranking; 0 until the search is made.
    pub pages: u32,
    pub pages_read: u32,
    /// The draft's score, if there is one.
    pub score: Option<u32>,
}

impl sqlx::FromRow<'_, AnyRow> for Overview {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            keyword: row.try_get("keyword")?,
            status: Status::named(&row.try_get::<String, _>("status")?),
            error: row.try_get("error")?,
            created_at: moment(row.try_get("created_at")?),
            finished_at: row.try_get::<Option<i64>, _>("finished_at")?.map(moment),
            pages: row.try_get::<i64, _>("pages")? as u32,
            pages_read: row.try_get::<i64, _>("pages_read")? as u32,
            score: row
                .try_get::<Option<i64>, _>("score")?
                .map(|score| score as u32),
        })
    }
}

macro_rules! overviews {
    ($rest:literal) => {
        concat!(
            "SELECT id, keyword, status, error, created_at, finished_at, pages, pages_read, score FROM analyses
             WHERE customer = $1 AND expires_at > {now} ",
            $rest
        )
    };
}

pub struct NewAnalysis<'a> {
    pub id: &'a str,
    pub customer: &'a CustomerId,
    pub keyword: &'a str,
    pub topic: &'a str,
    pub created_at: Time,
    pub expires_at: Time,
}

/// How far one page has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageState {
    Pending,
    /// Its site has asked for a long wait.
    Parked,
    Read,
    Unread,
}

impl PageState {
    fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Parked => "parked",
            Self::Read => "read",
            Self::Unread => "unread",
        }
    }
}

/// The pages that an analysis still waits for.
pub struct Outstanding {
    pub pending: i64,
    pub parked: i64,
}

impl Store {
    pub async fn add_analysis(
        &self,
        tx: &mut Tx,
        new: &NewAnalysis<'_>,
        setup: &impl Serialize,
    ) -> Result<()> {
        let insert = "INSERT INTO analyses (id, customer, keyword, topic, created_at, expires_at, setup, status, pages, pages_read)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, 'queued', 0, 0)";
        let query = self
            .sql(insert)
            .bind(new.id)
            .bind(&new.customer.0)
            .bind(new.keyword)
            .bind(new.topic);
        let query = query
            .bind(new.created_at.timestamp_millis())
            .bind(new.expires_at.timestamp_millis());
        Ok(query
            .bind(to_json(setup))
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    pub async fn analysis(&self, customer: &CustomerId, id: &str) -> Result<Option<Overview>> {
        Ok(self
            .rows(overviews!("AND id = $2"))
            .bind(&customer.0)
            .bind(id)
            .fetch_optional(&self.readers)
            .await?)
    }

    /// Up to two analyses whose ids start like this.
    pub async fn analyses_starting(
        &self,
        customer: &CustomerId,
        start: &str,
    ) -> Result<Vec<Overview>> {
        let query = self.rows(overviews!("AND substr(id, 1, length($2)) = $2 LIMIT 2"));
        Ok(query
            .bind(&customer.0)
            .bind(start)
            .fetch_all(&self.readers)
            .await?)
    }

    /// The newest analyses from before a moment and an id, on one topic or on all.
    pub async fn analyses(
        &self,
        customer: &CustomerId,
        topic: Option<&str>,
        (before, id): (i64, &str),
        most: u32,
    ) -> Result<Vec<Overview>> {
        let select = match topic {
            None => overviews!(
                "AND (created_at, id) < ($2, $3) ORDER BY created_at DESC, id DESC LIMIT $4"
            ),
            Some(_) => {
                overviews!(
                    "AND (created_at, id) < ($2, $3) AND topic = $5 ORDER BY created_at DESC, id DESC LIMIT $4"
                )
            }
        };
        let query = self
            .rows(select)
            .bind(&customer.0)
            .bind(before)
            .bind(id)
            .bind(i64::from(most));
        Ok(topic
            .into_iter()
            .fold(query, |query, topic| query.bind(topic))
            .fetch_all(&self.readers)
            .await?)
    }

    pub async fn unfinished_analyses(&self, customer: &CustomerId) -> Result<i64> {
        let count = self
            .scalar("SELECT COUNT(*) FROM analyses WHERE customer = $1 AND finished_at IS NULL");
        Ok(count.bind(&customer.0).fetch_one(&self.readers).await?)
    }

    pub async fn analysis_setup<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        self.json_column("SELECT setup FROM analyses WHERE id = $1", id)
            .await
    }

    /// The report without its quotations.
    pub async fn analysis_numbers<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        self.json_column(
            "SELECT report FROM analyses WHERE id = $1 AND report IS NOT NULL",
            id,
        )
        .await
    }

    async fn json_column<T: DeserializeOwned>(
        &self,
        select: &'static str,
        key: &str,
    ) -> Result<Option<T>> {
        let json: Option<String> = self
            .scalar(select)
            .bind(key)
            .fetch_optional(&self.readers)
            .await?;
        json.as_deref().map(from_json).transpose()
    }

    /// Keeps other writers of this analysis waiting until `tx` ends. `None` if it has been deleted.
    pub async fn lock_analysis(&self, tx: &mut Tx, id: &str) -> Result<Option<Status>> {
        let update = self
            .scalar("UPDATE analyses SET pages = pages WHERE id = $1 RETURNING status")
            .bind(id);
        Ok(update
            .fetch_optional(tx.conn())
            .await?
            .map(|name: String| Status::named(&name)))
    }

    /// The numbers as `tx` sees them, to tell whether another writer came first.
    pub async fn locked_numbers<T: DeserializeOwned>(
        &self,
        tx: &mut Tx,
        id: &str,
    ) -> Result<Option<T>> {
        let select = self
            .scalar("SELECT report FROM analyses WHERE id = $1 AND report IS NOT NULL")
            .bind(id);
        let json: Option<String> = select.fetch_optional(tx.conn()).await?;
        json.as_deref().map(from_json).transpose()
    }

    pub async fn set_analysis_setup(
        &self,
        tx: &mut Tx,
        id: &str,
        setup: &impl Serialize,
    ) -> Result<()> {
        let update = self
            .sql("UPDATE analyses SET setup = $2 WHERE id = $1")
            .bind(id)
            .bind(to_json(setup));
        Ok(update.execute(tx.conn()).await.map(drop)?)
    }

    pub async fn set_analysis_status(
        &self,
        tx: &mut Tx,
        id: &str,
        status: Status,
        error: Option<&str>,
    ) -> Result<()> {
        let update = "UPDATE analyses SET status = $2, error = $3,
                          finished_at = CASE WHEN $2 IN ('done', 'failed') THEN {now} END WHERE id = $1";
        Ok(self
            .sql(update)
            .bind(id)
            .bind(status.as_str())
            .bind(error)
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    pub async fn set_analysis_numbers(
        &self,
        tx: &mut Tx,
        id: &str,
        report: &impl Serialize,
        score: Option<u32>,
    ) -> Result<()> {
        let update = self
            .sql("UPDATE analyses SET report = $2, score = $3 WHERE id = $1")
            .bind(id);
        Ok(update
            .bind(to_json(report))
            .bind(score.map(i64::from))
            .execute(tx.conn())
            .await
            .map(drop)?)
    }

    pub async fn put_analysis_page(
        &self,
        tx: &mut Tx,
        id: &str,
        rank: u32,
        state: PageState,
        record: &impl Serialize,
    ) -> Result<()> {
        let upsert = "INSERT INTO analysis_pages (analysis, rank, state, record) VALUES ($1, $2, $3, $4)
                      ON CONFLICT (analysis, rank) DO UPDATE SET state = excluded.state, record = excluded.record";
        let query = self
            .sql(upsert)
            .bind(id)
            .bind(i64::from(rank))
            .bind(state.as_str())
            .bind(to_json(record));
        Ok(query.execute(tx.conn()).await.map(drop)?)
    }

    /// Whether a page is still without a result.
    pub async fn is_page_open(&self, tx: &mut Tx, id: &str, rank: u32) -> Result<bool> {
        let select = "SELECT COUNT(*) FROM analysis_pages WHERE analysis = $1 AND rank = $2 AND state IN ('pending', 'parked')";
        Ok(self
            .scalar::<i64>(select)
            .bind(id)
            .bind(i64::from(rank))
            .fetch_one(tx.conn())
            .await?
            > 0)
    }

    /// Brings the analysis's own counts up to date with its pages.
    pub async fn tally_analysis(&self, tx: &mut Tx, id: &str) -> Result<Outstanding> {
        let update = "UPDATE analyses SET
                          pages = (SELECT COUNT(*) FROM analysis_pages WHERE analysis = $1 AND rank > 0),
                          pages_read = (SELECT COUNT(*) FROM analysis_pages WHERE analysis = $1 AND rank > 0 AND state = 'read')
                      WHERE id = $1 RETURNING
                          (SELECT COUNT(*) FROM analysis_pages WHERE analysis = $1 AND state = 'pending'),
                          (SELECT COUNT(*) FROM analysis_pages WHERE analysis = $1 AND state = 'parked')";
        let (pending, parked) = self.rows(update).bind(id).fetch_one(tx.conn()).await?;
        Ok(Outstanding { pending, parked })
    }

    /// Each page's record, in rank order.
    pub async fn analysis_pages<T: DeserializeOwned>(&self, id: &str) -> Result<Vec<T>> {
        let select = self
            .scalar("SELECT record FROM analysis_pages WHERE analysis = $1 ORDER BY rank")
            .bind(id);
        select
            .fetch_all(&self.readers)
            .await?
            .iter()
            .map(|json: &String| from_json(json))
            .collect()
    }

    /// Deletes an analysis with its pages, words and jobs.
    pub async fn delete_analysis(&self, id: &str) -> Result<()> {
        let mut tx = self.begin().await?;
        // Jobs first: that is the order in which a finishing step takes its locks.
        self.cancel_jobs(&mut tx, id).await?;
        self.sql("DELETE FROM analyses WHERE id = $1")
            .bind(id)
            .execute(tx.conn())
            .await?;
        tx.commit().await
    }
}

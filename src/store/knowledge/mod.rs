//! Assistants, their crawls and their pages.
//!
//! Writers lock in one order: a job's row, then its assistant's.

pub mod crawls;
pub mod index;
pub mod pages;

use super::{Store, Tx};
use crate::error::{Error, Result};
use crate::ids::{CustomerId, new_id};
use crate::store::row::row;

row! {
    #[derive(Clone, Debug)]
    pub struct Assistant {
        pub id: String,
        pub name: String,
        customer: String,
        /// The customer's plan.
        pub plan: String,
        /// Why embedding last failed, until it succeeds.
        pub problem: Option<String>,
    }
}

impl Assistant {
    pub fn customer(&self) -> CustomerId {
        CustomerId(self.customer.clone())
    }
}

macro_rules! assistants_where {
    ($condition:literal) => {
        concat!(
            "SELECT a.id, a.name, a.customer, c.plan, a.problem
             FROM assistants a JOIN customers c ON c.id = a.customer WHERE ",
            $condition
        )
    };
}

impl Store {
    /// Does nothing if the customer has one of that name.
    pub async fn add_assistant(&self, customer: &CustomerId, name: &str) -> Result<()> {
        let insert = "INSERT INTO assistants (id, customer, name, revision, created_at) VALUES ($1, $2, $3, 0, {now})
                      ON CONFLICT DO NOTHING";
        Ok(self
            .sql(insert)
            .bind(new_id())
            .bind(&customer.0)
            .bind(name)
            .execute(&self.writers)
            .await
            .map(drop)?)
    }

    pub async fn assistant(&self, customer: &CustomerId, name: &str) -> Result<Option<Assistant>> {
        let query = self.rows(assistants_where!("a.customer = $1 AND a.name = $2"));
        Ok(query
            .bind(&customer.0)
            .bind(name)
            .fetch_optional(&self.readers)
            .await?)
    }

    pub async fn assistant_by_id(&self, id: &str) -> Result<Option<Assistant>> {
        Ok(self
            .rows(assistants_where!("a.id = $1"))
            .bind(id)
            .fetch_optional(&self.readers)
            .await?)
    }

    pub async fn assistants(&self, customer: &CustomerId) -> Result<Vec<Assistant>> {
        let query = self.rows(assistants_where!("a.customer = $1 ORDER BY a.name"));
        Ok(query.bind(&customer.0).fetch_all(&self.readers).await?)
    }

    /// Deletes an assistant with its pages, crawls and jobs.
    pub async fn delete_assistant(&self, assistant: &str) -> Result<()> {
        let mut tx = self.begin().await?;
        let jobs = "DELETE FROM jobs WHERE batch = $1 OR batch IN (SELECT id FROM crawls WHERE assistant = $1)";
        for delete in [jobs, "DELETE FROM assistants WHERE id = $1"] {
            self.sql(delete).bind(assistant).execute(tx.conn()).await?;
        }
        tx.commit().await
    }

    /// Makes other writers of this assistant wait for the transaction, and gives the revision for its writes.
    pub async fn lock_assistant(&self, tx: &mut Tx, assistant: &str) -> Result<i64> {
        let update = self.scalar(
            "UPDATE assistants SET revision = revision + 1 WHERE id = $1 RETURNING revision",
        );
        let revision = update.bind(assistant).fetch_optional(tx.conn()).await?;
        revision.ok_or_else(|| Error::NotFound("the assistant has been deleted".into()))
    }

    pub async fn set_embedding_problem(
        &self,
        assistant: &str,
        problem: Option<&str>,
    ) -> Result<()> {
        let update = self
            .sql("UPDATE assistants SET problem = $2 WHERE id = $1")
            .bind(assistant)
            .bind(problem);
        Ok(update.execute(&self.writers).await.map(drop)?)
    }

    pub async fn has_jobs(&self, tx: &mut Tx, batch: &str) -> Result<bool> {
        let query = self
            .scalar::<String>("SELECT id FROM jobs WHERE batch = $1 LIMIT 1")
            .bind(batch);
        Ok(query.fetch_optional(tx.conn()).await?.is_some())
    }

    /// Deletes the jobs of a batch that no worker holds.
    pub async fn drop_idle_jobs(&self, tx: &mut Tx, batch: &str) -> Result<()> {
        let delete = self
            .sql("DELETE FROM jobs WHERE batch = $1 AND token IS NULL")
            .bind(batch);
        Ok(delete.execute(tx.conn()).await.map(drop)?)
    }
}

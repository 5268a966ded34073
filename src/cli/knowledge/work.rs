//! Runs an assistant's jobs in this process, and shows their progress.

use std::convert::Infallible;
use std::time::Duration;

use indicatif::ProgressBar;
use tokio::time::sleep;

use crate::error::Result;
use crate::jobs::Queue;
use crate::knowledge::crawl::Crawl;
use crate::knowledge::{Assistant, Found, Knowledge, Query};
use crate::reader::Engine;
use crate::worker;

const LOOK_EVERY: Duration = Duration::from_millis(150);

pub struct Work<'a> {
    engine: &'a Engine,
    knowledge: &'a Knowledge,
    assistant: &'a Assistant,
    progress: ProgressBar,
}

impl<'a> Work<'a> {
    pub fn new(engine: &'a Engine, knowledge: &'a Knowledge, assistant: &'a Assistant) -> Self {
        Self {
            engine,
            knowledge,
            assistant,
            progress: ProgressBar::new_spinner(),
        }
    }

    /// Returns when the crawl has ended or is paused for longer than `wait`, and its pages have
    /// been embedded.
    pub async fn crawl(&self, id: &str, wait: Duration) -> Result<Crawl> {
        if !self.progress.is_hidden() {
            // A download draws its own bar, so it comes first. If it fails, the crawl's result will
            // say so.
            self.knowledge.load_model().await.ok();
        }
        let watch = async {
            let crawl = async || self.knowledge.crawl(self.assistant, id).await;
            loop {
                let state = crawl().await?;
                let latest = self.engine.now().await? + wait;
                let is_paused = state.resumes_at.is_some_and(|time| time > latest);
                if !state.status.is_reading() || is_paused {
                    break;
                }
                self.show(state.headline()).await;
            }
            self.embedded(async || Ok(crawl().await?.headline()))
                .await?;
            crawl().await
        };
        tokio::select! {
            Err(error) = self.run(id) => Err(error),
            Err(error) = self.run(self.assistant.id()) => Err(error),
            crawl = watch => crawl,
        }
    }

    /// Embeds first what a failure or a change of model has left without vectors.
    pub async fn search(&self, query: &Query<'_>) -> Result<Found> {
        let customer = self.assistant.customer();
        let search = async || {
            self.knowledge
                .search(&customer, &self.assistant.name, query)
                .await
        };
        let found = search().await?;
        if found.unembedded == 0 {
            return Ok(found);
        }
        let message = async || {
            Ok(format!(
                "Embedding {} pages from their stored text.",
                found.unembedded
            ))
        };
        tokio::select! {
            Err(error) = self.run(self.assistant.id()) => return Err(error),
            done = self.embedded(message) => done?,
        }
        let mut found = search().await?;
        if let (Some(warning), Some(problem)) = (
            &mut found.warning,
            self.knowledge.embedding_problem(self.assistant).await?,
        ) {
            warning.push_str(&format!(" Embedding failed: {problem}."));
        }
        Ok(found)
    }

    async fn embedded(&self, message: impl AsyncFn() -> Result<String>) -> Result<()> {
        self.knowledge.retry_embedding(self.assistant).await?;
        while self.knowledge.is_embedding(self.assistant).await? {
            self.show(message().await?).await;
        }
        Ok(())
    }

    /// Runs a batch's jobs as they come, for ever.
    async fn run(&self, batch: &str) -> Result<Infallible> {
        let worker = worker::new(self.engine, self.knowledge);
        loop {
            worker.finish(Queue::Shared, batch).await?;
            sleep(LOOK_EVERY).await;
        }
    }

    async fn show(&self, message: String) {
        self.progress.set_message(message);
        sleep(LOOK_EVERY).await;
    }
}

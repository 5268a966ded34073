//! A crawl's progress and result: what was kept, what was skipped and why, and what can be changed.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::skip::Skip;
use super::storing::Fate;
use crate::error::Result;
use crate::knowledge::{Assistant, AssistantSummary, Knowledge};
use crate::profile::KNOWLEDGE;
use crate::store::knowledge::crawls::CrawlRow;
use crate::time::{Time, moment, show};

/// Addresses shown for each reason.
const EXAMPLES: i64 = 10;
const EXAMPLES_IN_TEXT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CrawlStatus)]
pub enum Status {
    Queued,
    Running,
    /// Every page has been read; some can be found by keywords only, so far.
    Embedding,
    Done,
    Failed,
    Cancelled,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Embedding => "embedding",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn is_reading(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    pub fn is_finished(self) -> bool {
        !self.is_reading() && self != Self::Embedding
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Crawl {
    pub id: String,
    pub url: String,
    pub products: bool,
    pub status: Status,
    /// Why it failed, or what it waits for.
    pub reason: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Time,
    /// Set while it waits for the site.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub resumes_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ended_at: Option<Time>,
    /// Pages added, updated and unchanged together.
    pub kept: i64,
    pub added: i64,
    pub updated: i64,
    pub unchanged: i64,
    /// Addresses that have been found and not read.
    pub waiting: i64,
    /// The commonest reason first.
    pub skipped: Vec<Skipped>,
    /// Pages that it kept and that have no vectors yet.
    pub unembedded: i64,
    /// Why they have none, if embedding has failed.
    pub embedding_problem: Option<String>,
    pub assistant: AssistantSummary,
}

/// The addresses that were left out for one reason.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = CrawlSkipped)]
pub struct Skipped {
    pub code: Skip,
    pub reason: &'static str,
    pub count: i64,
    /// What the site's owner or the customer can change.
    pub advice: Option<String>,
    /// The first ten.
    pub examples: Vec<Example>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = CrawlSkippedAddress)]
pub struct Example {
    pub url: String,
    pub reason: Option<String>,
}

impl Knowledge {
    pub(super) async fn report(&self, assistant: &Assistant, row: CrawlRow) -> Result<Crawl> {
        let counts = self.store.count_visits(&row).await?;
        let count = |code: &str| {
            counts
                .iter()
                .find(|(result, _)| result == code)
                .map_or(0, |(_, count)| *count)
        };
        let [added, updated, unchanged] =
            [Fate::Added, Fate::Updated, Fate::Unchanged].map(|fate| count(&fate.code()));
        let token = &self.engine.bot(&KNOWLEDGE).identity.name;
        let mut skipped = Vec::new();
        for (result, count) in &counts {
            let Some(code) = Skip::from_code(result) else {
                continue;
            };
            let visits = self
                .store
                .visits_with(&row, result, EXAMPLES)
                .await?
                .into_iter();
            let said = |reason: String| Some(reason).filter(|reason| !reason.is_empty());
            let examples = visits
                .map(|visit| Example {
                    url: visit.url,
                    reason: said(visit.reason),
                })
                .collect();
            skipped.push(Skipped {
                code,
                reason: code.reason(),
                count: *count,
                advice: code.advice(token),
                examples,
            });
        }
        let unembedded = self
            .store
            .count_unembedded(assistant, row.started_at, row.ended_at)
            .await?;
        let embedding_problem = self
            .embedding_problem(assistant)
            .await?
            .filter(|_| unembedded > 0);
        let stored = [
            Status::Queued,
            Status::Running,
            Status::Failed,
            Status::Cancelled,
        ];
        let is_embedding = unembedded > 0 && embedding_problem.is_none();
        let ended_well = if is_embedding {
            Status::Embedding
        } else {
            Status::Done
        };
        Ok(Crawl {
            status: stored
                .into_iter()
                .find(|status| status.as_str() == row.status)
                .unwrap_or(ended_well),
            id: row.id().into(),
            url: row.url,
            products: row.products == 1,
            reason: row.problem,
            started_at: moment(row.started_at),
            resumes_at: row.resumes_at.map(moment),
            ended_at: row.ended_at.map(moment),
            kept: added + updated + unchanged,
            added,
            updated,
            unchanged,
            waiting: count(""),
            skipped,
            unembedded,
            embedding_problem,
            assistant: self.summary(assistant).await?,
        })
    }
}

impl Crawl {
    /// Where it stands, in a sentence or two.
    pub fn headline(&self) -> String {
        let Self {
            kept,
            added,
            updated,
            unchanged,
            waiting,
            unembedded,
            ..
        } = self;
        let kept = format!("{kept} {} kept", if *kept == 1 { "page" } else { "pages" });
        let reason = self.reason.as_deref().unwrap_or_default();
        match (self.status, &self.resumes_at) {
            (Status::Queued, _) => "Waiting to start.".into(),
            (Status::Running, Some(time)) => {
                format!("Paused until {}, with {kept}. {reason}", show(time))
            }
            (Status::Running, None) => format!("Reading: {kept}, {waiting} more found."),
            (Status::Embedding, _) => format!("Read: {kept}, {unembedded} still to embed."),
            (Status::Done, _) => {
                format!("Done: {kept} ({added} new, {updated} changed, {unchanged} unchanged).")
            }
            (Status::Failed, _) => format!("Failed, with {kept}. {reason}"),
            (Status::Cancelled, _) => format!("Cancelled, with {kept}."),
        }
    }

    pub fn embedding_warning(&self) -> Option<String> {
        let problem = self.embedding_problem.as_ref()?;
        Some(format!(
            "Embedding failed: {problem}. No page is lost: keywords find them all, and the next \
             search embeds the remaining {} from stored text.",
            self.unembedded
        ))
    }
}

impl fmt::Display for Crawl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.url, self.headline())?;
        writeln!(f, "{}", self.assistant)?;
        if let Some(warning) = self.embedding_warning() {
            writeln!(f, "{warning}")?;
        }
        for Skipped {
            reason,
            count,
            advice,
            examples,
            ..
        } in &self.skipped
        {
            writeln!(f, "\nSkipped {count}: {reason}")?;
            for Example { url, reason } in examples.iter().take(EXAMPLES_IN_TEXT) {
                writeln!(
                    f,
                    "  {}",
                    format!("{url}  {}", reason.as_deref().unwrap_or_default()).trim_end()
                )?;
            }
            for line in advice.as_deref().unwrap_or_default().lines() {
                writeln!(f, "{}", format!("  {line}").trim_end())?;
            }
        }
        Ok(())
    }
}

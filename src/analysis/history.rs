//! A customer's analyses, past and under way. Another customer's is not found.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::keeping::{self, Record, not_found};
use super::material::{OWN_RANK, compute};
use super::{Overview, Status};
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::imports::folded;
use crate::outcome::{Cause, Outcome};
use crate::reader::Engine;
use crate::report::{self, Comparison, Report};
use crate::store::analyses::PageState;
use crate::time::Time;

const USUAL_LIMIT: u32 = 25;
const MAX_LIMIT: u32 = 200;

/// An analysis with its progress and report.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Analysis {
    #[serde(flatten)]
    pub overview: Overview,
    pub progress: Vec<Progress>,
    /// There once it is done. Before that it is provisional, and there only if all unread pages wait for their sites.
    pub report: Option<Report>,
}

/// How far one result has come.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = AnalysisProgress)]
pub struct Progress {
    pub rank: u32,
    pub url: String,
    /// Absent until the page is finished.
    pub outcome: Option<Outcome>,
    pub reason: Option<String>,
    /// When it is tried again, if its site has asked for a long pause.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub waiting_until: Option<Time>,
}

impl From<Record> for Progress {
    fn from(
        Record {
            rank,
            url,
            state,
            cause,
            ..
        }: Record,
    ) -> Self {
        let is_finished = matches!(state, PageState::Read | PageState::Unread);
        Self {
            rank,
            url,
            outcome: is_finished.then(|| cause.as_ref().map_or(Outcome::Read, Cause::outcome)),
            reason: cause.as_ref().map(Cause::to_string),
            waiting_until: cause
                .filter(|_| !is_finished)
                .and_then(|cause| cause.retry_at()),
        }
    }
}

/// Which analyses to list.
#[derive(Clone, Debug, Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// Only those of this keyword, in any letter case.
    pub keyword: Option<String>,
    /// The `next` of the previous page.
    pub cursor: Option<String>,
    /// 25 unless given.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
}

/// Analyses, newest first.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = AnalysisListing)]
pub struct Listing {
    pub analyses: Vec<Overview>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) async fn overview(engine: &Engine, customer: &CustomerId, id: &str) -> Result<Overview> {
    if !is_id(id) {
        return Err(not_found());
    }
    engine
        .store()
        .analysis(customer, id)
        .await?
        .ok_or_else(not_found)
}

/// The analysis whose id starts like this, or else the newest finished ones of this keyword, up to two.
pub async fn find(engine: &Engine, customer: &CustomerId, name: &str) -> Result<Vec<Overview>> {
    const SHORTEST_ID: usize = 6;
    let name = folded(name);
    if is_id(&name) && name.len() >= SHORTEST_ID {
        match engine.store().analyses_starting(customer, &name).await? {
            found if found.len() == 1 => return Ok(found),
            found if found.is_empty() => {}
            _ => {
                return Err(Error::Input(format!(
                    "several ids start with {name}; give more of it"
                )));
            }
        }
    }
    let filter = Filter {
        keyword: Some(name),
        cursor: None,
        limit: Some(MAX_LIMIT),
    };
    let analyses = list(engine, customer, &filter).await?.analyses.into_iter();
    Ok(analyses
        .filter(|analysis| analysis.status == Status::Done)
        .take(2)
        .collect())
}

pub async fn get(engine: &Engine, customer: &CustomerId, id: &str) -> Result<Analysis> {
    let overview = overview(engine, customer, id).await?;
    let records: Vec<Record> = engine.store().analysis_pages(id).await?;
    let progress = records
        .into_iter()
        .filter(|record| record.rank != OWN_RANK)
        .map(Progress::from)
        .collect();
    Ok(Analysis {
        overview,
        progress,
        report: keeping::report(engine, id).await?,
    })
}

pub async fn report(engine: &Engine, customer: &CustomerId, id: &str) -> Result<Report> {
    let overview = overview(engine, customer, id).await?;
    keeping::report(engine, id)
        .await?
        .ok_or_else(|| unfinished(&overview))
}

pub(super) fn unfinished(overview: &Overview) -> Error {
    Error::Input(match &overview.error {
        Some(why) => format!("the analysis has no report, since it failed: {why}"),
        None => "the analysis is not finished; try again when its status is done".into(),
    })
}

pub async fn list(engine: &Engine, customer: &CustomerId, filter: &Filter) -> Result<Listing> {
    let limit = filter.limit.unwrap_or(USUAL_LIMIT);
    if !(1..=MAX_LIMIT).contains(&limit) {
        return Err(Error::Input(format!(
            "the limit is {limit}; it must be from 1 to {MAX_LIMIT}"
        )));
    }
    let before = match filter.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
        None => Some((i64::MAX, "")),
        Some(cursor) => cursor
            .split_once('-')
            .filter(|(_, id)| is_id(id))
            .and_then(|(at, id)| Some((at.parse().ok()?, id))),
    };
    let before = before.ok_or_else(|| {
        Error::Input("the cursor is not one that a list gave as `next_cursor`".into())
    })?;
    let topic = filter
        .keyword
        .as_deref()
        .map(folded)
        .filter(|topic| !topic.is_empty());
    let mut analyses = engine
        .store()
        .analyses(customer, topic.as_deref(), before, limit + 1)
        .await?;
    let has_more = analyses.len() > limit as usize;
    analyses.truncate(limit as usize);
    let last = analyses.last().filter(|_| has_more);
    Ok(Listing {
        next: last.map(|last| format!("{}-{}", last.created_at.timestamp_millis(), last.id)),
        analyses,
    })
}

/// Deletes an analysis with all that it holds, and stops it if it is under way.
pub async fn delete(engine: &Engine, customer: &CustomerId, id: &str) -> Result<()> {
    overview(engine, customer, id).await?;
    engine.store().delete_analysis(id).await
}

/// What changed between two analyses. The later one's draft is scored against both.
pub async fn compare(
    engine: &Engine,
    customer: &CustomerId,
    before: &str,
    after: &str,
) -> Result<Comparison> {
    let (earlier, later) = (
        report(engine, customer, before).await?,
        report(engine, customer, after).await?,
    );
    let material = keeping::material(engine, after).await?;
    compute(move || Ok(report::compare(&earlier, &later, material.own()?.as_ref()))).await?
}

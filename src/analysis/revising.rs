//! Working with a finished analysis: other competitors, another draft. Nothing here makes a request.

use super::history::{self, overview, unfinished};
use super::keeping::{self, Keeper, not_found};
use super::material::compute;
use super::{Status, request};
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::reader::Engine;
use crate::report::{Choices, Draft, Report};
use crate::store::Tx;

/// Builds the report again from the stored pages under other choices, and keeps it in place of the old one.
pub async fn recompute(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    choices: Choices,
) -> Result<Report> {
    request::check_choices(&choices)?;
    let keeper = finished(engine, customer, id).await?;
    let (old, mut material) = (
        history::report(engine, customer, id).await?,
        keeping::material(engine, id).await?,
    );
    if material
        .pages
        .iter()
        .any(|result| result.page.cause == Some(keeping::text_deleted()))
    {
        return Err(Error::Input(
            "the pages' text has expired, so the report cannot be rebuilt; analyse the keyword again".into(),
        ));
    }
    if let Some(rank) = choices
        .include
        .iter()
        .chain(&choices.exclude)
        .find(|rank| **rank as usize > old.pages.len())
    {
        return Err(Error::Input(format!(
            "there is no rank {rank}; the analysis has {} results",
            old.pages.len()
        )));
    }
    material.setup.choices = choices;
    let mut report = material.report().await?;
    report.brief = old.brief;
    let mut tx = lock(&keeper).await?;
    keeper.report(&mut tx, &report).await?;
    tx.commit().await.map(|()| report)
}

/// The report with this draft scored in it. Nothing is stored.
pub async fn score(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    draft: &str,
) -> Result<Report> {
    let (mut report, text) = (
        history::report(engine, customer, id).await?,
        draft.to_owned(),
    );
    compute(move || {
        report.assess(&Draft::parse(&text)?);
        Ok(report)
    })
    .await?
}

/// Scores a draft, and keeps it as the analysis's own.
pub async fn save_draft(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    draft: &str,
) -> Result<Report> {
    let keeper = finished(engine, customer, id).await?;
    loop {
        let report = score(engine, customer, id, draft).await?;
        let mut tx = lock(&keeper).await?;
        // A recompute that came in between is not undone: the draft is scored again, against its report.
        let stored: Option<Report> = keeper.store.locked_numbers(&mut tx, id).await?;
        if stored.is_none_or(|stored| stored.choices == report.choices) {
            keeper.report(&mut tx, &report).await?;
            keeper.draft(&mut tx, draft).await?;
            return tx.commit().await.map(|()| report);
        }
    }
}

/// The draft as it was last given.
pub async fn draft(engine: &Engine, customer: &CustomerId, id: &str) -> Result<Option<String>> {
    overview(engine, customer, id).await?;
    keeping::draft(engine.store(), id).await
}

async fn finished<'a>(engine: &'a Engine, customer: &CustomerId, id: &str) -> Result<Keeper<'a>> {
    let overview = overview(engine, customer, id).await?;
    if overview.status != Status::Done {
        return Err(unfinished(&overview));
    }
    Ok(Keeper {
        store: engine.store(),
        id: overview.id,
        created_at: overview.created_at,
    })
}

async fn lock(keeper: &Keeper<'_>) -> Result<Tx> {
    let mut tx = keeper.store.begin().await?;
    keeper
        .store
        .lock_analysis(&mut tx, &keeper.id)
        .await?
        .ok_or_else(not_found)?;
    Ok(tx)
}

//! A finished analysis under other choices of competitors and terms. Nothing here makes a request.

use super::{history, load, request, save};
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::reader::Engine;
use crate::report::{Choices, Report};

/// Builds the report again from the stored pages, and keeps it in place of the old one.
pub async fn recompute(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    choices: Choices,
) -> Result<Report> {
    let report = rebuilt(engine, customer, id, choices).await?;
    let store = engine.store();
    let analysis = history::finished(store, customer, id).await?;
    let mut tx = history::lock(store, &analysis).await?;
    save::report(store, &mut tx, &analysis, &report).await?;
    tx.commit().await?;
    Ok(report)
}

/// The report as it would be under these choices. Nothing is stored.
pub async fn rebuilt(
    engine: &Engine,
    customer: &CustomerId,
    id: &str,
    choices: Choices,
) -> Result<Report> {
    request::check_choices(&choices)?;
    let analysis = history::finished(engine.store(), customer, id).await?;
    let old = history::report(engine, customer, id).await?;
    let mut inputs = load::inputs(engine, &analysis).await?;

    let deleted = Some(load::text_deleted());
    if inputs.pages.iter().any(|it| it.page.cause == deleted) {
        let advice = "analyse the keyword again";
        return Err(Error::Input(format!(
            "the pages' text has expired, so the report cannot be rebuilt; {advice}"
        )));
    }
    let results = old.pages.len();
    let mut ranks = choices.include.iter().chain(&choices.exclude);
    if let Some(rank) = ranks.find(|rank| **rank as usize > results) {
        return Err(Error::Input(format!(
            "there is no rank {rank}; the analysis has {results} results"
        )));
    }

    inputs.parameters.choices = choices;
    let mut report = inputs.report().await?;
    report.brief = old.brief;
    Ok(report)
}

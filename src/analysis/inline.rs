//! An analysis in the caller's own process, for a caller who waits for it.

use std::time::Duration;

use futures_util::StreamExt;

use super::keeping::Keeper;
use super::material::{Material, drop_withheld_titles};
use super::{Plan, Status, brief, request};
use crate::error::Result;
use crate::ids::CustomerId;
use crate::profile::ANALYSIS;
use crate::reader::{Engine, Page, ReadRequest};
use crate::report::Report;

/// What an analysis is doing.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Searching,
    /// This many pages are about to be read.
    Reading(usize),
    Page(&'a Page),
    Briefing,
}

pub struct Finished {
    /// Its name in the history, unless `serp.history` is off.
    pub id: Option<String>,
    pub report: Report,
}

/// Searches, reads and reports. A page whose site asks for a longer pause than `wait` is listed as deferred.
pub async fn run(
    engine: &Engine,
    customer: &CustomerId,
    plan: Plan,
    wait: Duration,
    tell: &(impl Fn(Event<'_>) + Sync),
) -> Result<Finished> {
    plan.check_source(engine)?;
    let (store, must_search) = (engine.store(), plan.ranking.is_none());
    let (now, wants_brief) = (store.now().await?, plan.wants_brief);
    let mut material = Material::planned(plan, now);
    if must_search {
        tell(Event::Searching);
        let ranking = request::search(engine, customer, &material.setup.query).await?;
        material.pages.extend(material.setup.adopt(ranking, now));
    }

    let mut unread: Vec<&mut Page> = material
        .pages
        .iter_mut()
        .map(|result| &mut result.page)
        .collect();
    unread.retain(|page| page.cause.is_none());
    tell(Event::Reading(unread.len()));
    let addresses = unread.iter().map(|page| page.url.clone()).collect();
    let mut reads = engine.read_all(
        addresses,
        ReadRequest::waiting(&ANALYSIS, customer.clone(), wait),
    );
    while let Some((at, page)) = reads.next().await {
        *unread[at] = page?;
        tell(Event::Page(unread[at]));
    }

    drop_withheld_titles(engine, &mut material.pages).await?;
    let mut report = material.report().await?;
    if let Some(model) = &engine.settings().model
        && wants_brief
    {
        tell(Event::Briefing);
        report.brief = Some(brief::write(model, &report, &material.pages).await);
    }
    if !engine.settings().serp.history {
        return Ok(Finished { id: None, report });
    }
    let mut tx = store.begin().await?;
    let keeper = Keeper::add(engine, &mut tx, customer, &material, now).await?;
    keeper.report(&mut tx, &report).await?;
    store
        .set_analysis_status(&mut tx, &keeper.id, Status::Done, None)
        .await?;
    tx.commit().await?;
    Ok(Finished {
        id: Some(keeper.id),
        report,
    })
}

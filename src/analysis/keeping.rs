//! An analysis on its way into the store and out of it. Words go in with their expiry, and come out under today's
//! rules and blocks.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::material::{Material, OWN_RANK, Setup, drop_withheld_titles};
use crate::consent::Stored;
use crate::error::{Error, Result};
use crate::ids::{CustomerId, new_id};
use crate::imports::folded;
use crate::outcome::{CacheUse, Cause};
use crate::profile::{ANALYSIS, RECORD_LIFE};
use crate::reader::{Engine, Page};
use crate::report::{PageRow, Ranked, Report};
use crate::site::{Host, parse_address};
use crate::store::analyses::{Kind, Label, NewAnalysis, PageState};
use crate::store::{Store, Tx};
use crate::time::{DAY, Time, moment};

/// What is on record of one page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub rank: u32,
    pub url: String,
    pub state: PageState,
    pub cause: Option<Cause>,
    final_url: Option<Url>,
    status: Option<u16>,
    cache: CacheUse,
    rendered: bool,
    partial: Option<String>,
}

impl Record {
    fn of(rank: u32, page: &Page, state: PageState) -> Self {
        let Page {
            url,
            final_url,
            cause,
            status,
            cache,
            rendered,
            partial,
            ..
        } = page.clone();
        Self {
            rank,
            url,
            state,
            cause,
            final_url,
            status,
            cache,
            rendered,
            partial,
        }
    }

    fn page(self) -> Page {
        let Self {
            url,
            final_url,
            cause,
            status,
            cache,
            rendered,
            partial,
            ..
        } = self;
        Page {
            url,
            final_url,
            cause,
            status,
            cache,
            rendered,
            partial,
            ..Page::default()
        }
    }
}

/// How a page stands, unless it is parked.
pub fn state_of(page: &Page) -> PageState {
    match (&page.cause, page.content()) {
        (Some(_), _) => PageState::Unread,
        (None, Some(_)) => PageState::Read,
        (None, None) => PageState::Pending,
    }
}

fn text_life() -> Duration {
    ANALYSIS
        .caching
        .map_or(Duration::ZERO, |caching| caching.text_life)
}

fn host_of(address: &str) -> Option<Host> {
    parse_address(address).ok().map(|url| Host::of(&url))
}

/// Writes to one analysis.
pub struct Keeper<'a> {
    pub store: &'a Store,
    pub id: String,
    pub created_at: Time,
}

impl<'a> Keeper<'a> {
    /// Adds an analysis with as much of its material as there is.
    pub async fn add(
        engine: &'a Engine,
        tx: &mut Tx,
        customer: &CustomerId,
        material: &Material,
        now: Time,
    ) -> Result<Self> {
        let keeper = Self {
            store: engine.store(),
            id: new_id(),
            created_at: now,
        };
        // Without a history, an analysis stays only long enough to be finished and collected.
        let life = if engine.settings().serp.history {
            RECORD_LIFE
        } else {
            ANALYSIS.longest_wait + DAY
        };
        let keyword = &material.setup.query.keyword;
        let topic = &folded(keyword);
        let new = NewAnalysis {
            id: &keeper.id,
            customer,
            keyword,
            topic,
            created_at: now,
            expires_at: now + life,
        };
        keeper.store.add_analysis(tx, &new, &material.setup).await?;
        keeper.results(tx, &material.pages).await?;
        if let Some(draft) = &material.draft {
            keeper.draft(tx, draft).await?;
        }
        Ok(keeper)
    }

    fn label<'b>(&'b self, rank: u32, host: Option<&'b Host>, expires_at: Time) -> Label<'b> {
        Label {
            analysis: &self.id,
            rank,
            host,
            expires_at,
        }
    }

    pub async fn results(&self, tx: &mut Tx, results: &[Ranked]) -> Result<()> {
        for Ranked { rank, title, page } in results {
            self.page(tx, *rank, page, state_of(page)).await?;
            if let Some(title) = title {
                let host = host_of(page.url());
                let label = self.label(*rank, host.as_ref(), self.created_at + text_life());
                self.store.put_words(tx, Kind::Title, label, title).await?;
            }
        }
        self.store.tally_analysis(tx, &self.id).await.map(drop)
    }

    pub async fn page(&self, tx: &mut Tx, rank: u32, page: &Page, state: PageState) -> Result<()> {
        self.store
            .put_analysis_page(tx, &self.id, rank, state, &Record::of(rank, page, state))
            .await?;
        if let (PageState::Read, Some(sealed), Some(expires_at)) =
            (state, page.content(), page.expires_at)
        {
            let host = host_of(page.final_url());
            self.store
                .put_page_text(
                    tx,
                    self.label(rank, host.as_ref(), expires_at),
                    sealed.store(),
                )
                .await?;
        }
        Ok(())
    }

    /// The draft is the customer's own work, so it stays for as long as its analysis.
    pub async fn draft(&self, tx: &mut Tx, text: &str) -> Result<()> {
        self.store
            .put_words(
                tx,
                Kind::Draft,
                self.label(OWN_RANK, None, self.created_at + RECORD_LIFE),
                &text,
            )
            .await
    }

    /// Keeps the numbers, and the whole report until the earliest of its sources expires. If a source has gone while
    /// the report was being built, its quotations are not kept at all.
    pub async fn report(&self, tx: &mut Tx, report: &Report) -> Result<()> {
        let Self { store, id, .. } = self;
        store
            .set_analysis_numbers(tx, id, &report.without_quotations(), report.score)
            .await?;
        let texts: HashMap<_, _> = store.held_texts(tx, None, id).await?.into_iter().collect();
        let titles: HashMap<_, _> = store
            .held_texts(tx, Some(Kind::Title), id)
            .await?
            .into_iter()
            .collect();
        let source = |row: &PageRow| {
            if row.words.is_some() { &texts } else { &titles }
                .get(&row.rank)
                .copied()
        };
        let expiries: Option<Vec<i64>> = report
            .pages
            .iter()
            .filter(|row| is_quoted(row))
            .map(source)
            .collect();
        let Some(expiries) = expiries.filter(|_| !report.quotations_expired) else {
            return store.drop_words(tx, Kind::Report, id).await;
        };
        let expires_at = expiries
            .into_iter()
            .map(moment)
            .fold(self.created_at + text_life(), Time::min);
        store
            .put_words(tx, Kind::Report, self.label(0, None, expires_at), report)
            .await
    }
}

fn is_quoted(row: &PageRow) -> bool {
    !row.withheld && (row.words.is_some() || row.title.is_some())
}

/// Why a page that was once read cannot be used any more.
pub fn text_deleted() -> Cause {
    Cause::Unreadable {
        problem: "its text has been deleted".into(),
    }
}

pub fn not_found() -> Error {
    Error::NotFound("there is no such analysis".into())
}

pub async fn setup(store: &Store, id: &str) -> Result<Setup> {
    store.analysis_setup(id).await?.ok_or_else(not_found)
}

pub async fn draft(store: &Store, id: &str) -> Result<Option<String>> {
    Ok(store
        .words(Kind::Draft, id)
        .await?
        .pop()
        .map(|(_, text)| text))
}

pub async fn material(engine: &Engine, id: &str) -> Result<Material> {
    let store = engine.store();
    Ok(Material {
        setup: setup(store, id).await?,
        pages: pages(engine, id).await?,
        draft: draft(store, id).await?,
    })
}

/// The report, without the words of sites that have since reserved their text, barred the bot or been blocked.
pub async fn report(engine: &Engine, id: &str) -> Result<Option<Report>> {
    let Some((_, mut report)) = engine
        .store()
        .words::<Report>(Kind::Report, id)
        .await?
        .pop()
    else {
        return engine.store().analysis_numbers(id).await;
    };
    let today = pages(engine, id).await?;
    let is_closed = |row: &&PageRow| match today.iter().find(|result| result.rank == row.rank) {
        Some(Ranked { page, .. }) if row.words.is_some() => {
            !page.content().is_some_and(|sealed| sealed.may().model)
        }
        Some(Ranked { title, .. }) => title.is_none(),
        None => true,
    };
    let closed: Vec<u32> = report
        .pages
        .iter()
        .filter(|row| is_quoted(row))
        .filter(is_closed)
        .map(|row| row.rank)
        .collect();
    if !closed.is_empty() {
        report.withhold(&closed);
    }
    Ok(Some(report))
}

async fn pages(engine: &Engine, id: &str) -> Result<Vec<Ranked>> {
    let store = engine.store();
    let mut titles: HashMap<u32, String> =
        store.words(Kind::Title, id).await?.into_iter().collect();
    let mut texts: HashMap<u32, Stored> = store.page_texts(id).await?.into_iter().collect();
    let mut pages = Vec::new();
    for record in store.analysis_pages::<Record>(id).await? {
        let (rank, was_read, mut page) =
            (record.rank, record.state == PageState::Read, record.page());
        if let Some(domain) = blocking(store, &page).await? {
            page.cause = Some(Cause::Blocked { domain });
        } else if was_read {
            reopen(engine, &mut page, texts.remove(&rank)).await?;
        }
        pages.push(Ranked {
            rank,
            title: titles.remove(&rank),
            page,
        });
    }
    drop_withheld_titles(engine, &mut pages).await?;
    Ok(pages)
}

async fn blocking(store: &Store, page: &Page) -> Result<Option<String>> {
    let mut hosts = Vec::from_iter(
        [page.url(), page.final_url()]
            .into_iter()
            .filter_map(host_of),
    );
    hosts.dedup();
    for host in hosts {
        if let Some(domain) = store.block_covering(&host).await? {
            return Ok(Some(domain));
        }
    }
    Ok(None)
}

async fn reopen(engine: &Engine, page: &mut Page, text: Option<Stored>) -> Result<()> {
    let (Some(text), Some(url)) = (text, &page.final_url) else {
        page.cause = Some(text_deleted());
        return Ok(());
    };
    page.content = engine.reopen(&text, url, &ANALYSIS).await?;
    page.cause = page.content.is_none().then(|| Cause::RobotsRule {
        rule: "a rule added since it was read".into(),
    });
    Ok(())
}

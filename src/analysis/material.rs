//! What a report is built from, whether it has just been read or comes from the store.

use serde::{Deserialize, Serialize};

use super::{Own, Plan};
use crate::error::{Error, Result};
use crate::imports::{Hit, Ranking};
use crate::outcome::Cause;
use crate::profile::ANALYSIS;
use crate::providers::search::Query;
use crate::reader::{Engine, Page};
use crate::report::{self, Choices, Draft, Feature, Input, Ranked, Report, Search};
use crate::text::{one_line, shorten};
use crate::time::Time;

/// The rank under which the customer's own published page is read and kept.
pub const OWN_RANK: u32 = 0;

/// Parts of the names that providers and exports give the boxes of a result page.
const FEATURES: [(&str, Feature); 13] = [
    ("featured_snippet", Feature::FeaturedSnippet),
    ("ai_overview", Feature::AiOverview),
    ("people_also_ask", Feature::PeopleAlsoAsk),
    ("knowledge", Feature::KnowledgePanel),
    ("local", Feature::LocalPack),
    ("shopping", Feature::Shopping),
    ("paid", Feature::Ads),
    ("ads", Feature::Ads),
    ("video", Feature::Videos),
    ("image", Feature::Images),
    ("top_stories", Feature::News),
    ("discussion", Feature::Discussions),
    ("sitelink", Feature::Sitelinks),
];

/// All of an analysis that is not one page's. It holds no page's words, and is kept with the numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub query: Query,
    pub choices: Choices,
    /// Without its hits.
    pub ranking: Ranking,
    pub ranked_at: Option<Time>,
}

impl Setup {
    /// Takes a ranking in, and gives its results, none of them read yet.
    pub fn adopt(&mut self, mut ranking: Ranking, now: Time) -> Vec<Ranked> {
        let hits = std::mem::take(&mut ranking.hits);
        (self.ranking, self.ranked_at) = (ranking, Some(now));
        (1..)
            .zip(hits)
            .map(|(rank, hit)| unread(rank, hit))
            .collect()
    }

    fn search(&self) -> Search {
        let Self { query, ranking, .. } = self;
        Search {
            source: ranking.source.clone(),
            engine: ranking.engine.clone(),
            country: query.country.clone().or_else(|| ranking.country.clone()),
            language: query.language.clone(),
            device: ranking
                .engine
                .as_ref()
                .map(|_| query.device.as_str().into()),
            time: self.ranked_at,
        }
    }

    fn features(&self) -> Vec<Feature> {
        let is_shown = |part: &str| self.ranking.features.iter().any(|name| name.contains(part));
        let asked = self
            .ranking
            .questions
            .iter()
            .flatten()
            .next()
            .map(|_| Feature::PeopleAlsoAsk);
        let shown = FEATURES
            .iter()
            .filter(|(part, _)| is_shown(part))
            .map(|(_, feature)| *feature);
        shown
            .chain(asked)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}

fn unread(rank: u32, hit: Hit) -> Ranked {
    let problem = "the provider gave an encrypted redirect in its place".into();
    let cause = hit.unresolved.then_some(Cause::BadAddress { problem });
    let title = hit
        .title
        .map(|title| shorten(&one_line(&title), 300).into_owned());
    Ranked {
        rank,
        title,
        page: Page {
            url: hit.url,
            cause,
            ..Page::default()
        },
    }
}

#[derive(Clone)]
pub struct Material {
    pub setup: Setup,
    /// In rank order, from [`OWN_RANK`] if there is a published page to score.
    pub pages: Vec<Ranked>,
    pub draft: Option<String>,
}

impl Material {
    /// A plan's material before anything is read. It has no results yet if the provider is to be asked.
    pub fn planned(plan: Plan, now: Time) -> Self {
        let setup = Setup {
            query: plan.query,
            choices: plan.choices,
            ..Setup::default()
        };
        let mut material = Self {
            setup,
            pages: Vec::new(),
            draft: None,
        };
        match plan.own {
            Some(Own::Address(url)) => material.pages.push(unread(OWN_RANK, Hit::at(url))),
            Some(Own::Draft(text)) => material.draft = Some(text),
            None => {}
        }
        if let Some(ranking) = plan.ranking {
            material.pages.extend(material.setup.adopt(ranking, now));
        }
        material
    }

    pub fn own(&self) -> Result<Option<Draft>> {
        let published = self.pages.iter().find(|result| result.rank == OWN_RANK);
        let published = published.map(|own| Draft::Published(Box::new(own.page.clone())));
        Ok(self
            .draft
            .as_deref()
            .map(Draft::parse)
            .transpose()?
            .or(published))
    }

    pub async fn report(&self) -> Result<Report> {
        let material = self.clone();
        compute(move || material.build()).await?
    }

    fn build(self) -> Result<Report> {
        let draft = self.own()?;
        let Self {
            setup, mut pages, ..
        } = self;
        let mut choices = setup.choices.clone();
        // A draft that replaces a published page is still written for that page's site.
        if let Some(own) = pages
            .iter()
            .find(|result| result.rank == OWN_RANK && result.page.cause.is_none())
        {
            choices
                .own_site
                .get_or_insert_with(|| own.page.final_url().into());
        }
        pages.retain(|result| result.rank != OWN_RANK);
        let (search, features) = (setup.search(), setup.features());
        let Ranking {
            questions: also_asked,
            related_searches,
            notes,
            ..
        } = setup.ranking;
        let keyword = setup.query.keyword;
        let input = Input {
            keyword,
            search,
            results: pages,
            also_asked,
            related_searches,
            features,
            draft,
            choices,
        };
        let mut report = report::build(&input);
        report.warnings.splice(..0, notes);
        Ok(report)
    }
}

/// A result's title is its page's own words. It goes if the page was not read and its site is known to withhold it.
pub async fn drop_withheld_titles(engine: &Engine, results: &mut [Ranked]) -> Result<()> {
    for Ranked { title, page, .. } in results.iter_mut().filter(|result| result.title.is_some()) {
        let Some(cause) = &page.cause else { continue };
        if matches!(cause, Cause::Blocked { .. })
            || engine
                .is_known_withheld(&ANALYSIS, page.url(), page.final_url())
                .await?
        {
            *title = None;
        }
    }
    Ok(())
}

/// Work that would hold up the threads that serve requests.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Error::internal("the report could not be built"))
}

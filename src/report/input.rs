//! What a report is made from.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::consent::Page;
use crate::extract::Document;
use crate::time::Time;

/// Everything that a report depends on: equal input gives an equal report.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub keyword: String,
    pub search: Search,
    /// In rank order, each with a rank of its own.
    pub results: Vec<Ranked>,
    /// "People also ask". `None` if the source of the ranking has no such thing.
    pub also_asked: Option<Vec<String>>,
    pub related_searches: Option<Vec<String>>,
    pub features: Vec<Feature>,
    pub draft: Option<Draft>,
    pub choices: Choices,
}

/// Where and when the ranking was taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Search {
    /// A provider's name, or words such as "your list".
    pub source: String,
    pub engine: Option<String>,
    pub country: Option<String>,
    /// The language asked for. Without one, the report takes that of most pages.
    pub language: Option<String>,
    pub device: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub time: Option<Time>,
}

/// One result of the search, and what came of reading it.
#[derive(Clone, Debug, Default)]
pub struct Ranked {
    /// From 1.
    pub rank: u32,
    /// The title on the results page.
    pub title: Option<String>,
    pub page: Page,
}

/// A box on the results page, beside the ordinary results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    FeaturedSnippet,
    AiOverview,
    PeopleAlsoAsk,
    KnowledgePanel,
    LocalPack,
    Shopping,
    Ads,
    Videos,
    Images,
    News,
    Discussions,
    Sitelinks,
}

/// The user's own writing.
#[derive(Clone, Debug)]
pub enum Draft {
    /// From a file or the editor; see [`Draft::parse`].
    Written(Box<Document>),
    /// A published page. Its site is left out of the comparison set.
    Published(Box<Page>),
}

/// What the user has changed about a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Choices {
    /// Ranks to compare with, whatever would leave them out.
    pub include: Vec<u32>,
    /// Ranks to leave out.
    pub exclude: Vec<u32>,
    /// Compare only with the pages of this intent.
    pub intent: Option<super::Intent>,
    /// The user's domain or an address on it. Its pages are left out.
    pub own_site: Option<String>,
    /// Terms to leave out, in any inflection.
    pub hide: Vec<String>,
    /// How many terms to list: 50 unless given, at most 200.
    pub terms: Option<usize>,
}

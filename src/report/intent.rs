//! What searchers want, by a vote of the pages that rank and the boxes around them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Feature, PageRow, PageType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    Informational,
    Commercial,
    Transactional,
    Navigational,
    Local,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct IntentVote {
    /// No intent has 60% of the vote.
    pub mixed: bool,
    /// Largest first.
    pub shares: Vec<IntentShare>,
    /// Largest first.
    pub formats: Vec<FormatShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct IntentShare {
    pub intent: Intent,
    pub percent: u32,
    pub ranks: Vec<u32>,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FormatShare {
    pub page_type: PageType,
    pub percent: u32,
    pub ranks: Vec<u32>,
}

/// The leader's share, in percent, below which the intent is mixed.
const CLEAR_LEAD: u32 = 60;
/// A box on the results page votes like the result at this rank.
const FEATURE_RANK: u32 = 3;

impl Intent {
    pub fn label(self) -> &'static str {
        match self {
            Self::Informational => "informational",
            Self::Commercial => "commercial",
            Self::Transactional => "transactional",
            Self::Navigational => "navigational",
            Self::Local => "local",
        }
    }
}

impl Feature {
    pub fn label(self) -> &'static str {
        match self {
            Self::FeaturedSnippet => "featured snippet",
            Self::AiOverview => "AI overview",
            Self::PeopleAlsoAsk => "people also ask",
            Self::KnowledgePanel => "knowledge panel",
            Self::LocalPack => "local pack",
            Self::Shopping => "shopping",
            Self::Ads => "ads",
            Self::Videos => "videos",
            Self::Images => "images",
            Self::News => "news",
            Self::Discussions => "discussions",
            Self::Sitelinks => "sitelinks",
        }
    }

    /// `None` for a box that searches of every intent have.
    fn intent(self) -> Option<Intent> {
        match self {
            Self::FeaturedSnippet | Self::AiOverview | Self::KnowledgePanel | Self::News => {
                Some(Intent::Informational)
            }
            Self::LocalPack => Some(Intent::Local),
            Self::Shopping => Some(Intent::Transactional),
            Self::Ads => Some(Intent::Commercial),
            Self::Sitelinks => Some(Intent::Navigational),
            Self::PeopleAlsoAsk | Self::Videos | Self::Images | Self::Discussions => None,
        }
    }
}

impl IntentVote {
    /// Every result that shows its kind votes, read or not.
    pub(super) fn of(pages: &[PageRow], features: &[Feature]) -> Self {
        let pages: &[&PageRow] = &pages
            .iter()
            .filter(|page| page.shows_its_kind())
            .collect::<Vec<_>>();
        let mut features = features.to_vec();
        features.sort();
        features.dedup();
        let boxes = features
            .iter()
            .filter_map(|feature| Some((feature.intent()?, FEATURE_RANK)));
        let shares: Vec<_> = tally(
            pages
                .iter()
                .map(|page| (page.intent, page.rank))
                .chain(boxes),
        )
        .map(|(intent, percent)| IntentShare {
            intent,
            percent,
            ranks: ranks(pages, |page| page.intent == intent),
            features: features
                .iter()
                .copied()
                .filter(|feature| feature.intent() == Some(intent))
                .collect(),
        })
        .collect();
        let formats = tally(pages.iter().map(|page| (page.page_type, page.rank)))
            .map(|(page_type, percent)| FormatShare {
                page_type,
                percent,
                ranks: ranks(pages, |page| page.page_type == page_type),
            })
            .collect();
        Self {
            mixed: shares
                .first()
                .is_some_and(|leader| leader.percent < CLEAR_LEAD),
            shares,
            formats,
        }
    }
}

impl PageRow {
    /// "Guide" is what is left when no rule fits, which says nothing of a page known only by its address.
    pub(super) fn shows_its_kind(&self) -> bool {
        self.words.is_some() || self.title.is_some() || self.page_type != PageType::Guide
    }
}

fn ranks(pages: &[&PageRow], wanted: impl Fn(&PageRow) -> bool) -> Vec<u32> {
    pages
        .iter()
        .filter(|page| wanted(page))
        .map(|page| page.rank)
        .collect()
}

/// Each choice with its share of the vote, largest first. A vote weighs `1 / log2(rank + 1)`.
fn tally<T: Ord>(votes: impl Iterator<Item = (T, u32)>) -> impl Iterator<Item = (T, u32)> {
    let mut weights = BTreeMap::new();
    for (choice, rank) in votes {
        *weights.entry(choice).or_insert(0.0) += 1.0 / (f64::from(rank.max(1)) + 1.0).log2();
    }
    let total: f64 = weights.values().sum();
    let mut weights: Vec<(T, f64)> = weights.into_iter().collect();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    weights
        .into_iter()
        .map(move |(choice, weight)| (choice, (100.0 * weight / total).round() as u32))
}

//! What searchers want, by a vote of the pages that rank and the boxes around them.

use std::collections::BTreeMap;

use crate::report::model::{Feature, FormatShare, IntentShare, IntentVote, PageRow};

/// The leader's share, in percent, below which the intent is mixed.
const CLEAR_LEAD: u32 = 60;
/// A box on the results page votes like the result at this rank.
const FEATURE_RANK: u32 = 3;

impl IntentVote {
    /// Every result that shows its kind votes, read or not, unless it is off the topic.
    pub(in crate::report) fn of(pages: &[PageRow], features: &[Feature]) -> Self {
        let pages: &[&PageRow] = &pages
            .iter()
            .filter(|page| page.shows_its_kind() && !page.off_topic)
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

//! Grouping the headings, and choosing the groups that are sections.

use super::heading::{Heading, Kind};
use super::network::Network;
use super::pairs::Pair;
use super::span::Span;
use crate::report::headlines::{Link, linked};

/// The mean chance of their pairs at which two groups join.
const JOIN: f32 = 0.16;
/// What a section's sites must add up to, each by the chance that its heading belongs.
const LEAST_SUPPORT: f32 = 0.55;
/// What a paragraph's bold opening adds, beside a real heading.
const BOLD_LEAD_SUPPORT: f32 = 0.6;
/// The share of its chance that a pair keeps for each bold opening in it. The network has learned
/// from real headings, and bold words are more often a passing remark.
const BOLD_LEAD_CHANCE: f32 = 0.7;
pub const MOST_SECTIONS: usize = 20;

pub struct Grouping {
    /// Places of headings. Each that could be a section is in one group.
    pub groups: Vec<Vec<usize>>,
    /// For each heading, the others that it was compared with, and the chance that they are one.
    chances: Vec<Vec<(usize, f32)>>,
}

impl Grouping {
    pub fn new(headings: &[Heading], pairs: &[Pair], network: &Network) -> Self {
        let spans: Vec<_> = headings.iter().map(|own| Span::of(&own.line)).collect();
        let link = |pair: &Pair| {
            let mut chance = network.chance(&pair.features);
            if let [Some(ours), Some(theirs)] = pair.headings.map(|at| spans[at]) {
                chance = ours.chance(theirs, chance);
            }

            let trust = pair.headings.map(|at| {
                if headings[at].is_bold_lead() {
                    BOLD_LEAD_CHANCE
                } else {
                    1.0
                }
            });
            Link {
                lines: pair.headings,
                strength: chance * trust[0] * trust[1],
            }
        };
        let links: Vec<Link> = pairs.iter().map(link).collect();
        let pages: Vec<usize> = headings.iter().map(|own| own.rank() as usize).collect();
        let mut groups = linked(&pages, &links, JOIN);
        groups.retain(|group| headings[group[0]].kind == Kind::Section);
        let mut chances = vec![Vec::new(); headings.len()];
        for Link {
            lines: [a, b],
            strength,
        } in links
        {
            chances[a].push((b, strength));
            chances[b].push((a, strength));
        }
        Self { groups, chances }
    }

    /// The best chance that a heading is one with any other that is `wanted`.
    pub fn best_chance(&self, heading: usize, wanted: impl Fn(usize) -> bool) -> f32 {
        let others = self.chances[heading]
            .iter()
            .filter(|(other, _)| wanted(*other));
        others.map(|(_, chance)| *chance).fold(0.0, f32::max)
    }

    /// The groups that make sections, the best supported first, without one page's headings.
    pub fn best(&self, headings: &[Heading], without: Option<u32>) -> Vec<Vec<usize>> {
        let mut supported = Vec::new();
        for group in self.groups.iter().filter(|group| group.len() > 1) {
            let mut group = group.clone();
            group.retain(|&at| Some(headings[at].rank()) != without);
            let support = self.support(&group, headings);
            if support >= LEAST_SUPPORT {
                supported.push((support, group));
            }
        }
        supported.sort_by(|a, b| b.0.total_cmp(&a.0));
        supported.truncate(MOST_SECTIONS);
        supported.into_iter().map(|(_, group)| group).collect()
    }

    /// The number of sites that have the section, each counted by how surely it does.
    fn support(&self, group: &[usize], headings: &[Heading]) -> f32 {
        let site = |at: usize| &headings[at].passage.source.site;
        let support = |&at: &usize| {
            let is_partner = |other| group.binary_search(&other).is_ok() && site(other) != site(at);
            let worth = if headings[at].is_bold_lead() {
                BOLD_LEAD_SUPPORT
            } else {
                1.0
            };
            worth * self.best_chance(at, is_partner)
        };
        let pages = group.chunk_by(|&a, &b| site(a) == site(b));
        pages
            .map(|page| page.iter().map(support).fold(0.0, f32::max))
            .sum()
    }
}

//! Grouping headings, or questions, that say the same in other words.

use super::headline::{Headline, Key, is_question};
use crate::report::corpus::count_sites;
use crate::report::quote::Quote;

/// What a wording loses in plainness for being in capitals, and again for being a question.
const FLAW: f32 = 0.2;
/// This many characters cost a wording one point of plainness.
const WORDY: f32 = 150.0;
/// A word is dropped from a group's name if the weightiest outweighs it this many times.
const OUTWEIGHED: f32 = 3.0;
/// Words that a draft is asked to have for one group.
const MOST_WORDS: usize = 3;
/// The likest lines that are kept for each, so that a thousand equal headings cost no more than a
/// few.
const MOST_NEIGHBOURS: usize = 60;

/// Lines with their likenesses, worked out once so that groups can be formed with any page left
/// out.
pub struct Clusters<'a> {
    pub lines: Vec<Headline<'a>>,
    /// For each line, those like it, the likest first.
    neighbours: Vec<Vec<(usize, f32)>>,
}

impl<'a> Clusters<'a> {
    pub fn new(lines: Vec<Headline<'a>>, alike: f32) -> Self {
        let near = |(at, line): (usize, &Headline)| {
            let others = lines.iter().enumerate().filter(|(other, _)| *other != at);
            let mut near: Vec<_> = others
                .filter_map(|(at, other)| Some((at, line.likeness(other, alike)?)))
                .collect();
            near.sort_by(|a, b| b.1.total_cmp(&a.1));
            near.into_iter().take(MOST_NEIGHBOURS).collect()
        };
        Self {
            neighbours: lines.iter().enumerate().map(near).collect(),
            lines,
        }
    }

    /// Every line in one group, its centre first. A group is a centre and the lines like it, so
    /// that a chain of small likenesses cannot join unrelated lines.
    pub fn groups(&self, without: Option<u32>) -> Vec<Vec<usize>> {
        let mut free: Vec<bool> = self
            .lines
            .iter()
            .map(|line| without.is_none() || line.rank() != without)
            .collect();
        let mut centres: Vec<(usize, f32)> = (0..self.lines.len())
            .map(|at| (at, self.pull(at, &free)))
            .collect();
        centres.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut groups = Vec::new();
        for (centre, _) in centres {
            if free[centre] {
                let near = self.neighbours[centre]
                    .iter()
                    .map(|(other, _)| *other)
                    .filter(|&other| free[other]);
                let group: Vec<usize> = [centre].into_iter().chain(near).collect();
                for &at in &group {
                    free[at] = false;
                }
                groups.push(group);
            }
        }
        groups
    }

    /// Joins each group to an earlier one whose shared words are mostly the same.
    pub fn joined(&self, groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let mut joined: Vec<(Vec<&Key>, Vec<usize>)> = Vec::new();
        for group in groups {
            let keys = self.shared_keys(&group);
            match joined
                .iter_mut()
                .find(|(other, _)| is_most_of(&keys, other) || is_most_of(other, &keys))
            {
                Some((_, earlier)) => earlier.extend(group),
                None => joined.push((keys, group)),
            }
        }
        joined.into_iter().map(|(_, group)| group).collect()
    }

    /// The sum, over the other pages, of the likeness of each one's likest line.
    fn pull(&self, at: usize, free: &[bool]) -> f32 {
        let mut pages = vec![self.lines[at].rank()];
        let mut pull = 0.0;
        for &(other, likeness) in &self.neighbours[at] {
            if free[other] && !pages.contains(&self.lines[other].rank()) {
                pages.push(self.lines[other].rank());
                pull += likeness;
            }
        }
        pull
    }

    pub fn sites(&self, group: &[usize]) -> usize {
        count_sites(group.iter().filter_map(|&at| self.lines[at].source))
    }

    /// The words of the centre that half the group's sites, and at least two, have.
    pub fn shared_keys(&self, group: &[usize]) -> Vec<&Key> {
        let needed = self.sites(group).div_ceil(2).max(2);
        let lines = || group.iter().map(|&at| &self.lines[at]);
        let sites_with = |key: &Key| {
            count_sites(
                lines()
                    .filter(|line| line.key(key.stem).is_some())
                    .filter_map(|line| line.source),
            )
        };
        self.lines[group[0]]
            .keys
            .iter()
            .filter(|key| sites_with(key) >= needed)
            .collect()
    }

    /// One line of each page, the plainest first: that which says what the group shares, and least
    /// besides.
    pub fn quotes(&self, group: &[usize]) -> Vec<Quote> {
        let shared = self.shared_keys(group);
        let plainness = |line: &Headline| {
            let flaws = [
                !line.text.contains(char::is_lowercase),
                is_question(line.text),
            ];
            let found = shared
                .iter()
                .filter(|key| line.key(key.stem).is_some())
                .count();
            line.share_in(&shared) + found as f32 / shared.len().max(1) as f32
                - FLAW * flaws.iter().filter(|flaw| **flaw).count() as f32
                - line.text.chars().count() as f32 / WORDY
        };
        let mut lines: Vec<&Headline> = group.iter().map(|&at| &self.lines[at]).collect();
        lines.sort_by(|a, b| plainness(b).total_cmp(&plainness(a)));
        let mut quotes: Vec<Quote> = Vec::new();
        for line in lines {
            let source = line
                .source
                .filter(|source| quotes.iter().all(|quote| quote.rank != source.rank));
            quotes.extend(source.and_then(|source| source.quote(line.text)));
        }
        quotes
    }
}

/// Whether `part` has no word that `whole` lacks, and half its weight.
fn is_most_of(part: &[&Key], whole: &[&Key]) -> bool {
    let (shared, rest): (Vec<&Key>, Vec<&Key>) = whole
        .iter()
        .partition(|key| part.iter().any(|own| own.stem == key.stem));
    let weight = |keys: &[&Key]| keys.iter().map(|key| key.weight).sum::<f32>();
    shared.len() == part.len() && weight(&shared) >= weight(&rest)
}

/// The few that say most, in their own order.
pub fn weightiest(keys: Vec<&Key>) -> Vec<String> {
    let mut keys: Vec<_> = keys.into_iter().enumerate().collect();
    keys.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    let least = keys.first().map_or(0.0, |(_, key)| key.weight / OUTWEIGHED);
    keys.retain(|(_, key)| key.weight >= least);
    keys.truncate(MOST_WORDS);
    keys.sort_by_key(|(at, _)| *at);
    keys.into_iter()
        .map(|(_, key)| key.spelling.clone())
        .collect()
}

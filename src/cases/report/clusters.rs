//! Grouping headings, or questions, that say the same in other words.

use std::cmp::Reverse;

use super::source::{Source, count_sites};
use crate::formats::language::{Lexicon, Role, Stems};

/// The weighted share of words that two lines must have in common.
const ALIKE: f32 = 0.5;
/// The same, where all the words of one are in the other.
const ALIKE_IF_CONTAINED: f32 = 0.25;
/// Words that a draft is asked to have for one group.
const MOST_WORDS: usize = 5;

/// One telling word of a line.
#[derive(Clone)]
pub struct Key {
    pub stem: u64,
    pub spelling: String,
    /// Rare words say more.
    weight: f32,
}

/// A heading or a question.
pub struct Line<'a> {
    pub text: &'a str,
    /// `None` for a question of the search engine's.
    pub source: Option<&'a Source>,
    pub keys: Vec<Key>,
    /// One bit for each key, to dismiss most pairs of lines at once.
    bits: u64,
}

impl<'a> Line<'a> {
    /// `None` for page furniture, and for a line with nothing to it.
    pub fn new(text: &'a str, source: Option<&'a Source>, keyword: &Stems, lexicon: &mut Lexicon) -> Option<Self> {
        let text = without_numbering(text);
        let stems = Stems::plain(&text[..text.floor_char_boundary(300)], lexicon);
        if stems.content().all(|word| word.entry.furniture) {
            return None;
        }
        let in_keyword = |stem: u64| keyword.words.iter().any(|word| word.entry.stem == stem);
        let mut words: Vec<_> = stems.content().filter(|word| !in_keyword(word.entry.stem)).collect();
        if words.is_empty() {
            // "What is KEYWORD?" is a section, and only its function words tell it from the page's title.
            words = stems
                .words
                .iter()
                .filter(|word| !in_keyword(word.entry.stem) && word.entry.role == Role::Function)
                .collect();
            words.extend(stems.content().filter(|_| super::questions::is_question(text)).take(1));
            if !super::questions::is_question(text) {
                return None;
            }
        }
        let mut keys: Vec<Key> = Vec::new();
        for word in words {
            if keys.iter().all(|key| key.stem != word.entry.stem) {
                let weight = if word.entry.stock { 0.7 } else { (7.0 - word.entry.zipf).clamp(1.0, 3.0) };
                keys.push(Key { stem: word.entry.stem, spelling: lexicon.fold(&text[word.bytes.clone()]), weight });
            }
        }
        let bits = keys.iter().fold(0, |bits, key| bits | 1 << (key.stem >> 20 & 63));
        Some(Self { text, source, keys, bits })
    }

    pub fn rank(&self) -> Option<u32> {
        self.source.map(|source| source.rank)
    }

    pub fn weight(&self) -> f32 {
        self.keys.iter().map(|key| key.weight).sum()
    }

    fn has(&self, key: &Key) -> bool {
        self.keys.iter().any(|own| own.stem == key.stem)
    }

    /// Weighted Jaccard similarity, if it is enough to join the two.
    fn likeness(&self, other: &Self) -> Option<f32> {
        if self.bits & other.bits == 0 {
            return None;
        }
        let (count, shared) = self
            .keys
            .iter()
            .filter(|key| other.has(key))
            .fold((0, 0.0), |(count, sum), key| (count + 1, sum + key.weight));
        let share = shared / (self.weight() + other.weight() - shared);
        let is_contained = count == self.keys.len().min(other.keys.len()) && shared >= 2.0;
        (share >= if is_contained { ALIKE_IF_CONTAINED } else { ALIKE }).then_some(share)
    }
}

/// Without a leading "3.", "#3", "3)" or "Step 3:".
fn without_numbering(text: &str) -> &str {
    let text = text.trim();
    let Some(digit) = text.find(|c: char| c.is_ascii_digit()) else { return text };
    let (label, rest) = (text[..digit].trim_end_matches(['#', ' ']), &text[digit..]);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_marked =
        after.trim_start().starts_with(['.', ')', ':', '-', '–', '—', '、', '|']) || text[..digit].contains('#');
    let stripped = after.trim_start_matches(|c: char| c.is_whitespace() || ".):-–—、|".contains(c));
    // "10-minute meals" and "2.5 litres" have numbers of their own.
    let is_apart = after.len() - stripped.len() > 1
        || (!after.starts_with('-') && !stripped.starts_with(|c: char| c.is_ascii_digit()));
    let is_numbering =
        is_marked && is_apart && rest.len() - after.len() <= 3 && !label.contains(' ') && !stripped.is_empty();
    if is_numbering { stripped } else { text }
}

/// Lines with their likenesses, worked out once so that groups can be formed with any page left out.
pub struct Clusters<'a> {
    pub lines: Vec<Line<'a>>,
    neighbours: Vec<Vec<(usize, f32)>>,
}

impl<'a> Clusters<'a> {
    pub fn new(lines: Vec<Line<'a>>) -> Self {
        let mut neighbours = vec![Vec::new(); lines.len()];
        for (at, line) in lines.iter().enumerate() {
            for (other, likeness) in
                lines[..at].iter().enumerate().filter_map(|(at, other)| Some((at, line.likeness(other)?)))
            {
                neighbours[at].push((other, likeness));
                neighbours[other].push((at, likeness));
            }
        }
        Self { lines, neighbours }
    }

    /// Every line in one group, its centre first. A group is a centre and the lines like it, so that a chain of
    /// small likenesses cannot join unrelated lines.
    pub fn groups(&self, without: Option<u32>) -> Vec<Vec<usize>> {
        let mut free: Vec<bool> = self.lines.iter().map(|line| without.is_none() || line.rank() != without).collect();
        let pull = |at: usize| -> f32 {
            let others = self.neighbours[at]
                .iter()
                .filter(|(other, _)| free[*other] && self.lines[*other].rank() != self.lines[at].rank());
            others.map(|(_, likeness)| 1.0 + likeness).sum()
        };
        let mut centres: Vec<(usize, f32)> = (0..self.lines.len()).map(|at| (at, pull(at))).collect();
        centres.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut groups = Vec::new();
        for (centre, _) in centres {
            if free[centre] {
                let mut near: Vec<_> = self.neighbours[centre].iter().filter(|(other, _)| free[*other]).collect();
                near.sort_by(|a, b| b.1.total_cmp(&a.1));
                let group: Vec<usize> = [centre].into_iter().chain(near.iter().map(|(other, _)| *other)).collect();
                group.iter().for_each(|&at| free[at] = false);
                groups.push(group);
            }
        }
        groups
    }

    pub fn sites(&self, group: &[usize]) -> usize {
        count_sites(group.iter().filter_map(|&at| self.lines[at].source))
    }

    /// The words of the centre that half the group's sites, and at least two, have.
    pub fn shared_keys(&self, group: &[usize]) -> Vec<&Key> {
        let needed = self.sites(group).div_ceil(2).max(2);
        let lines = || group.iter().map(|&at| &self.lines[at]);
        let sites_with = |key: &Key| count_sites(lines().filter(|line| line.has(key)).filter_map(|line| line.source));
        self.lines[group[0]].keys.iter().filter(|key| sites_with(key) >= needed).take(MOST_WORDS).collect()
    }

    /// The first line of each page in the group.
    pub fn one_per_page(&self, group: &[usize]) -> Vec<(&'a Source, &'a str)> {
        let mut found: Vec<(&Source, &str)> = Vec::new();
        for line in group.iter().map(|&at| &self.lines[at]) {
            found.extend(
                line.source
                    .filter(|new| found.iter().all(|(old, _)| old.rank != new.rank))
                    .map(|source| (source, line.text)),
            );
        }
        found
    }

    /// The `limit` groups of most sites, among those that have shared words.
    pub fn widest(&self, mut groups: Vec<Vec<usize>>, limit: usize) -> Vec<Vec<usize>> {
        groups.retain(|group| group.len() > 1 && !self.shared_keys(group).is_empty());
        groups.sort_by_cached_key(|group| Reverse(self.sites(group)));
        groups.truncate(limit);
        groups
    }
}

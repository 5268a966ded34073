//! The sections that the pages share, and those that only one has.

use super::clusters::{Clusters, Line};
use super::source::Source;
use super::statistics::{quantile, sorted};
use super::{Quote, Topic};
use crate::formats::language::{Lexicon, Stems};

const MOST_TOPICS: usize = 20;
const MOST_ANGLES: usize = 15;
const DEEPEST_LEVEL: u8 = 4;
/// A longer "heading" is a sentence in a large font.
const LONGEST_HEADING: usize = 16;

pub struct Outline<'a> {
    clusters: Clusters<'a>,
    /// For each line, its level and how far through its page it stands, 0 to 1.
    places: Vec<(u8, f64)>,
}

impl<'a> Outline<'a> {
    pub fn gather(set: &[&'a Source], keyword: &Stems, lexicon: &mut Lexicon) -> Self {
        let (mut lines, mut places) = (Vec::new(), Vec::new());
        for &source in set {
            let words = &source.stems().words;
            for (at, (sentence, level, text)) in source.headings().enumerate() {
                let is_title = at == 0 && level == 1;
                let is_section = level <= DEEPEST_LEVEL && sentence.words.len() <= LONGEST_HEADING;
                if is_section
                    && !is_title
                    && !words[sentence.words.start].repeated
                    && let Some(line) = Line::new(text, Some(source), keyword, lexicon)
                {
                    lines.push(line);
                    places.push((level.clamp(2, 3), sentence.words.start as f64 / words.len() as f64));
                }
            }
        }
        Self { clusters: Clusters::new(lines), places }
    }

    /// In their usual order, as if the page of rank `without` were not in the set.
    pub fn topics(&self, without: Option<u32>) -> Vec<Topic> {
        let groups = self.clusters.widest(self.clusters.groups(without), MOST_TOPICS);
        let place = |group: &[usize]| quantile(&sorted(group.iter().map(|&at| self.places[at].1)), 0.5);
        let mut placed: Vec<_> = groups.iter().map(|group| (place(group), self.topic(group))).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        placed.into_iter().map(|(_, topic)| topic).collect()
    }

    /// Headings like no other site's, taken from each page in turn, its main sections first.
    pub fn angles(&self) -> Vec<Quote> {
        let groups = self.clusters.groups(None);
        let lone = groups.iter().filter(|group| self.clusters.sites(group) == 1).map(|group| group[0]);
        let mut lone: Vec<usize> = lone.filter(|&at| self.clusters.lines[at].weight() >= 4.0).collect();
        lone.sort_by_key(|&at| (self.clusters.lines[at].rank(), self.places[at].0, at));
        let pages = lone.chunk_by(|&a, &b| self.clusters.lines[a].rank() == self.clusters.lines[b].rank());
        let mut turns: Vec<(usize, usize)> = pages.flat_map(|page| page.iter().copied().enumerate()).collect();
        turns.sort_unstable();
        turns.truncate(MOST_ANGLES);
        turns.sort_by_key(|&(_, at)| at);
        let lines = turns.iter().map(|&(_, at)| &self.clusters.lines[at]);
        lines.filter_map(|line| Some(line.source?.quote(line.text))).collect()
    }

    fn topic(&self, group: &[usize]) -> Topic {
        let headings: Vec<Quote> =
            self.clusters.one_per_page(group).iter().map(|(source, text)| source.quote(text)).collect();
        let mut ranks: Vec<u32> = headings.iter().map(|heading| heading.rank).collect();
        ranks.sort_unstable();
        let main = group.iter().filter(|&&at| self.places[at].0 == 2).count();
        Topic {
            words: self.clusters.shared_keys(group).iter().map(|key| key.spelling.clone()).collect(),
            level: if 2 * main >= group.len() { 2 } else { 3 },
            ranks,
            headings,
        }
    }
}

impl Topic {
    /// The most central heading, or the shared words once that has expired.
    pub fn label(&self) -> String {
        self.headings.first().map_or_else(|| self.words.join(" "), |heading| heading.text.clone())
    }
}

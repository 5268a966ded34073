//! The sections that the pages share, and those that only one has.

mod passage;

use std::cmp::Reverse;

pub use passage::{Passage, SectionMap};

use crate::language::meaning::{Packed, Vector};
use crate::language::{BOLD_LEAD, Lexicon, Stems, Word};
use crate::report::corpus::{SourcePage, Theme, Vocabulary};
use crate::report::headlines::{Clusters, Headline, is_furniture, weightiest};
use crate::report::model::Topic;
use crate::report::quote::Quote;
use crate::report::statistics::{quantile, sorted};

/// A heading of more words than this, all from the page's title, repeats the title.
const TITLE_ECHO: usize = 3;
/// Furniture ends the article only after this share of the page.
const LATE: f64 = 0.5;
/// The likeness above which two headings join.
const ALIKE: f32 = 0.5;
/// The share of a plain heading's weight that is in its group's shared words.
const PLAIN: f32 = 0.6;
/// This many sections side by side are a list.
const LIST: usize = 6;
const MOST_TOPICS: usize = 20;
const MOST_ANGLES: usize = 15;
/// A longer "heading" is a sentence in a large font.
const LONGEST_HEADING: usize = 16;
/// The weight of a heading that says enough to be an angle.
const TELLING: f32 = 4.0;

pub struct Outline<'a> {
    clusters: Clusters<'a>,
    /// One for each line.
    places: Vec<Place<'a>>,
    theme: Theme,
}

struct Place<'a> {
    passage: Passage<'a>,
    level: u8,
    /// How far through its page the heading stands, 0 to 1.
    position: f64,
    /// The line that it stands under.
    parent: Option<usize>,
}

impl<'a> Outline<'a> {
    pub fn gather(
        set: &[&'a SourcePage],
        vocabulary: &Vocabulary,
        theme: &Theme,
        lexicon: &mut Lexicon,
    ) -> Self {
        let mut lines = Vec::new();
        let mut places = Vec::new();
        for &source in set {
            let all = &source.stems().words;
            let title = source
                .document()
                .and_then(|document| document.title.as_deref())
                .unwrap_or_default();
            let title = Stems::plain(title, lexicon);
            let is_in_title = |word: &Word| {
                title
                    .words
                    .iter()
                    .any(|own| own.entry.stem == word.entry.stem)
            };
            // The headings above this one: each one's level, its line if it has one, and whether it
            // ends the article.
            let mut above: Vec<(u8, Option<usize>, bool)> = Vec::new();
            for (heading, level, text) in source.headings() {
                let words = &all[heading.words.clone()];
                let position = heading.words.start as f64 / all.len() as f64;
                above.retain(|(higher, ..)| *higher < level);
                let is_title = (heading.words.start == 0 && level == 1)
                    || (words.len() > TITLE_ECHO && words.iter().all(is_in_title));
                let is_aside = above.iter().any(|(.., is_end)| *is_end);
                let is_section =
                    !is_title && !is_aside && !words[0].repeated && words.len() <= LONGEST_HEADING;
                let line = is_section
                    .then(|| Headline::new(text, Some(source), vocabulary, lexicon))
                    .flatten();
                let own = line.as_ref().map(|_| lines.len());
                if let Some(line) = line {
                    lines.push(line);
                    let sentences = &source.stems().sentences;
                    let at =
                        sentences.partition_point(|other| other.words.start < heading.words.start);
                    places.push(Place {
                        passage: Passage::under(source, at),
                        level,
                        position,
                        parent: above.last().and_then(|(_, line, _)| *line),
                    });
                }
                // Under "Related posts" stand other pages' titles; under "FAQ", questions, which
                // have their own list.
                above.push((level, own, position > LATE && is_furniture(words)));
            }
        }
        Self {
            clusters: Clusters::new(lines, ALIKE),
            places,
            theme: theme.clone(),
        }
    }

    /// In their usual order, each subsection after its section, as if the page of rank `without`
    /// were not in the set.
    pub fn topics(&self, without: Option<u32>) -> Vec<Topic> {
        let sections = self.sections(without);
        let map = self.map_of(&sections);
        let topic = |(at, (group, level)): (usize, &(Vec<usize>, u8))| Topic {
            typical_words: quantile(&sorted(map.lengths(at).into_iter().map(f64::from)), 0.5)
                as u32,
            ..self.topic(group, *level)
        };
        sections.iter().enumerate().map(topic).collect()
    }

    /// Where the sections of `topics(None)` stand in the pages.
    pub fn section_map(&self) -> SectionMap<'a> {
        self.map_of(&self.sections(None))
    }

    fn map_of(&self, sections: &[(Vec<usize>, u8)]) -> SectionMap<'a> {
        let mut passages = Vec::new();
        for (at, (group, _)) in sections.iter().enumerate() {
            passages.extend(
                group
                    .iter()
                    .map(|&line| (self.places[line].passage.clone(), at)),
            );
        }
        SectionMap::new(passages)
    }

    /// Each section's lines and level.
    fn sections(&self, without: Option<u32>) -> Vec<(Vec<usize>, u8)> {
        let mut groups = self.clusters.groups(without);
        groups.retain(|group| group.len() > 1 && self.is_topic(group));
        groups.sort_by_cached_key(|group| Reverse(self.clusters.sites(group)));
        let mut groups = self.clusters.joined(groups);
        groups.retain(|group| !self.clusters.shared_keys(group).is_empty());
        groups.truncate(MOST_TOPICS);
        let position = |group: &[usize]| {
            quantile(
                &sorted(group.iter().map(|&at| self.places[at].position)),
                0.5,
            )
        };
        groups.sort_by(|a, b| position(a).total_cmp(&position(b)));
        let groups = self.siblings_together(groups);
        let parents: Vec<_> = (0..groups.len())
            .map(|at| self.parent(at, &groups))
            .collect();
        let section = |at: usize| parents[at].filter(|&parent| parents[parent].is_none());
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&at| (section(at).unwrap_or(at), section(at).is_some()));
        order
            .into_iter()
            .map(|at| {
                (
                    groups[at].clone(),
                    if section(at).is_some() { 3 } else { 2 },
                )
            })
            .collect()
    }

    /// Three sites make a section. Two do if one of them has a real heading that says little but
    /// what they share.
    fn is_topic(&self, group: &[usize]) -> bool {
        let shared = self.clusters.shared_keys(group);
        let is_plain = |&at: &usize| self.clusters.lines[at].share_in(&shared) >= PLAIN;
        let has_heading = group.iter().any(|&at| self.places[at].level < BOLD_LEAD);
        !shared.is_empty()
            && (self.clusters.sites(group) > 2 || (has_heading && group.iter().any(is_plain)))
    }

    /// Many sections that one page lists side by side stay together, so that a run of products is
    /// not broken by advice.
    fn siblings_together(&self, groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let run = |&line: &usize| {
            (
                self.clusters.lines[line].rank(),
                self.places[line].parent,
                self.places[line].level,
            )
        };
        let runs: Vec<Vec<_>> = groups
            .iter()
            .map(|group| group.iter().map(run).collect())
            .collect();
        let holds = |run| runs.iter().filter(|own| own.contains(run)).count();
        let longest: Vec<_> = runs
            .iter()
            .map(|own| own.iter().max_by_key(|run| (holds(run), Reverse(*run))))
            .collect();
        let middle = |at: usize| {
            let siblings: Vec<usize> = (0..longest.len())
                .filter(|&other| longest[other] == longest[at])
                .collect();
            if siblings.len() >= LIST {
                siblings[(siblings.len() - 1) / 2]
            } else {
                at
            }
        };
        let mut placed: Vec<_> = groups
            .into_iter()
            .enumerate()
            .map(|(at, group)| (middle(at), group))
            .collect();
        placed.sort_by_key(|(middle, _)| *middle);
        placed.into_iter().map(|(_, group)| group).collect()
    }

    /// The group that two or more of this one's headings stand under.
    fn parent(&self, at: usize, groups: &[Vec<usize>]) -> Option<usize> {
        let under = |other: usize| {
            groups[at]
                .iter()
                .filter_map(|&line| self.places[line].parent)
                .filter(|line| groups[other].contains(line))
                .count()
        };
        let others = (0..groups.len()).filter(|&other| other != at);
        others
            .filter(|&other| under(other) >= 2)
            .min_by_key(|&other| Reverse(under(other)))
    }

    /// Headings like no other site's, taken from each page in turn, its main sections first.
    pub fn angles(&self) -> Vec<Quote> {
        let lines = &self.clusters.lines;
        let groups = self.clusters.groups(None);
        let lone = groups
            .iter()
            .filter(|group| self.clusters.sites(group) == 1)
            .map(|group| group[0]);
        let mut lone: Vec<usize> = lone
            .filter(|&at| {
                lines[at].weight >= TELLING
                    && !lines[at].opens_as_furniture
                    && self.places[at].level < BOLD_LEAD
            })
            .collect();
        lone.sort_by_key(|&at| (lines[at].rank(), self.places[at].level, at));
        let pages = lone.chunk_by(|&a, &b| lines[a].rank() == lines[b].rank());
        let mut turns: Vec<(usize, usize)> = pages
            .flat_map(|page| page.iter().copied().enumerate())
            .collect();
        turns.sort_unstable();
        turns.truncate(MOST_ANGLES);
        turns.sort_by_key(|&(_, at)| at);
        turns
            .iter()
            .filter_map(|&(_, at)| lines[at].source?.quote(lines[at].text))
            .collect()
    }

    fn topic(&self, group: &[usize], level: u8) -> Topic {
        let headings = self.clusters.quotes(group);
        let mut ranks: Vec<u32> = headings.iter().map(|heading| heading.rank).collect();
        ranks.sort_unstable();
        let (mut bracketed, mut plain): (Vec<_>, Vec<_>) = self
            .clusters
            .shared_keys(group)
            .into_iter()
            .partition(|key| key.is_bracketed);
        if plain.is_empty() {
            plain.append(&mut bracketed);
        }
        let meanings: Vec<Vector> = group
            .iter()
            .map(|&at| self.theme.taken_off(&self.places[at].passage.meaning()))
            .collect();
        Topic {
            typical_words: 0,
            meaning: Some(Packed::of(&Vector::mean(&meanings))),
            words: weightiest(plain),
            other_name: weightiest(bracketed),
            level,
            ranks,
            headings,
        }
    }
}

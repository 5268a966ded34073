//! Choosing terms: every phrase that two pages share, weighed against the language at large.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::language::{LONGEST_PHRASE, Role, Word};
use crate::report::corpus::{SourcePage, Vocabulary, count_sites};
use crate::report::headlines::is_furniture;

/// The share of the sites that must use a term.
const SHARED: f64 = 0.3;
/// The count at which a page gives half its vote.
const SATURATION: f64 = 1.2;
/// The chance, in the language at large, that a phrase's rarest word has one particular word beside
/// it.
const NEXT_WORD: f64 = 0.02;
/// A term goes when this share of its uses is inside longer ones.
const NESTED: f64 = 0.66;
/// The same for an everyday word such as "green", which says little alone: one with this many uses
/// per word.
const NESTED_EVERYDAY: f64 = 0.4;
const EVERYDAY: f64 = 5e-5;

/// A phrase and every use of it.
pub struct Candidate {
    pub key: u64,
    /// In words.
    pub size: usize,
    /// For each page that uses it: the page's place in the set, and where each use starts.
    pub uses: Vec<(usize, Vec<usize>)>,
    /// Its expected uses per word in the language at large.
    background: f64,
    /// The phrase is a unit, which can stand in for its words: all of them tell, or some page
    /// repeats it.
    is_unit: bool,
}

impl Candidate {
    /// Its uses, without those of the page at `without`.
    pub fn pages(
        &self,
        without: Option<usize>,
    ) -> impl Iterator<Item = &(usize, Vec<usize>)> + Clone {
        self.uses
            .iter()
            .filter(move |(page, _)| Some(*page) != without)
    }

    fn places(&self, without: Option<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.pages(without).flat_map(|(page, starts)| {
            starts
                .iter()
                .map(|&start| (*page, start..start + self.size))
        })
    }
}

pub struct Candidates<'a> {
    set: &'a [&'a SourcePage],
    all: Vec<Candidate>,
}

impl<'a> Candidates<'a> {
    /// `hidden` holds the keys of terms that the user does not want.
    pub fn gather(set: &'a [&'a SourcePage], vocabulary: &Vocabulary, hidden: &[u64]) -> Self {
        let mut phrases = Vec::new();
        for (page, source) in set.iter().enumerate() {
            let stems = source.stems();
            stems.each_phrase(|key, words| {
                if !stems.words[words.start].repeated {
                    phrases.push((key, page as u32, words.start as u32, words.len() as u8));
                }
            });
        }
        phrases.sort_unstable();
        let mut all = Vec::new();
        for found in phrases
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|found| found[0].1 != found[found.len() - 1].1)
        {
            let (key, page, start, size) = found[0];
            let words = &set[page as usize].stems().words[start as usize..][..size.into()];
            if hidden.contains(&key) || is_hollow(words, vocabulary) {
                continue;
            }
            let by_page = found.chunk_by(|a, b| a.1 == b.1);
            let uses = by_page.map(|uses| {
                (
                    uses[0].1 as usize,
                    uses.iter().map(|used| used.2 as usize).collect(),
                )
            });
            let uses: Vec<(usize, Vec<usize>)> = uses.collect();
            let is_unit = telling(words) == words.len() || found.len() > uses.len();
            let candidate = Candidate {
                key,
                size: words.len(),
                uses,
                background: background(words, vocabulary),
                is_unit,
            };
            if !is_cut_short(&candidate, &words[words.len() - 1], set, vocabulary) {
                all.push(candidate);
            }
        }
        Self { set, all }
    }

    /// The best `limit` with their weights, best first, as if the page at `without` were not in the
    /// set.
    pub fn choose(&self, limit: usize, without: Option<usize>) -> Vec<(&Candidate, f64)> {
        let pages = || {
            self.set
                .iter()
                .enumerate()
                .filter(|(page, _)| Some(*page) != without)
                .map(|(_, source)| *source)
        };
        let fewest_sites = ((SHARED * count_sites(pages()) as f64).ceil() as usize).max(2);
        // Reserved pages can confirm a term, but never be the reason that a word is printed.
        let fewest_open =
            count_sites(pages().filter(|source| source.prose().is_some())).clamp(1, 2);
        let is_shared = |candidate: &&Candidate| {
            let users = candidate.pages(without).map(|(page, _)| self.set[*page]);
            candidate.uses.len() >= fewest_sites
                && count_sites(users.clone()) >= fewest_sites
                && count_sites(users.filter(|source| source.prose().is_some())) >= fewest_open
        };
        let size = pages().count() as f64;
        let weighed = self
            .all
            .iter()
            .filter(is_shared)
            .map(|candidate| (candidate, self.weight(candidate, size, without)));
        let mut ranked: Vec<_> = weighed.filter(|(_, weight)| *weight > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.key.cmp(&b.0.key)));
        while drop_nested(&mut ranked, limit, without) {}
        ranked.truncate(limit);
        ranked
    }

    /// How widely the pages use it, times how much more than the language does. Both are means over
    /// pages, so that one long page cannot outvote the rest.
    fn weight(&self, candidate: &Candidate, pages: f64, without: Option<usize>) -> f64 {
        let mut breadth = 0.0;
        let mut rate = 0.0;
        for (page, starts) in candidate.pages(without) {
            let count = starts.len() as f64;
            breadth += count / (count + SATURATION) / pages;
            rate += count / self.set[*page].stems().words.len() as f64 / pages;
        }
        breadth * (rate / candidate.background).ln()
    }
}

/// Drops from the first `limit` those that mostly stand inside longer ones among them. Says whether
/// any went.
fn drop_nested(ranked: &mut Vec<(&Candidate, f64)>, limit: usize, without: Option<usize>) -> bool {
    let listed = &ranked[..limit.min(ranked.len())];
    let mut inside = FxHashSet::default();
    for (page, words) in listed
        .iter()
        .filter(|(term, _)| term.size > 1 && term.is_unit)
        .flat_map(|(term, _)| term.places(without))
    {
        for size in 1..words.len() {
            inside
                .extend((words.start..=words.end - size).map(|start| (page, start..start + size)));
        }
    }
    let is_nested = |term: &Candidate| {
        let nested = term
            .places(without)
            .filter(|place| inside.contains(place))
            .count();
        let share = if term.background > EVERYDAY {
            NESTED_EVERYDAY
        } else {
            NESTED
        };
        nested as f64 >= share * term.places(without).count() as f64
    };
    let nested: Vec<u64> = listed
        .iter()
        .filter(|(term, _)| is_nested(term))
        .map(|(term, _)| term.key)
        .collect();
    ranked.retain(|(term, _)| !nested.contains(&term.key));
    !nested.is_empty()
}

/// Whether a phrase names nothing of its own: the keyword, furniture, or one word padded as in "use
/// a tripod".
fn is_hollow(words: &[Word], vocabulary: &Vocabulary) -> bool {
    let others = || {
        words.iter().filter(|word| {
            word.entry.role != Role::Function && !vocabulary.is_in_keyword(&word.entry)
        })
    };
    if words.len() == 1 {
        return others().next().is_none();
    }
    let is_padded = words.iter().any(|word| word.entry.role == Role::Function)
        && telling(words) == 1
        && words.len() > 2;
    is_padded || is_furniture(words) || others().all(|word| word.entry.stock)
}

fn telling(words: &[Word]) -> usize {
    words
        .iter()
        .filter(|word| word.entry.role != Role::Function && !word.entry.stock)
        .count()
}

/// Whether a phrase is mostly the start of a longer one: of "low-light indoor plants", for which a
/// term has no room, or of "healthy plant-based meals" and the like, where it ends in the middle of
/// the keyword.
fn is_cut_short(
    candidate: &Candidate,
    last: &Word,
    set: &[&SourcePage],
    vocabulary: &Vocabulary,
) -> bool {
    if candidate.size < LONGEST_PHRASE {
        return false;
    }
    let mut next: Vec<_> = candidate
        .places(None)
        .map(|(page, words)| set[page].stems().continuation(words.end))
        .collect();
    next.sort_unstable();
    let is_most = |count: usize| count as f64 >= NESTED * next.len() as f64;
    let is_modifier = vocabulary
        .keyword
        .words
        .iter()
        .rev()
        .skip(1)
        .any(|word| word.entry.stem == last.entry.stem);
    (is_modifier && is_most(next.iter().flatten().count()))
        || next
            .chunk_by(|a, b| a == b)
            .any(|same| same[0].is_some() && is_most(same.len()))
}

/// Expected uses per word: those of the rarest word, times a small chance for each further telling
/// word.
fn background(words: &[Word], vocabulary: &Vocabulary) -> f64 {
    let rarest = words
        .iter()
        .map(|word| vocabulary.rate_in_language(&word.entry))
        .fold(1.0, f64::min);
    rarest * NEXT_WORD.powi(telling(words).saturating_sub(1) as i32)
}

//! How much each word says in one comparison set.

use rustc_hash::{FxHashMap, FxHashSet};

use super::source_page::SourcePage;
use crate::language::{LexiconEntry, Stems};

/// The salience of a stock word, of a word that the set does not use, and the most of any word.
const STOCK_SALIENCE: f32 = 0.7;
const UNSEEN_SALIENCE: f32 = 2.0;
const MOST_SALIENCE: f64 = 4.0;
/// Uses per word that a stock word is expected to have in any web article.
const STOCK_RATE: f64 = 1e-3;
/// Uses per word at which a word would tell nothing.
const EVERYWHERE: f64 = 0.05;
/// A word that the pages repeat in this share of all headings names the subject rather than a
/// section.
const PERVASIVE: f64 = 0.12;
const FEWEST_PERVASIVE: usize = 6;

pub struct Vocabulary<'a> {
    pub keyword: &'a Stems,
    /// Uses per word of each stem: in the language, and in the mean page of the set.
    rates: FxHashMap<u64, (f64, f64)>,
    pervasive: FxHashSet<u64>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(set: &[&SourcePage], keyword: &'a Stems) -> Self {
        let mut rates = FxHashMap::default();
        let mut forms = FxHashSet::default();
        for words in set.iter().map(|source| &source.stems().words) {
            for LexiconEntry {
                stem,
                form,
                zipf,
                stock,
                ..
            } in words.iter().map(|word| word.entry)
            {
                let (language, here) = rates
                    .entry(stem)
                    .or_insert((if stock { STOCK_RATE } else { 0.0 }, 0.0));
                // A stem's rate in the language is the sum over the inflections that the pages use.
                if forms.insert(form) {
                    *language += 10_f64.powf(f64::from(zipf) - 9.0);
                }
                *here += 1.0 / (words.len() * set.len()) as f64;
            }
        }
        Self {
            keyword,
            rates,
            pervasive: pervasive(set),
        }
    }

    /// For a word of one of the set's pages.
    pub fn rate_in_language(&self, word: &LexiconEntry) -> f64 {
        self.rates[&word.stem].0
    }

    /// How well a word tells one section from another. It must be rare in the language, and yet not
    /// all over the set.
    pub fn salience(&self, word: &LexiconEntry) -> f32 {
        let rates = self.rates.get(&word.stem).filter(|_| !word.stock);
        let salience = |(language, here): &(f64, f64)| {
            (here / language)
                .min(EVERYWHERE / here)
                .ln()
                .clamp(1.0, MOST_SALIENCE) as f32
        };
        rates.map_or(
            if word.stock {
                STOCK_SALIENCE
            } else {
                UNSEEN_SALIENCE
            },
            salience,
        )
    }

    pub fn is_in_keyword(&self, word: &LexiconEntry) -> bool {
        self.keyword
            .words
            .iter()
            .any(|own| own.entry.stem == word.stem)
    }

    /// Whether a word names the subject as a whole, and so tells no heading from another.
    pub fn is_subject(&self, word: &LexiconEntry) -> bool {
        self.is_in_keyword(word) || self.pervasive.contains(&word.stem)
    }
}

fn pervasive(set: &[&SourcePage]) -> FxHashSet<u64> {
    let mut counts = FxHashMap::<u64, usize>::default();
    let mut headings = 0;
    for source in set {
        // The first use on a page is no repeat: every page may have the same section.
        let mut seen = FxHashSet::default();
        let words = source
            .headings()
            .map(|(heading, ..)| &source.stems().words[heading.words.clone()]);
        for words in words.filter(|words| !words[0].repeated) {
            headings += 1;
            for word in words {
                if !seen.insert(word.entry.stem) {
                    *counts.entry(word.entry.stem).or_default() += 1;
                }
            }
        }
    }
    let fewest = FEWEST_PERVASIVE.max((PERVASIVE * f64::from(headings)) as usize);
    counts
        .into_iter()
        .filter(|(_, count)| *count >= fewest)
        .map(|(stem, _)| stem)
        .collect()
}

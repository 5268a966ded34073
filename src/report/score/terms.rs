//! Finding a report's terms in a text, and what their uses earn, in both versions of the score.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::language::{Lexicon, Stems, phrase_key};
use crate::report::model::{Term, Typical};

/// The credit for a term's first use. The rest comes on the way to its typical count.
const FIRST_USE: f64 = 0.7;

/// A term that a text should use.
pub struct TermGoal {
    pub key: u64,
    pub importance: u32,
    pub typical: Option<Typical>,
}

pub struct TermGoals {
    pub goals: Vec<TermGoal>,
    /// Each term's place in `goals`, by its key.
    places: FxHashMap<u64, usize>,
}

impl TermGoals {
    pub fn new(goals: Vec<TermGoal>) -> Self {
        let places = goals.iter().enumerate().map(|(at, term)| (term.key, at));
        Self {
            places: places.collect(),
            goals,
        }
    }

    pub fn of(terms: &[Term], lexicon: &mut Lexicon) -> Self {
        let goal = |term: &Term| TermGoal {
            key: term.key(lexicon),
            importance: term.importance,
            typical: term.typical,
        };
        Self::new(terms.iter().map(goal).collect())
    }

    /// Each use of a listed term, in order: the term's place in the list, and its words.
    pub fn uses(&self, text: &Stems) -> Vec<(usize, Range<usize>)> {
        let mut uses = Vec::new();
        text.each_phrase(|key, words| {
            if let Some(&term) = self.places.get(&key) {
                uses.push((term, words));
            }
        });
        uses
    }
}

impl TermGoal {
    /// From 0 to 1.
    pub fn credit(&self, count: u32) -> f64 {
        let enough = self.typical.map_or(1, |typical| typical.low);
        if count == 0 {
            0.0
        } else if count >= enough {
            1.0
        } else {
            FIRST_USE + (1.0 - FIRST_USE) * f64::from(count - 1) / f64::from(enough - 1)
        }
    }
}

impl Term {
    /// What all its inflections have in common.
    pub(in crate::report) fn key(&self, lexicon: &mut Lexicon) -> u64 {
        phrase_key(self.words.iter().map(|word| lexicon.entry(word).stem))
    }
}

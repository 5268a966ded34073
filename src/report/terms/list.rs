//! The report's list of terms, under the user's choices.

use super::candidates::{Candidate, Candidates};
use super::describe::{Describer, importance};
use crate::language::{Lexicon, Stems, phrase_key};
use crate::report::corpus::{SourcePage, Vocabulary};
use crate::report::model::{Choices, Term};

const USUAL_TERMS: usize = 50;
const MOST_TERMS: usize = 200;

/// The phrases that could be terms, and how many to list.
pub struct Terms<'a> {
    set: &'a [&'a SourcePage],
    candidates: Candidates<'a>,
    limit: usize,
}

impl<'a> Terms<'a> {
    pub fn gather(
        set: &'a [&'a SourcePage],
        vocabulary: &Vocabulary,
        choices: &Choices,
        lexicon: &mut Lexicon,
    ) -> Self {
        let key = |term: &String| {
            let stems = Stems::plain(term, lexicon);
            phrase_key(stems.words.iter().map(|word| word.entry.stem))
        };
        let hidden: Vec<u64> = choices.hide.iter().map(key).collect();
        Self {
            set,
            candidates: Candidates::gather(set, vocabulary, &hidden),
            limit: choices.terms.unwrap_or(USUAL_TERMS).clamp(1, MOST_TERMS),
        }
    }

    /// The best phrases with their importance, as if the page at `without` were not in the set.
    pub fn chosen(&self, without: Option<usize>) -> impl Iterator<Item = (&Candidate, u32)> {
        let chosen = self.candidates.choose(self.limit, without);
        let best = chosen.first().map_or(1.0, |(_, weight)| *weight);
        chosen
            .into_iter()
            .map(move |(candidate, weight)| (candidate, importance(weight, best)))
    }

    /// The terms as the report stores them, best first.
    pub fn described(&self, lexicon: &mut Lexicon) -> Vec<Term> {
        let mut describer = Describer::new(self.set, lexicon);
        self.chosen(None)
            .map(|(candidate, importance)| describer.term(candidate, importance))
            .collect()
    }
}

/// The keyword, counted like a term.
pub fn keyword_use(
    set: &[&SourcePage],
    text: &str,
    keyword: &Stems,
    lexicon: &mut Lexicon,
) -> Term {
    Describer::new(set, lexicon).keyword(text, keyword)
}

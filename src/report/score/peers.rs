//! Scoring each ranking page against the others, which sets the target for a draft.

use super::rubric::{Rubric, TermGoal};
use crate::language::Lexicon;
use crate::report::corpus::SourcePage;
use crate::report::model::Spread;
use crate::report::names::Names;
use crate::report::outline::Outline;
use crate::report::points::Points;
use crate::report::questions::Questions;
use crate::report::statistics::sorted;
use crate::report::terms::{Terms, typical};

/// What the compared pages say, kept in a form that can leave any one of them out.
pub struct Findings<'a> {
    pub set: &'a [&'a SourcePage],
    pub terms: Terms<'a>,
    pub points: Points<'a>,
    pub names: Names<'a>,
    pub outline: Outline<'a>,
    pub questions: Questions<'a>,
}

impl Findings<'_> {
    /// The score of the page at `at` in the set. It is left out of its own rubric, since it would
    /// score too well against terms that it helped to choose. `None` if the others share no term.
    pub fn score_against_the_others(&self, at: usize, lexicon: &mut Lexicon) -> Option<u32> {
        let page = self.set[at];
        let others = (0..self.set.len()).filter(|&other| other != at);
        let lengths = sorted(others.map(|other| f64::from(self.set[other].length)));
        let lengths = Spread::of_sorted(&lengths);

        let mut terms = Vec::new();
        for (candidate, importance) in self.terms.chosen(Some(at)) {
            let uses = candidate.pages(Some(at));
            terms.push(TermGoal {
                key: candidate.key,
                importance,
                typical: Some(typical(self.set, uses, f64::from(lengths.median))),
            });
        }
        if terms.is_empty() {
            return None;
        }
        let outline = self.outline.topics(Some(page.rank));
        let questions = self.questions.merged(Some(page.rank));
        let rubric = Rubric::new(terms, &outline, &questions, lengths.low, lexicon);
        Some(rubric.mark(page.stems()).score())
    }
}

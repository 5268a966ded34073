//! Telling a pasted table of examples from writing.

use crate::language::{Lexicon, Stems};
use crate::report::model::Term;

/// Fewer examples can be in a text by honest quotation.
const FEWEST_EXAMPLES: usize = 10;

/// A text with most of the terms' examples in it is the report's own table. Marks them as repeats
/// if it is.
pub fn discount_examples(text: &mut Stems, terms: &[Term], lexicon: &mut Lexicon) {
    let examples: Vec<_> = terms
        .iter()
        .filter_map(|term| term.example.as_ref())
        .map(|quote| Stems::plain(quote.text(), lexicon))
        .collect();
    let found = examples.iter().filter_map(|example| {
        text.find(example)
            .next()
            .map(|at| at..at + example.words.len())
    });
    let found: Vec<_> = found.collect();
    if found.len() >= FEWEST_EXAMPLES.max(examples.len() * 2 / 3) {
        for at in found.into_iter().flatten() {
            text.words[at].repeated = true;
        }
    }
}

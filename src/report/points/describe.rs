//! From the statements that agree to the point that a report keeps.

use super::statement::Statement;
use crate::language::meaning::{Packed, Vector};
use crate::report::model::Point;

const MOST_WORDS: usize = 6;

/// `said` has the quoted statement first.
pub fn point(said: &[&Statement]) -> Point {
    let quoted = said[0];
    let mut ranks: Vec<u32> = said.iter().map(|statement| statement.page.rank).collect();
    ranks.sort_unstable();
    let mut meaning = Vector::ZERO;
    for statement in said {
        meaning.add(&statement.meaning.vector());
    }
    let has = |statement: &Statement, stem: u64| statement.telling.iter().any(|t| t.0 == stem);
    let prose = quoted.page.prose().unwrap_or_default();
    let words = quoted.words.iter().filter(|word| {
        has(quoted, word.entry.stem) && said[1..].iter().any(|other| has(other, word.entry.stem))
    });
    Point {
        quote: quoted.page.quote(quoted.text),
        ranks,
        words: words
            .take(MOST_WORDS)
            .map(|word| prose[word.bytes.clone()].to_lowercase())
            .collect(),
        meaning: Some(Packed::of(&meaning)),
        ..Point::default()
    }
}

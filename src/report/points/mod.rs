//! Points: the statements that several sites make.
//!
//! 1. `statement` takes the sentences of the open pages, each with its meaning and telling words.
//! 2. `clarity` says which of them can be quoted alone.
//! 3. `agreement` finds, for each of those, the sentence of each other page that says the same.
//! 4. `choice` takes the agreements of most sites, and none that repeats another.
//! 5. `describe` turns an agreement into a [`Point`].
//!
//! Every page that a point cites agrees with the quotation itself, never with a go-between.

mod agreement;
mod choice;
mod clarity;
mod describe;
mod statement;

use super::corpus::{SourcePage, Theme, Vocabulary};
use super::model::Point;
use crate::language::Lexicon;
use agreement::Agreement;
use statement::Statement;

/// What the pages agree on, kept in a form that can leave any one of them out.
pub struct Points<'a> {
    statements: Vec<Statement<'a>>,
    agreements: Vec<Agreement>,
}

impl<'a> Points<'a> {
    pub fn gather(
        set: &[&'a SourcePage],
        theme: &Theme,
        vocabulary: &Vocabulary,
        lexicon: &mut Lexicon,
    ) -> Self {
        let statements = statement::gather(set, theme, vocabulary, lexicon);
        let agreements = agreement::find(&statements);
        Self {
            statements,
            agreements,
        }
    }

    /// The points, those of most sites first, as if the page of rank `without` were not there.
    pub fn chosen(&self, without: Option<u32>) -> Vec<Point> {
        let chosen = choice::choose(&self.statements, &self.agreements, without);
        chosen.iter().map(|said| describe::point(said)).collect()
    }
}

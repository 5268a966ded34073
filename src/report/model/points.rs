//! The statements that several sites make.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::language::meaning::Packed;
use crate::report::quote::Quote;
use crate::report::wording::capitalised;

/// One statement, in all its wordings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Point {
    /// The clearest wording, until the page's text expires.
    pub quote: Option<Quote>,
    /// Up to two other pages' wordings. The first stands in if the quoted page is withheld.
    pub other_wordings: Vec<Quote>,
    /// The pages that make it.
    pub ranks: Vec<u32>,
    /// Telling words that two or more of those pages use for it.
    pub words: Vec<String>,
    /// The prices, percentages, dates and amounts that the pages give for it.
    pub figures: Vec<Figure>,
    /// Whether the pages give different figures for the same thing.
    pub disputed: bool,
    /// Its section's place in the outline.
    pub section: Option<usize>,
    /// What the wordings mean together. A draft is scored on this, also after they have expired.
    #[schema(value_type = Option<String>)]
    pub meaning: Option<Packed>,
}

/// One value, and the pages that give it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Figure {
    /// A number with its unit, as in "8%" or "$50".
    pub value: String,
    pub ranks: Vec<u32>,
    /// Whether it conflicts with one of the figures that do not differ, which come first.
    pub differs: bool,
}

impl Point {
    /// Quotes another page, if the quoted one has been withheld.
    pub(in crate::report) fn requote(&mut self) {
        if self.quote.is_none() && !self.other_wordings.is_empty() {
            self.quote = Some(self.other_wordings.remove(0));
        }
    }

    /// The quotation, or the shared words once that has expired.
    pub fn label(&self) -> String {
        match &self.quote {
            Some(quote) => quote.text().into(),
            None => capitalised(&self.words.join(", ")),
        }
    }
}

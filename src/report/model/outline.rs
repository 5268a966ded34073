//! The sections that the compared pages share.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::language::meaning::Packed;
use crate::report::quote::Quote;
use crate::report::wording::{calmed, capitalised};

/// Headings of several sites that say the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Topic {
    /// The words that two or more of them share. A draft is scored on these.
    pub words: Vec<String>,
    /// The shared words in brackets, as in "Pothos (Epipremnum aureum)". They cover the topic too.
    pub other_name: Vec<String>,
    pub level: u8,
    pub ranks: Vec<u32>,
    /// One for each page, the plainest first.
    pub headings: Vec<Quote>,
    /// The median length that its pages give to it, without its subsections in the outline.
    pub typical_words: u32,
    /// What its headings and their opening text mean, with the report's theme taken off.
    #[schema(value_type = Option<String>)]
    pub meaning: Option<Packed>,
}

impl Topic {
    /// The plainest heading, or the shared words once that has expired.
    pub fn label(&self) -> String {
        self.headings.first().map_or_else(
            || capitalised(&self.words.join(" ")),
            |heading| calmed(heading.text()),
        )
    }
}

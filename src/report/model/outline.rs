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
    /// Its label, which may be cut from a longer heading, and then every heading in it. The head of
    /// a list has only a label.
    pub headings: Vec<Quote>,
    /// A label in words that several sites share, for when the headings have expired.
    pub shared_label: String,
    /// The median length that its pages give to it, without its subsections in the outline.
    pub typical_words: u32,
    /// What its headings and their opening text mean, with the report's theme taken off.
    #[schema(value_type = Option<String>)]
    pub meaning: Option<Packed>,
}

impl Topic {
    /// The plainest heading, or the shared words once that has expired.
    pub fn label(&self) -> String {
        match self.headings.first() {
            Some(heading) => capitalised_label(heading.text()),
            None if self.shared_label.is_empty() => capitalised(&self.words.join(" ")),
            None => capitalised_label(&self.shared_label),
        }
    }
}

/// A label with a capital, unless it opens with a name such as "iPhone" or "apt-get".
fn capitalised_label(text: &str) -> String {
    let first = text.split(' ').next().unwrap_or_default();
    if first.chars().all(char::is_lowercase) {
        capitalised(text)
    } else {
        calmed(text)
    }
}

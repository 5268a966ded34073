//! The questions that searchers ask and pages answer.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::language::meaning::Packed;
use crate::report::quote::Quote;
use crate::report::wording::calmed;

/// One question in all its wordings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Question {
    /// As "People also ask" has it.
    pub also_asked: Option<String>,
    /// As the pages have it.
    pub wordings: Vec<Quote>,
    /// The words that a draft is scored on. None if only one page asks it, or if no word tells it
    /// from another.
    pub words: Vec<String>,
    /// A wording in words that several sites share, for when the others have expired.
    pub shared_label: String,
    pub in_faq: Vec<u32>,
    pub in_headings: Vec<u32>,
    /// What its wordings and the openings of their answers mean, with the report's theme taken off.
    #[schema(value_type = Option<String>)]
    pub meaning: Option<Packed>,
}

impl Question {
    /// Its best wording, or its shared words once the pages' wordings have expired.
    pub fn label(&self) -> String {
        let wording = self
            .also_asked
            .as_deref()
            .or(self.wordings.first().map(Quote::text));
        let shared = Some(self.shared_label.as_str()).filter(|label| !label.is_empty());
        wording
            .or(shared)
            .map_or_else(|| self.words.join(" "), calmed)
    }

    /// The pages that ask it.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks = [self.in_faq.as_slice(), &self.in_headings].concat();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// Where it was found, in words.
    pub fn origins(&self) -> String {
        let origins = [
            (self.also_asked.is_some(), "people also ask"),
            (!self.in_faq.is_empty(), "FAQ markup"),
            (!self.in_headings.is_empty(), "headings"),
        ];
        origins
            .iter()
            .filter(|(found, _)| *found)
            .map(|(_, name)| *name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

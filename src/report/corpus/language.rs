//! The language in which a report counts words.

use std::cmp::Reverse;

use crate::language::Language;
use crate::report::input::Input;

/// The one asked for, else that of most pages, the best ranked deciding a tie.
pub fn report_language(input: &Input, found: &[Option<Language>]) -> Language {
    let pages_in = |language: &Language| {
        found
            .iter()
            .filter(|other| **other == Some(*language))
            .count()
    };
    let commonest = || {
        found
            .iter()
            .flatten()
            .copied()
            .min_by_key(|language| Reverse(pages_in(language)))
    };
    input
        .search
        .language
        .as_deref()
        .and_then(Language::from_tag)
        .or_else(commonest)
        .unwrap_or_default()
}

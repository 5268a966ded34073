//! The brief's own words, from one file for each language in `wording/`.
//!
//! A file has named lists, as [`crate::word_lists`] reads them. `[labels]` holds lines of
//! `name = text`, in which `{braces}` mark a gap to fill. `en.txt` says what each list is for.

use crate::report::wording::thousands;
use crate::word_lists;

/// English comes first, and serves every language that has no file.
pub const FILES: [(&str, &str); 5] = [
    ("en", include_str!("wording/en.txt")),
    ("de", include_str!("wording/de.txt")),
    ("es", include_str!("wording/es.txt")),
    ("fr", include_str!("wording/fr.txt")),
    ("pt", include_str!("wording/pt.txt")),
];

/// The words of one language.
#[derive(Clone, Copy)]
pub struct Wording {
    pub code: &'static str,
    file: &'static str,
}

impl Wording {
    pub fn of(language: &str) -> Self {
        let own = FILES.into_iter().find(|(code, _)| *code == language);
        let (code, file) = own.unwrap_or(FILES[0]);
        Self { code, file }
    }

    pub fn list(self, name: &str) -> impl Iterator<Item = &'static str> {
        word_lists::list(self.file, name)
    }

    /// Every label, as its name and its text.
    pub fn labels(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.list("labels")
            .filter_map(|line| line.split_once(" = "))
    }

    pub fn label(self, name: &str) -> &'static str {
        let found = self.labels().find(|(known, _)| *known == name);
        debug_assert!(found.is_some(), "{}.txt has no label {name}", self.code);
        found.map_or("", |(_, text)| text)
    }

    /// A label with its gaps filled.
    pub fn phrase(self, name: &str, values: &[(&str, &str)]) -> String {
        filled(self.label(name), values).unwrap_or_default()
    }

    pub fn number(self, number: u32) -> String {
        thousands(number).replace(',', self.label("thousands"))
    }

    pub fn between(self, low: u32, high: u32) -> String {
        if low == high {
            self.number(low)
        } else {
            format!("{}–{}", self.number(low), self.number(high))
        }
    }
}

/// `template` with each gap replaced by its value, or `None` if a gap has none. Braces inside a
/// value are left as they are.
pub fn filled(template: &str, values: &[(&str, &str)]) -> Option<String> {
    let mut pieces = template.split('{');
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (gap, after) = piece.split_once('}')?;
        let (_, value) = values.iter().find(|(name, _)| *name == gap)?;
        text.extend([*value, after]);
    }
    Some(text)
}

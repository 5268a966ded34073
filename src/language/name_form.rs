//! A word as part of a name: how it is capitalised, and what all its spellings have in common.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::split::is_apostrophe;
use super::{Language, WordList};

const ENDINGS: WordList = WordList::named("name.ending");
/// Letters that must be left when a case ending is taken off.
const SHORTEST_ROOT: usize = 4;

/// Where a word has its capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Casing {
    /// A number, or a word of a script that has no capitals.
    None,
    /// "coffee"
    Lower,
    /// "Brazil"
    Initial,
    /// "HubSpot", "iPhone"
    Mixed,
    /// "NIST", "G2"
    Upper,
}

impl Casing {
    pub fn of(word: &str) -> Self {
        let word = without_suffix(word);
        let capitals = word.chars().filter(|letter| letter.is_uppercase()).count();
        let has_small = word.contains(char::is_lowercase);
        match (capitals, has_small) {
            (0, false) => Self::None,
            (0, true) => Self::Lower,
            (_, false) => Self::Upper,
            (1, true) if word.starts_with(char::is_uppercase) => Self::Initial,
            (_, true) => Self::Mixed,
        }
    }

    pub fn has_capital(self) -> bool {
        !matches!(self, Self::None | Self::Lower)
    }
}

/// A word without what is plainly joined to it: "HubSpot's", "Ankara'da", "Google은". The
/// apostrophe of "O'Reilly" or "dell'" joins nothing.
pub fn without_suffix(word: &str) -> &str {
    let is_hangul = |letter| matches!(letter, '가'..='힣');
    let suffix = word.char_indices().find(|&(at, letter)| {
        let is_particle = is_hangul(letter) && word.starts_with(|first: char| first.is_ascii());
        let is_inside = at > 1 && at + letter.len_utf8() < word.len();
        is_particle || (is_inside && is_apostrophe(letter))
    });
    suffix.map_or(word, |(at, _)| &word[..at])
}

/// What a folded word has in common with its other spellings and cases: "São" with "Sao", "U.S"
/// with "US", "Москве" with "Москва". A stemmer would also join "Paulo" with "Paula".
pub(super) fn root(folded: &str, language: Language) -> String {
    let mut root = without_accents(without_suffix(folded));
    if root.split('.').all(|part| part.len() == 1) {
        root.retain(|letter| letter != '.');
    }
    // Endings go one after another, since a name may itself end like a case: "Газпром", "Paris".
    while let Some(rest) = ENDINGS
        .in_language(language)
        .filter_map(|ending| root.strip_suffix(ending))
        .find(|rest| rest.chars().count() >= SHORTEST_ROOT)
    {
        root.truncate(rest.len());
    }
    root
}

/// Only Latin letters lose their marks. In other scripts a mark makes another letter.
fn without_accents(word: &str) -> String {
    if word.is_ascii() {
        return word.into();
    }
    let bare: String = word.nfd().filter(|&c| !is_combining_mark(c)).collect();
    if bare.is_ascii() { bare } else { word.into() }
}

//! The named word lists of `data/`. Its README has the format, and what each list is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Language;
use crate::word_lists;

/// The file of words that belong to no one language, such as the names of sites.
const ANY: &str = "any";

const FILES: &[(&str, &str)] = &[
    ("any", include_str!("data/any.txt")),
    ("de", include_str!("data/de.txt")),
    ("en", include_str!("data/en.txt")),
    ("es", include_str!("data/es.txt")),
    ("fr", include_str!("data/fr.txt")),
    ("it", include_str!("data/it.txt")),
    ("ja", include_str!("data/ja.txt")),
    ("nl", include_str!("data/nl.txt")),
    ("pt", include_str!("data/pt.txt")),
    ("ro", include_str!("data/ro.txt")),
    ("ru", include_str!("data/ru.txt")),
    ("zh", include_str!("data/zh.txt")),
];

/// Each word of a list, after the code of its file.
type Words = Vec<(&'static str, &'static str)>;

static LISTS: LazyLock<BTreeMap<&str, Words>> = LazyLock::new(|| {
    let mut lists: BTreeMap<&str, Words> = BTreeMap::new();
    for &(code, file) in FILES {
        let headings = file.lines().filter(|line| line.starts_with('['));
        for name in headings.map(|line| line.trim_end().trim_matches(['[', ']'])) {
            let words = word_lists::list(file, name).flat_map(str::split_whitespace);
            lists
                .entry(name)
                .or_default()
                .extend(words.map(|word| (code, word)));
        }
    }
    lists
});

/// A list that each language's file may have under `[name]`.
#[derive(Clone, Copy, Debug)]
pub struct WordList(&'static str);

impl WordList {
    pub const fn named(name: &'static str) -> Self {
        Self(name)
    }

    /// The words of one language, with those of `any.txt`.
    pub fn in_language(self, language: Language) -> impl Iterator<Item = &'static str> {
        self.words()
            .iter()
            .filter(move |(code, _)| *code == language.code() || *code == ANY)
            .map(|(_, word)| *word)
    }

    fn words(self) -> &'static [(&'static str, &'static str)] {
        debug_assert!(LISTS.contains_key(self.0), "no file has [{}]", self.0);
        LISTS.get(self.0).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(list: &'static str, code: &str, word: &str) -> bool {
        let language = Language::from_tag(code).unwrap();
        WordList::named(list)
            .in_language(language)
            .any(|listed| listed == word)
    }

    #[test]
    fn a_language_has_its_own_words_and_those_of_no_language() {
        assert!(has("title.how-to", "it", "come"));
        assert!(!has("title.how-to", "en", "come"));
        assert!(has("host.video", "pl", "vimeo"));
    }
}

//! How many ordinary web pages use a phrase. "Features" and "team" are rare enough in the language,
//! and yet stand in a page on anything. `data/README.md` has the source.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Language;

type Percentages = FxHashMap<&'static str, u8>;

static ENGLISH: LazyLock<Percentages> = LazyLock::new(|| read(include_str!("data/web/en.tsv")));
static GERMAN: LazyLock<Percentages> = LazyLock::new(|| read(include_str!("data/web/de.tsv")));

/// From 0 to 1, for a phrase in lower case. It is 0 if few pages have the phrase, and in a language
/// that has no table.
pub fn web_share(language: Language, phrase: &str) -> f64 {
    let table = match language.code() {
        "en" => &ENGLISH,
        "de" => &GERMAN,
        _ => return 0.0,
    };
    table
        .get(phrase)
        .map_or(0.0, |percent| f64::from(*percent) / 100.0)
}

fn read(table: &'static str) -> Percentages {
    let entry = |line: &'static str| {
        let (phrase, percent) = line.split_once('\t')?;
        Some((phrase, percent.parse().ok()?))
    };
    table.lines().filter_map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_any_page_has_a_share_and_that_of_one_subject_has_none() {
        let english = Language::default();
        assert!(web_share(english, "features") > 0.15);
        assert_eq!(
            web_share(english, "feature"),
            web_share(english, "features")
        );
        assert_eq!(web_share(english, "pothos"), 0.0);
        assert!(web_share(Language::from_tag("de").unwrap(), "menschen") > 0.15);
    }
}

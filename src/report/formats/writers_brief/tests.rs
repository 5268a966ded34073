//! The wording files and the title ideas. `report/tests/writers_brief.rs` has whole briefs.

use super::title_ideas::title_ideas;
use super::wording::{FILES, Wording, filled};
use crate::report::{FormatShare, PageType, Pattern, Report, Topic};

fn gaps(text: &str) -> Vec<String> {
    let pieces = text.split('{').skip(1);
    let gaps = pieces.map(|piece| piece.split('}').next().unwrap().to_lowercase());
    gaps.collect()
}

#[test]
fn every_language_has_every_label_with_the_same_gaps() {
    let labels = |code| -> Vec<_> {
        let labels = Wording::of(code).labels();
        labels.map(|(name, text)| (name, gaps(text))).collect()
    };
    for (code, _) in FILES {
        assert_eq!(labels(code), labels("en"), "{code}");
    }
}

#[test]
fn every_language_has_every_list_and_three_tails_that_need_nothing() {
    let names = FILES[0].1.lines().filter_map(|line| line.strip_prefix('['));
    for name in names.map(|name| name.trim_end_matches(']')) {
        let needed = if name.starts_with("titles.") { 3 } else { 1 };
        for (code, _) in FILES {
            let entries = Wording::of(code).list(name);
            let plain = entries.filter(|entry| gaps(entry).is_empty());
            assert!(plain.count() >= needed, "{code}: {name}");
        }
    }
}

#[test]
fn numbers_are_written_as_the_language_writes_them() {
    let written = ["en", "de", "fr", "ja"].map(|code| Wording::of(code).between(950, 12_500));
    assert_eq!(
        written,
        ["950–12,500", "950–12.500", "950–12\u{a0}500", "950–12,500"]
    );
}

#[test]
fn braces_in_a_value_are_no_gap() {
    let values = [("one", "{two}"), ("two", "2")];
    assert_eq!(filled("{one} {two}", &values).unwrap(), "{two} 2");
    assert_eq!(filled("{three}", &values), None);
}

/// A ranking of 2031 whose titles have a number and a year, with a list of six in its outline.
fn ranking_of(page_type: PageType) -> Report {
    let mut report = Report::default();
    report.search.time = "2031-03-01T00:00:00Z".parse().ok();
    report.intent.formats = vec![FormatShare {
        page_type,
        percent: 100,
        ranks: vec![1],
    }];
    for pattern in [Pattern::NUMBER, Pattern::YEAR] {
        report.titles.patterns.push(Pattern {
            pattern: pattern.into(),
            ranks: vec![1],
        });
    }
    let topic = |level| Topic {
        level,
        ..Topic::default()
    };
    report.outline = [2, 3, 3, 3, 3, 3, 3, 2].map(topic).into();
    report
}

fn ideas(language: &str, keyword: &str, page_type: PageType) -> Vec<String> {
    let mut report = ranking_of(page_type);
    report.keyword = keyword.to_lowercase();
    title_ideas(&report, keyword, Wording::of(language))
}

#[test]
fn titles_follow_the_number_and_the_year_of_those_that_rank() {
    assert_eq!(
        ideas("en", "Best tents", PageType::Comparison),
        [
            "Best tents: 6 options compared",
            "Best tents: a comparison for 2031",
            "Best tents: the options side by side"
        ]
    );
}

#[test]
fn a_title_repeats_no_number_year_or_word_of_the_keyword() {
    assert_eq!(
        ideas("en", "Top 10 tent options 2030", PageType::Comparison),
        [
            "Top 10 tent options 2030: strengths, limits and prices",
            "Top 10 tent options 2030: how to choose"
        ]
    );
}

#[test]
fn a_keyword_that_asks_is_punctuated_as_its_language_does() {
    let first = |language, keyword| ideas(language, keyword, PageType::Guide).remove(0);
    assert_eq!(
        first("en", "How to pitch a tent"),
        "How to pitch a tent: 6 steps that work"
    );
    assert_eq!(
        first("en", "What is a bivvy"),
        "What is a bivvy? The answer for 2031"
    );
    assert_eq!(
        first("en", "Island camping"),
        "Island camping: what to know in 2031"
    );
    assert_eq!(
        first("es", "¿Qué es un vivac?"),
        "¿Qué es un vivac? La respuesta en 2031"
    );
    assert_eq!(
        first("fr", "Qu’est-ce qu’un bivouac"),
        "Qu’est-ce qu’un bivouac\u{a0}? La réponse en 2031"
    );
    assert_eq!(
        first("de", "Zelt kaufen"),
        "Zelt kaufen: Was Sie 2031 wissen sollten"
    );
}

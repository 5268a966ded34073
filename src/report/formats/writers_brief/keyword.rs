//! The keyword as a title would spell it. People search in small letters, but "CRM", "HubSpot" and
//! every German noun need their capitals back.

use std::collections::BTreeMap;

use crate::report::Report;
use crate::report::wording::capitalised;

/// The keyword, each word as the pages mostly write it inside a sentence.
pub fn respelled(report: &Report) -> String {
    let written = written_words(report);
    let mut keyword = String::new();
    for piece in report.keyword.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        keyword.push_str(usual_spelling(word, &written));
        keyword.push_str(&piece[word.len()..]);
    }
    // A name such as "iPhone" keeps its small letter.
    let first_word = keyword.split(is_separator).next().unwrap_or_default();
    if first_word.contains(char::is_uppercase) {
        keyword
    } else {
        capitalised(&keyword)
    }
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric()
}

/// Words whose capitals, if any, are their own: not those of a heading or of a sentence's start.
fn written_words(report: &Report) -> Vec<&str> {
    let terms = report.terms.iter().chain([&report.keyword_use]);
    let examples = terms.filter_map(|term| term.example.as_ref());
    let points = report
        .points
        .iter()
        .filter_map(|point| point.quote.as_ref());
    let pages = report.pages.iter();
    let descriptions = pages.filter_map(|page| page.description.as_deref());
    let sentences = examples
        .chain(points)
        .map(|quote| quote.text())
        .chain(descriptions)
        .flat_map(|text| text.split(['.', '!', '?', ':']));

    let mut written = Vec::new();
    for sentence in sentences {
        written.extend(words(sentence).skip(1));
    }
    for term in &report.terms {
        written.extend(words(&term.term));
    }
    for name in &report.names {
        if !name.name.contains(' ') {
            written.extend(words(&name.name));
        }
    }
    written
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The spelling of `word` that is over half of those written. Capitals that the user typed stay.
fn usual_spelling<'a>(word: &'a str, written: &[&'a str]) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for spelling in written {
        if spelling.to_lowercase() == word {
            *counts.entry(spelling).or_default() += 1;
        }
    }
    let total: usize = counts.values().sum();
    let usual = counts.into_iter().find(|(_, count)| 2 * count > total);
    usual.map_or(word, |(spelling, _)| spelling)
}

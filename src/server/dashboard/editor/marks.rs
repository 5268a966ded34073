//! What the editor highlights in a draft: the report's terms, and passages that were copied.

use std::ops::Range;

use serde::Serialize;

use crate::report::{Report, Scorer, TermState};

/// A longer draft is scored but not highlighted, so that typing stays quick. In UTF-16 units, as
/// the script counts.
pub const LONGEST_HIGHLIGHTED: usize = 300_000;

/// Where it starts and ends in UTF-16 units, which term it is, and whether it is a fault: an
/// overused term, or a copied passage, which has no term.
#[derive(Serialize)]
pub struct Mark(usize, usize, Option<usize>, bool);

/// In order, and never overlapping.
pub fn marks(report: &Report, text: &str) -> Vec<Mark> {
    if text.encode_utf16().nth(LONGEST_HIGHLIGHTED).is_some() {
        return Vec::new();
    }
    let scorer = Scorer::new(report);
    let mut found: Vec<(Range<usize>, Option<usize>)> = Vec::new();
    for passage in scorer.copied_ranges(text) {
        found.extend(lines_of(text, passage).map(|line| (line, None)));
    }
    let uses = scorer.highlights(text).into_iter();
    found.extend(uses.map(|used| (used.range, Some(used.term))));
    // The sort is stable, so a passage goes before a term that starts with it.
    found.sort_by_key(|(bytes, _)| bytes.start);

    let mut marks = Vec::new();
    let mut bytes_done = 0;
    let mut units_done = 0;
    for (bytes, term) in found {
        if bytes.start < bytes_done {
            continue;
        }
        let start = units_done + text[bytes_done..bytes.start].encode_utf16().count();
        units_done = start + text[bytes.clone()].encode_utf16().count();
        bytes_done = bytes.end;
        let is_fault = term.is_none_or(|term| is_overused(report, term));
        marks.push(Mark(start, units_done, term, is_fault));
    }
    marks
}

/// The script draws each line apart, so a passage is cut at its line breaks.
fn lines_of(text: &str, passage: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = passage.start;
    let lines = text[passage].split('\n').map(move |line| {
        let bytes = start..start + line.len();
        start = bytes.end + 1;
        bytes
    });
    lines.filter(|line| !line.is_empty())
}

fn is_overused(report: &Report, term: usize) -> bool {
    let count = report
        .draft
        .as_ref()
        .and_then(|draft| draft.terms.get(term));
    count.is_some_and(|count| count.state == TermState::High)
}

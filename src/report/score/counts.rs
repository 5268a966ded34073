//! The plain counts of an assessment, which are the same in both versions of the score.

use crate::language::{Lexicon, Stems};
use crate::report::model::{Assessment, Report, Term, TermCount, TermState};
use crate::report::wording::plural;

pub const NO_SCORE: &str =
    "There is no score: it takes three pages to compare with, and terms that they share.";
/// A term is overused at this many times the top of its typical range.
const OVERUSE: f64 = 2.0;

pub fn is_scored(report: &Report) -> bool {
    report.structure.is_some() && !report.terms.is_empty()
}

/// An assessment without a score, of a text with these `uses` of each term.
pub fn counted(
    report: &Report,
    text: &Stems,
    uses: &[u32],
    length: u32,
    lexicon: &mut Lexicon,
) -> Assessment {
    let levels = text.sentences.iter().map(|sentence| sentence.heading);
    let keyword = Stems::plain(&report.keyword, lexicon);
    let terms = report.terms.iter().zip(uses);
    Assessment {
        words: length,
        headings: levels.filter(|level| matches!(level, Some(2 | 3))).count() as u32,
        keyword_count: text.find(&keyword).count() as u32,
        terms: terms.map(|(term, &uses)| term_count(term, uses)).collect(),
        ..Assessment::default()
    }
}

fn term_count(term: &Term, count: u32) -> TermCount {
    let state = match term.typical {
        _ if count == 0 => TermState::Missing,
        Some(typical) if count < typical.low => TermState::Low,
        Some(typical) if count > typical.high => TermState::High,
        _ => TermState::InRange,
    };
    TermCount { count, state }
}

pub fn overuse_warnings(report: &Report, uses: &[u32], length: u32) -> Vec<String> {
    let structure = report.structure.as_ref();
    let median = structure.map_or(0, |structure| structure.words.median);
    // A longer text than the typical one has room for more uses.
    let room = (f64::from(length) / f64::from(median.max(1))).max(1.0);
    let warning = |(term, &count): (&Term, &u32)| {
        let typical = term.typical?;
        let is_overused = f64::from(count) > OVERUSE * room * f64::from(typical.high);
        let times = plural(count as usize, "time");
        is_overused.then(|| format!("“{}” is used {times}; {typical} is typical.", term.term))
    };
    report.terms.iter().zip(uses).filter_map(warning).collect()
}

pub fn bare_heading_warning(count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "A heading earns nothing until it has text under it; the draft has {count} without."
        )
    })
}

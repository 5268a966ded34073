//! The score of reports that were stored as version 1. It counts terms, headings and length.
//!
//! Such a report has no points, names or vectors, and its pages' scores were worked out this way,
//! so its drafts must be too. Nothing here may change: a test holds it to a stored report.

mod fixes;
mod padding;
mod rubric;
mod worth;

pub use fixes::fix_action;

use super::counts::{NO_SCORE, bare_heading_warning, counted, is_scored, overuse_warnings};
use super::terms::TermGoals;
use crate::language::{Lexicon, MOST_WORDS, Stems};
use crate::report::model::{Assessment, Report};
use crate::report::wording::{thousands, unit};
use rubric::{Marks, Rubric};

/// Repeats earn a warning once they are more than one word in this many.
const REPEATS_ONE_IN: u32 = 10;

pub fn assess(report: &Report, mut text: Stems, lexicon: &mut Lexicon) -> Assessment {
    padding::discount_examples(&mut text, &report.terms, lexicon);
    let marks = rubric(report, lexicon).mark(&text);
    let mut assessment = Assessment {
        outline: marks.outline.clone(),
        questions: marks.questions.clone(),
        warnings: warnings(report, &marks, &text),
        ..counted(report, &text, &marks.counts, marks.length, lexicon)
    };
    if is_scored(report) {
        assessment.score = Some(marks.score());
        assessment.parts = marks.parts();
        assessment.fixes = fixes::best_fixes(report, &marks, &assessment);
    }
    assessment
}

/// The score that these counts would earn.
pub fn score_counted(report: &Report, counted: &Assessment, lexicon: &mut Lexicon) -> u32 {
    let counts = counted.terms.iter().map(|term| term.count).collect();
    let outline = counted.outline.clone();
    let questions = counted.questions.clone();
    rubric(report, lexicon)
        .marks_for(counts, outline, questions, counted.words)
        .score()
}

fn rubric(report: &Report, lexicon: &mut Lexicon) -> Rubric {
    let terms = TermGoals::of(&report.terms, lexicon);
    let structure = report.structure.as_ref();
    let length = structure.map_or(0, |structure| structure.words.low);
    Rubric::new(terms, &report.outline, &report.questions, length, lexicon)
}

fn warnings(report: &Report, marks: &Marks, text: &Stems) -> Vec<String> {
    let unit = unit(report.counted_in());
    let mut warnings = Vec::new();
    if !is_scored(report) {
        warnings.push(NO_SCORE.into());
    }
    if text.words.len() >= MOST_WORDS {
        warnings.push(format!(
            "Only the first {} words were counted.",
            thousands(MOST_WORDS as u32)
        ));
    }
    if marks.stuffed > 0 {
        warnings.push(format!(
            "{} {unit} earn nothing: they stand in stretches that are mostly listed terms.",
            thousands(marks.stuffed)
        ));
    }
    warnings.extend(bare_heading_warning(marks.bare_headings));
    let repeats = text.words.iter().filter(|word| word.repeated);
    let repeated: u32 = repeats.map(|word| word.length).sum();
    if repeated > text.length() / REPEATS_ONE_IN {
        warnings.push(format!(
            "{} {unit} earn nothing: they repeat earlier passages or the report's examples.",
            thousands(repeated)
        ));
    }
    warnings.extend(overuse_warnings(report, &marks.counts, marks.length));
    warnings
}

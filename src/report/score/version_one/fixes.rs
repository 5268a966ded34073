//! What to change in a draft, the most rewarding first.

use super::rubric::Marks;
use crate::report::model::{Aspect, Assessment, Coverage, Fix, Report, Term};
use crate::report::statistics::tenths;
use crate::report::wording::{thousands, unit};

const MOST_FIXES: usize = 10;

/// The fixes that would gain most points.
pub fn best_fixes(report: &Report, marks: &Marks, assessment: &Assessment) -> Vec<Fix> {
    let mut fixes: Vec<Fix> = Vec::new();
    for item in &marks.items {
        // One heading earns for a section and for the question that it asks, so they are one fix.
        let is_its_section = |fix: &&mut Fix| {
            fix.part == Aspect::Outline
                && item.part == Aspect::Questions
                && report.outline[fix.index].words == report.questions[item.index].words
        };
        match fixes.iter_mut().find(is_its_section) {
            Some(section) => section.points += item.gain,
            None => fixes.push(Fix {
                action: fix_action(report, assessment, item.part, item.index),
                points: item.gain,
                part: item.part,
                index: item.index,
                source: None,
            }),
        }
    }
    fixes.sort_by(|a, b| b.points.total_cmp(&a.points));
    for fix in &mut fixes {
        fix.points = tenths(fix.points);
    }
    fixes.retain(|fix| fix.points > 0.0);
    fixes.truncate(MOST_FIXES);
    fixes
}

/// What to do about the term, topic or question at `index`, or about the length.
pub fn fix_action(report: &Report, draft: &Assessment, part: Aspect, index: usize) -> String {
    let of_pages = |count: usize| format!("{count} of {} pages", report.compared());
    let is_mentioned = |found: &[Coverage]| found.get(index) == Some(&Coverage::Mentioned);
    let action = match part {
        Aspect::Terms => report
            .terms
            .get(index)
            .zip(draft.terms.get(index))
            .map(|(term, own)| term_fix(term, own.count, &of_pages(term.uses.len()))),
        Aspect::Outline => report.outline.get(index).map(|topic| {
            let verb = if is_mentioned(&draft.outline) {
                "Give a heading to"
            } else {
                "Add a section on"
            };
            format!(
                "{verb} “{}”; {} have one.",
                topic.label(),
                of_pages(topic.ranks.len())
            )
        }),
        Aspect::Questions => report.questions.get(index).map(|question| {
            format!(
                "Answer “{}”{}",
                question.label(),
                if is_mentioned(&draft.questions) {
                    " under its own heading."
                } else {
                    ""
                }
            )
        }),
        Aspect::Points | Aspect::Names => None,
        Aspect::Length => report.structure.as_ref().map(|structure| {
            let low = structure.words.low;
            let unit = unit(report.counted_in());
            format!(
                "Write about {} more {unit}, to reach {}.",
                thousands(low.saturating_sub(draft.words)),
                thousands(low)
            )
        }),
    };
    action.unwrap_or_default()
}

fn term_fix(term: &Term, count: u32, pages: &str) -> String {
    match term.typical {
        Some(typical) if count > 0 => format!(
            "Use “{}” more: you have {count}, and {typical} is typical.",
            term.term
        ),
        _ => format!("Use “{}”; {pages} do.", term.term),
    }
}

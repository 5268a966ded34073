//! The user's page beside the ranking pages, and what to do where it falls short.

use crate::report::formats::view::{Block, Cell, Table, Tone, text};
use crate::report::model::{Check, CheckVerdict, Report};

pub fn audit(report: &Report) -> Vec<Block> {
    let checks = report.draft.as_ref().map_or(&[][..], |draft| &draft.audit);
    if checks.is_empty() {
        return Vec::new();
    }
    let columns = ["Check", "Your page", "Ranking pages", "Verdict"].map(text);
    let mut blocks = vec![Block::Table(Table::new(columns, checks.iter().map(row)))];
    let advice: Vec<_> = checks
        .iter()
        .filter_map(|check| Some((0, check.advice.as_deref()?.into())))
        .collect();
    if !advice.is_empty() {
        blocks.push(Block::List(advice));
    }
    blocks
}

fn row(check: &Check) -> [Cell; 4] {
    let tone = match check.verdict {
        CheckVerdict::Good => Tone::Good,
        CheckVerdict::Weak => Tone::Fair,
        CheckVerdict::Missing => Tone::Poor,
        CheckVerdict::NotChecked => Tone::Quiet,
    };
    [
        check.subject.label().into(),
        check.ours.as_str().into(),
        check.theirs.as_str().into(),
        Cell::Badge(check.verdict.label().into(), tone),
    ]
}

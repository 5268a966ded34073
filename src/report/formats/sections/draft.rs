//! The user's own page: its score and its fixes.

use super::cells::{length_title, score_line};
use crate::report::formats::view::{Block, Cell, Table, number, text};
use crate::report::model::Report;

pub fn draft(report: &Report) -> Vec<Block> {
    let Some(draft) = &report.draft else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    if let Some(line) = draft.score.and(score_line(report)) {
        blocks.push(Block::Text(format!(
            "Coverage: {line}. It does not predict rank."
        )));
        let parts = draft.parts.iter().map(|part| {
            let points = Cell::Meter(format!("{:.1}", part.points), part.points / part.out_of);
            [
                part.part.label().into(),
                points,
                format!("{:.1}", part.out_of).into(),
            ]
        });
        blocks.push(Block::Table(Table::new(
            [text("Part"), number("Points"), number("Out of")],
            parts,
        )));
        let fixes = draft.fixes.iter().map(|fix| {
            [
                format!("+{:.1}", fix.points).into(),
                fix.action.as_str().into(),
            ]
        });
        let when_empty = if draft.score == Some(100) && draft.warnings.is_empty() {
            "Nothing is left to fix."
        } else {
            "No addition would raise the score."
        };
        blocks.push(Table::new([number("Gain"), text("Fix")], fixes).or(when_empty));
    }
    if !draft.copied.is_empty() {
        let passages = draft.copied.iter().map(|passage| {
            [
                format!("#{}", passage.rank).into(),
                Some(passage.start + 1).into(),
                Some(passage.words).into(),
            ]
        });
        let columns = [
            text("Copied from"),
            number("Starts at"),
            number(length_title(report)),
        ];
        blocks.push(Block::Detail(vec![Block::Table(Table::new(
            columns, passages,
        ))]));
    }
    blocks.extend(draft.warnings.iter().cloned().map(Block::Warning));
    blocks
}

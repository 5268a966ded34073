//! The user's own page: its fixes, and the parts of its score.

use super::cells::length_title;
use crate::report::formats::view::{Block, Cell, Table, Tone, number, text};
use crate::report::model::{Assessment, Report};
use crate::report::wording::listed;

pub fn draft(report: &Report) -> Vec<Block> {
    let Some(draft) = &report.draft else {
        return Vec::new();
    };
    let warnings = draft.warnings.iter().cloned().map(Block::Warning);
    let Some(score) = draft.score else {
        return warnings.collect();
    };
    let fixes = draft.fixes.iter().map(|fix| {
        let source = fix.source.and_then(|rank| report.page(rank));
        [
            Cell::Badge(format!("+{:.1}", fix.points), Tone::Good),
            fix.action.as_str().into(),
            source.map(|page| Cell::Site(page.url.clone())).into(),
        ]
    });
    let fixes = Table::new(
        [number("Gain"), text("Fix"), text("Source").detail()],
        fixes,
    );
    let when_empty = if score == 100 && draft.warnings.is_empty() {
        "Nothing is left to fix."
    } else {
        "No addition would raise the score."
    };
    let mut blocks = vec![fixes.or(when_empty)];
    blocks.extend(warnings);
    if !draft.copied.is_empty() {
        blocks.push(Block::Detail(vec![Block::Table(copied(report, draft))]));
    }
    blocks.extend(parts(draft, score));
    blocks
}

fn copied(report: &Report, draft: &Assessment) -> Table {
    let passages = draft.copied.iter().map(|passage| {
        [
            Cell::Ranks(vec![passage.rank]),
            (passage.start + 1).into(),
            passage.words.into(),
        ]
    });
    let columns = [
        text("Copied from"),
        number("Starts at"),
        number(length_title(report)),
    ];
    Table::new(columns, passages)
}

fn parts(draft: &Assessment, score: u32) -> [Block; 2] {
    let in_words = listed(draft.parts.iter().map(|part| {
        let name = part.part.label().to_lowercase();
        format!("{name} {:.0} of {:.0}", part.points, part.out_of)
    }));
    let rows = draft.parts.iter().map(|part| {
        [
            part.part.label().into(),
            Cell::Meter(format!("{:.1}", part.points), part.points / part.out_of),
            format!("{:.1}", part.out_of).into(),
        ]
    });
    let table = Table::new([text("Part"), number("Earned"), number("Out of")], rows);
    [
        Block::Digest(format!("The score of {score}: {in_words}.")),
        Block::Folded(
            format!("How the score of {score} adds up"),
            vec![Block::Table(table)],
        ),
    ]
}

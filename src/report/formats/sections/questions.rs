//! Questions and related searches.

use super::cells::{coverage, worded};
use crate::report::formats::view::{Block, Cell, Table, text};
use crate::report::model::Report;
use crate::report::wording::listed;

/// Rows in the terminal.
const SHORT_QUESTIONS: usize = 5;

pub fn questions(report: &Report) -> Vec<Block> {
    let rows = report.questions.iter().enumerate().map(|(at, question)| {
        let own = coverage(
            report
                .draft
                .as_ref()
                .and_then(|draft| draft.questions.get(at)),
        );
        [
            worded(question.label(), &question.wordings),
            own,
            question.origins().into(),
            Cell::Ranks(question.ranks()),
        ]
    });
    let table = Table::new(
        [
            text("Question"),
            text("Yours"),
            text("Found in").detail(),
            text("Pages"),
        ],
        rows,
    );
    let mut blocks = vec![table.short(SHORT_QUESTIONS).or("No questions were found.")];
    if !report.also_asked_supplied {
        blocks.push(Block::Note(
            "People also ask: not supplied by this ranking's source.".into(),
        ));
    }
    blocks.push(match &report.related_searches {
        None => Block::Note("Related searches: not supplied by this ranking's source.".into()),
        Some(searches) if searches.is_empty() => Block::Note("Related searches: none.".into()),
        Some(searches) => Block::Text(format!("Related searches: {}", listed(searches))),
    });
    blocks
}

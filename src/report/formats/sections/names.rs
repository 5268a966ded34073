//! The names, and the pages that use each.

use super::cells::coverage;
use crate::report::formats::view::{Block, Cell, Table, text};
use crate::report::model::Report;
use crate::report::wording::listed;

/// Rows in the terminal.
const SHORT_NAMES: usize = 5;

pub fn names(report: &Report) -> Vec<Block> {
    if report.names.is_empty() {
        return Vec::new();
    }
    let rows = report.names.iter().enumerate().map(|(at, name)| {
        let own = report.draft.as_ref().and_then(|draft| draft.names.get(at));
        [
            Cell::from(name.name.as_str()).noted(listed(&name.variants)),
            coverage(own),
            Cell::Ranks(name.ranks.clone()),
        ]
    });
    let table = Table::new([text("Name"), text("Yours"), text("Pages")], rows);
    let note = "The products, brands, places, people and standards that two or more sites name.";
    let mut blocks = vec![
        Block::Note(note.into()),
        Block::Table(table.short(SHORT_NAMES)),
    ];
    let rest = listed(report.names.iter().skip(SHORT_NAMES).map(|name| &name.name));
    if !rest.is_empty() {
        blocks.push(Block::Digest(format!("Also: {rest}")));
    }
    blocks
}

//! The schema.org types in use.

use crate::report::formats::view::{Block, Cell, Table, text};
use crate::report::model::Report;
use crate::report::wording::{listed, ranks};

pub fn schema(report: &Report) -> Vec<Block> {
    let (site, own): (Vec<_>, Vec<_>) = report.schema.iter().partition(|used| used.site_wide);
    let rows = own
        .iter()
        .map(|used| [used.name.as_str().into(), Cell::Ranks(used.ranks.clone())]);
    let mut blocks = vec![
        Table::new([text("Type"), text("Pages")], rows)
            .or("No compared page marks up its own content."),
    ];
    let site = listed(
        site.iter()
            .map(|used| format!("{} ({})", used.name, ranks(&used.ranks))),
    );
    if !site.is_empty() {
        blocks.push(Block::Note(format!("Site-wide types: {site}.")));
    }
    vec![Block::Detail(blocks)]
}

//! Titles and descriptions.

use crate::report::formats::view::{Block, Cell, Table, text};
use crate::report::model::{Report, Snippets};
use crate::report::wording::between;

pub fn titles(report: &Report) -> Vec<Block> {
    let describe = |(name, snippets): (&str, &Snippets)| {
        let length = snippets.characters.map(|length| {
            Block::Text(format!(
                "Typically {} characters; the longest has {}.",
                between(length.low, length.high),
                length.max
            ))
        });
        let rows = snippets.patterns.iter().map(|found| {
            [
                found.pattern.as_str().into(),
                Cell::Ranks(found.ranks.clone()),
            ]
        });
        let patterns =
            Table::new([text("Pattern"), text("Pages")], rows).or("No pattern was found.");
        [Some(Block::Subheading(name.into())), length, Some(patterns)]
            .into_iter()
            .flatten()
    };
    let mut blocks: Vec<_> = [
        ("Titles", &report.titles),
        ("Descriptions", &report.descriptions),
    ]
    .into_iter()
    .flat_map(describe)
    .collect();
    let titled = report.pages.iter().filter_map(|page| {
        let title =
            Cell::from(page.title.clone()?).noted(page.description.clone().unwrap_or_default());
        Some([Cell::Ranks(vec![page.rank]), title])
    });
    let table = Table::new([text("Page"), text("Title and description")], titled);
    if !table.rows.is_empty() {
        blocks.push(Block::Folded(
            "Every title and description".into(),
            vec![Block::Table(table)],
        ));
    }
    vec![Block::Detail(blocks)]
}

//! The vote on intent and format.

use crate::report::formats::view::{Block, Cell, Table, number, text};
use crate::report::model::Report;
use crate::report::wording::listed;

pub fn intent(report: &Report) -> Vec<Block> {
    let vote = &report.intent;
    if vote.shares.is_empty() {
        return Vec::new();
    }
    let share = |percent: u32| Cell::Meter(format!("{percent}%"), f64::from(percent) / 100.0);
    let intents = vote.shares.iter().map(|vote| {
        let features = listed(vote.features.iter().map(|feature| feature.label()));
        [
            vote.intent.label().into(),
            share(vote.percent),
            Cell::Ranks(vote.ranks.clone()),
            features.into(),
        ]
    });
    let formats = vote.formats.iter().map(|vote| {
        [
            vote.page_type.label().into(),
            share(vote.percent),
            Cell::Ranks(vote.ranks.clone()),
        ]
    });
    let intents = Block::Table(Table::new(
        [
            text("Intent"),
            number("Share"),
            text("Pages"),
            text("Result boxes"),
        ],
        intents,
    ));
    vec![
        Block::Note(
            "Each result whose kind is known votes, read or not, and a higher rank weighs more."
                .into(),
        ),
        // The summary has the leader; the groups matter when the user must choose one.
        if vote.mixed {
            intents
        } else {
            Block::Detail(vec![intents])
        },
        Block::Detail(vec![Block::Table(Table::new(
            [text("Format"), number("Share"), text("Pages")],
            formats,
        ))]),
    ]
}

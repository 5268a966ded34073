//! Length and structure, as a chart and as ranges.

use super::cells::length_title;
use crate::report::formats::view::{Bar, Block, Chart, Table, Tone, number, site_name, text};
use crate::report::model::{PageRow, Report, Spread};
use crate::report::wording::{between, capitalised, unit};

pub fn structure(report: &Report) -> Vec<Block> {
    let Some(structure) = &report.structure else {
        return Vec::new();
    };
    let draft = report.draft.as_ref().filter(|draft| draft.score.is_some());
    let row = |(name, spread, own): (&str, Spread, Option<u32>)| {
        let target = between(spread.low, spread.high);
        [
            name.into(),
            target.into(),
            own.into(),
            spread.min.into(),
            spread.median.into(),
            spread.max.into(),
        ]
    };
    let rows = [
        (
            length_title(report),
            structure.words,
            draft.map(|draft| draft.words),
        ),
        (
            "Subheadings",
            structure.headings,
            draft.map(|draft| draft.headings),
        ),
        ("Images", structure.images, None),
        ("Lists", structure.lists, None),
        ("Tables", structure.tables, None),
    ];
    let columns = [
        text("Main text"),
        number("Target"),
        number("Yours"),
        number("Least"),
        number("Median"),
        number("Most"),
    ];
    let bar = |page: &PageRow| {
        let site = site_name(&page.url);
        let tone = if page.compared {
            Tone::Plain
        } else {
            Tone::Quiet
        };
        Some(Bar {
            label: format!("#{} {site}", page.rank),
            value: page.words?,
            tone,
        })
    };
    let own = draft.map(|draft| Bar {
        label: "Your page".into(),
        value: draft.words,
        tone: Tone::Own,
    });
    let chart = Chart {
        caption: format!(
            "{} in each page. The shaded band is the target.",
            capitalised(unit(report.counted_in()))
        ),
        bars: report.pages.iter().filter_map(bar).chain(own).collect(),
        band: Some((structure.words.low, structure.words.high)),
    };
    vec![Block::Detail(vec![
        Block::Note(
            "The target is the middle half of the compared pages, so one very long page \
             cannot move it."
                .into(),
        ),
        Block::Chart(chart),
        Block::Table(Table::new(columns, rows.map(row))),
    ])]
}

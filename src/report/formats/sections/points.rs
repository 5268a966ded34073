//! The points, with their pages and figures, and where the sites disagree.

use super::cells::{coverage, quoted, sourced};
use crate::report::formats::view::{Block, Cell, Table, text};
use crate::report::model::{Figure, Point, Report};
use crate::report::wording::ranks;

/// Points in the terminal.
const SHORT_POINTS: usize = 6;

const NOTE: &str = "What two or more sites say, each in one page's words. \
    Make the points in your own, and check their figures.";

pub fn points(report: &Report) -> Vec<Block> {
    // A report that was made without word vectors never looked for points.
    if report.theme.is_none() {
        return Vec::new();
    }
    if report.points.is_empty() {
        return vec![Block::Text("No two sites make the same point.".into())];
    }
    let rows = report.points.iter().enumerate().map(|(at, point)| {
        let own = report.draft.as_ref().and_then(|draft| draft.points.get(at));
        let section = point.section.and_then(|place| report.outline.get(place));
        [
            sourced(report, point).noted(figures(point)),
            coverage(own),
            section.map(|topic| topic.label()).into(),
            Cell::Ranks(point.ranks.clone()),
        ]
    });
    let columns = [text("Point"), text("Yours"), text("Section"), text("Pages")];
    let table = Block::Table(Table::new(columns, rows));
    let mut blocks = vec![Block::Note(NOTE.into()), Block::Detail(vec![table])];
    // Quotations read better across the whole terminal than in a column.
    for (at, point) in report.points.iter().enumerate().take(SHORT_POINTS) {
        let own = report.draft.as_ref().and_then(|draft| draft.points.get(at));
        let own = own.map_or_else(String::new, |own| format!("; yours: {}", own.label()));
        let pages = ranks(&point.ranks);
        blocks.push(Block::Digest(format!("{}, on {pages}{own}", worded(point))));
    }

    let disputed = report.points.iter().filter(|point| point.disputed);
    let disputes: Vec<_> = disputed.map(|point| (0, dispute(point).into())).collect();
    if !disputes.is_empty() {
        blocks.push(Block::Subheading("Where sites disagree".into()));
        blocks.push(Block::List(disputes));
    }
    blocks
}

fn worded(point: &Point) -> String {
    point.quote.as_ref().map_or_else(|| point.label(), quoted)
}

/// As in "8% (#3 #4); $50/year (#3)".
fn figures(point: &Point) -> String {
    with_pages(point.figures.iter())
}

fn dispute(point: &Point) -> String {
    let side = |differs: bool| {
        with_pages(
            point
                .figures
                .iter()
                .filter(|figure| figure.differs == differs),
        )
    };
    format!("{} against {}: {}", side(false), side(true), worded(point))
}

fn with_pages<'a>(figures: impl Iterator<Item = &'a Figure>) -> String {
    let each = figures.map(|figure| format!("{} ({})", figure.value, ranks(&figure.ranks)));
    each.collect::<Vec<_>>().join("; ")
}

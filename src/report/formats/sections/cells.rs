//! Cells and phrases that several sections use.

use crate::report::formats::view::{Cell, Tone};
use crate::report::model::{Coverage, Point, Report};
use crate::report::quote::Quote;
use crate::report::wording::listed;

/// Wordings shown beside a label.
const OTHER_WORDINGS: usize = 3;

pub fn quoted(quote: &Quote) -> String {
    format!("“{}” (#{})", quote.text(), quote.rank)
}

/// A point's quotation with its source, or its shared words once that has expired.
pub fn sourced(report: &Report, point: &Point) -> Cell {
    let Some(quote) = &point.quote else {
        return point.label().into();
    };
    let text = format!("“{}”", quote.text());
    match report.page(quote.rank) {
        Some(page) => Cell::Sourced(text, page.url.clone()),
        None => Cell::Text(text),
    }
}

pub fn coverage(found: Option<&Coverage>) -> Cell {
    let tone = match found {
        Some(Coverage::Covered) => Tone::Good,
        Some(Coverage::Mentioned | Coverage::NoFigure) => Tone::Fair,
        Some(Coverage::Missing) => Tone::Poor,
        Some(Coverage::NotScored) | None => Tone::Quiet,
    };
    found
        .map(|found| Cell::Badge(found.label().into(), tone))
        .into()
}

/// A label, with a few other pages' wordings in small print.
pub fn worded(label: String, wordings: &[Quote]) -> Cell {
    let others = wordings
        .iter()
        .filter(|quote| !quote.text().eq_ignore_ascii_case(&label))
        .take(OTHER_WORDINGS);
    let others = listed(others.map(quoted));
    Cell::from(label).noted(others)
}

pub fn length_title(report: &Report) -> &'static str {
    if report.counted_in().counts_characters() {
        "Characters"
    } else {
        "Words"
    }
}

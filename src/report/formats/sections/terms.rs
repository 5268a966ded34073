//! The terms, and the pages that use each.

use super::cells::quoted;
use crate::report::formats::view::{Block, Cell, Table, Tone, number, text};
use crate::report::model::{Report, Term, TermState};
use crate::report::wording::{listed, plural, thousands, unit};

/// Rows in the terminal.
const SHORT_TERMS: usize = 10;

pub fn terms(report: &Report) -> Vec<Block> {
    if report.terms.is_empty() {
        return vec![Block::Text(
            "No terms: it takes two sites that share some.".into(),
        )];
    }
    let columns = [
        text("Term"),
        number("Importance"),
        number("Pages"),
        number("Typical"),
        number("Yours"),
        text("State"),
        number("Titles").detail(),
        number("Headings").detail(),
        text("Example").detail(),
    ];
    let rows = report
        .terms
        .iter()
        .enumerate()
        .map(|(at, term)| term_row(report, at, term));
    let mut note = String::from("What these pages say far more often than other texts do.");
    if let Some(structure) = &report.structure {
        let length = thousands(structure.words.median);
        let unit = unit(report.counted_in());
        note +=
            &format!(" “Typical” is the number of uses in {length} {unit}; more earns nothing.");
    }
    let mut blocks = vec![Block::Note(note)];
    blocks.extend([
        Block::Text(keyword_use(report)),
        Block::Table(Table::new(columns, rows).short(SHORT_TERMS)),
    ]);
    let rest = listed(report.terms.iter().skip(SHORT_TERMS).map(|term| &term.term));
    if !rest.is_empty() {
        blocks.push(Block::Digest(format!("Also: {rest}")));
    }
    let uses = report.terms.iter().map(|term| {
        let counts = listed(
            term.uses
                .iter()
                .map(|used| format!("#{} ×{}", used.rank, used.count)),
        );
        [
            term.term.as_str().into(),
            counts.into(),
            Cell::Ranks(term.in_titles.clone()),
            Cell::Ranks(term.in_headings.clone()),
        ]
    });
    let uses = Table::new(
        [
            text("Term"),
            text("Uses"),
            text("In the title"),
            text("In a heading"),
        ],
        uses,
    );
    blocks.push(Block::Folded(
        "Which pages use each term".into(),
        vec![Block::Table(uses)],
    ));
    blocks
}

fn term_row(report: &Report, at: usize, term: &Term) -> [Cell; 9] {
    let own = report.draft.as_ref().and_then(|draft| draft.terms.get(at));
    let tone = |state| match state {
        TermState::Missing => Tone::Poor,
        TermState::Low | TermState::High => Tone::Fair,
        TermState::InRange => Tone::Good,
    };
    let count = |ranks: &[u32]| Cell::from(Some(ranks.len() as u32).filter(|count| *count > 0));
    [
        Cell::from(term.term.as_str()).noted(listed(&term.variants)),
        Cell::Meter(
            term.importance.to_string(),
            f64::from(term.importance) / 10.0,
        ),
        format!("{}/{}", term.uses.len(), report.compared()).into(),
        term.typical.map(|typical| typical.to_string()).into(),
        own.map(|own| own.count).into(),
        own.map(|own| Cell::Badge(own.state.label().into(), tone(own.state)))
            .into(),
        count(&term.in_titles),
        count(&term.in_headings),
        term.example.as_ref().map(quoted).into(),
    ]
}

fn keyword_use(report: &Report) -> String {
    let keyword = &report.keyword_use;
    let mut line = format!(
        "The keyword itself is in {} of {}",
        keyword.uses.len(),
        plural(report.compared(), "page")
    );
    line.extend(
        keyword
            .typical
            .map(|typical| format!(", typically {typical}×")),
    );
    let draft = report.draft.as_ref().filter(|draft| draft.words > 0);
    line.extend(draft.map(|draft| format!("; you use it {}×", draft.keyword_count)));
    line + "."
}

//! A view as short, aligned text.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Show;
use super::view::{Block, Table};
use crate::text::one_line;

/// Columns of text, the margin included.
const WIDTH: usize = 100;
const MARGIN: &str = "  ";
const GAP: usize = 2;

/// The main findings, with no control character but line ends.
pub fn terminal(shown: &impl Show) -> String {
    let view = shown.view();
    let mut lines = wrapped("", &format!("{}: {}", view.kind, view.title));
    lines.extend(wrapped("", &view.subtitle));
    for section in &view.sections {
        let blocks: Vec<_> = section
            .blocks
            .iter()
            .map(block)
            .filter(|lines| !lines.is_empty())
            .collect();
        if !blocks.is_empty() {
            lines.extend([String::new(), section.title.to_uppercase()]);
            lines.extend(
                blocks
                    .join(&String::new())
                    .iter()
                    .map(|line| format!("{MARGIN}{line}")),
            );
        }
    }
    lines
        .iter()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

fn block(block: &Block) -> Vec<String> {
    match block {
        Block::Text(text) | Block::Lead(text) | Block::Digest(text) | Block::Subheading(text) => {
            wrapped("", text)
        }
        Block::Warning(text) => wrapped("! ", text),
        Block::Facts(facts) | Block::Lines(facts) => {
            let width = facts
                .iter()
                .map(|(name, _)| name.len())
                .max()
                .unwrap_or_default()
                + GAP;
            facts
                .iter()
                .flat_map(|(name, value)| wrapped(&format!("{name:width$}"), value))
                .collect()
        }
        Block::List(items) => items
            .iter()
            .flat_map(|(_, item)| wrapped("- ", &item.plain()))
            .collect(),
        Block::Table(table) => aligned(table),
        Block::Note(_)
        | Block::Detail(_)
        | Block::Folded(..)
        | Block::Chart(_)
        | Block::Gauge(..) => Vec::new(),
    }
}

/// `text` after `lead`, its further lines hanging under its first.
fn wrapped(lead: &str, text: &str) -> Vec<String> {
    let room = (WIDTH - MARGIN.len()).saturating_sub(lead.width());
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= room => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    let hang = " ".repeat(lead.width());
    lines
        .iter()
        .enumerate()
        .map(|(at, line)| format!("{}{line}", if at == 0 { lead } else { &hang }))
        .collect()
}

fn aligned(table: &Table) -> Vec<String> {
    let shown: Vec<usize> = (0..table.columns.len())
        .filter(|&at| !table.columns[at].is_detail)
        .collect();
    let mut rows = vec![
        shown
            .iter()
            .map(|&at| table.columns[at].title.to_owned())
            .collect::<Vec<_>>(),
    ];
    rows.extend(
        table
            .rows
            .iter()
            .take(table.short)
            .map(|row| shown.iter().map(|&at| row[at].plain()).collect()),
    );
    let widest = |at: usize| {
        rows.iter()
            .map(|row| row[at].width())
            .max()
            .unwrap_or_default()
            .min(WIDTH)
    };
    let mut widths: Vec<usize> = (0..shown.len()).map(widest).collect();
    while widths.iter().map(|width| width + GAP).sum::<usize>() > WIDTH - MARGIN.len() + GAP {
        if let Some(widest) = widths.iter_mut().max() {
            *widest -= 1;
        }
    }
    let padded = |row: &[String]| -> String {
        let cells = row
            .iter()
            .zip(&widths)
            .zip(&shown)
            .map(|((text, &width), &at)| {
                let text = cut(text, width);
                let padding = " ".repeat(width.saturating_sub(text.width()));
                let gap = " ".repeat(GAP);
                if table.columns[at].is_number {
                    padding + &text + &gap
                } else {
                    text + &padding + &gap
                }
            });
        cells.collect()
    };
    // Words in the last column run on, where those in others are cut.
    let runs_on = shown.last().is_some_and(|&at| !table.columns[at].is_number);
    let lines = |row: &Vec<String>| match row.split_last() {
        Some((last, others)) if runs_on && !last.is_empty() => wrapped(&padded(others), last),
        _ => vec![padded(row)],
    };
    rows.iter().flat_map(lines).collect()
}

/// At most `width` columns, the last an ellipsis if any were cut.
fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or_default();
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

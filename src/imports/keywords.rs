//! Lists of keywords: one a line, or a column of any table.

use std::collections::HashSet;

use super::columns::{KEYWORD, TOTAL};
use super::problem::{FileProblem, legible};
use super::sheet::{File, cell};
use super::{folded, list};
use crate::error::Result;
use crate::text::one_line;

/// Each keyword costs a search and up to 30 reads.
const MAX_KEYWORDS: usize = 1000;

/// The keywords in a file, in its order, each once.
pub fn keywords(bytes: &[u8], file_name: &str) -> Result<Vec<String>> {
    read(bytes).map_err(|problem| problem.in_file(file_name))
}

fn read(bytes: &[u8]) -> Result<Vec<String>, FileProblem> {
    let file = File::open(bytes)?;
    let typed: Vec<String> = match file.table(&KEYWORD, 1) {
        Some(table) if table.width() == 1 => table
            .rows
            .iter()
            .flat_map(|row| in_line(&row[0], false))
            .collect(),
        Some(table) => {
            let column = table.column(&KEYWORD);
            let mut cells: Vec<String> = table
                .rows
                .iter()
                .map(|row| one_line(cell(row, column)))
                .collect();
            cells.pop_if(|last| TOTAL.contains(&folded(last).trim_end_matches(':')));
            cells
        }
        None => {
            let lines: Vec<String> = file
                .lines()
                .into_iter()
                .filter(|line| !line.trim().is_empty())
                .collect();
            lines
                .iter()
                .flat_map(|line| in_line(line, lines.len() == 1))
                .collect()
        }
    };
    let mut seen = HashSet::new();
    let is_new =
        |keyword: &String| keyword.contains(char::is_alphanumeric) && seen.insert(folded(keyword));
    let keywords: Vec<String> = typed.into_iter().filter(is_new).collect();
    for keyword in &keywords {
        legible(keyword)?;
    }
    match keywords.len() {
        0 => Err(FileProblem::NoKeywords),
        1..=MAX_KEYWORDS => Ok(keywords),
        count => Err(FileProblem::TooManyKeywords {
            count,
            limit: MAX_KEYWORDS,
        }),
    }
}

/// A line is one keyword, perhaps with figures beside it. Only a file of a single line is split at
/// its commas, since "hotels in paris, texas" is one keyword.
fn in_line(line: &str, is_only_line: bool) -> Vec<String> {
    if list::is_comment(line) {
        return Vec::new();
    }
    let tidy = |text: &str| {
        one_line(text.trim_matches(|c: char| c.is_whitespace() || "\"“”,;".contains(c)))
    };
    let cells = list::unmarked(line)
        .split(['\t', ';'])
        .filter(|cell| cell.contains(char::is_alphabetic));
    if is_only_line {
        return cells.flat_map(|cell| cell.split(',')).map(tidy).collect();
    }
    let without_figures = |cell: &str| {
        let parts: Vec<&str> = cell.split(',').collect();
        let last_word = parts
            .iter()
            .rposition(|part| part.contains(char::is_alphabetic))
            .unwrap_or_default();
        tidy(&parts[..=last_word].join(","))
    };
    cells.take(1).map(without_figures).collect()
}

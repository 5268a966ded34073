//! A file as lines or as rows of cells, whether it is text with any usual separator or a workbook.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

use super::problem::FileProblem;
use super::{MAX_FILE, folded};

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// How far down a header is looked for, under titles and notes.
const HEADER_WITHIN: usize = 40;
/// A workbook is compressed, so its size says little about what it holds.
const MAX_WORKBOOK_TEXT: usize = MAX_FILE;
/// A workbook's rows are filled out to their header's width, so that width is bounded.
const MAX_COLUMNS: usize = 100;
/// An XLSX workbook is a ZIP archive.
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

type Row = Vec<String>;
/// Rows, as pairs of column and text with the empty cells left out.
type Sheet = Vec<Vec<(u32, String)>>;

pub enum File {
    Text(String),
    Workbook(Vec<Sheet>),
}

/// The rows under a header.
pub struct Table {
    names: Row,
    pub rows: Vec<Row>,
}

impl File {
    pub fn open(bytes: &[u8]) -> Result<Self, FileProblem> {
        if bytes.len() > MAX_FILE {
            return Err(FileProblem::TooLarge);
        }
        if bytes.starts_with(ZIP_MAGIC) {
            return Ok(Self::Workbook(workbook(bytes)?));
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let text = text.trim_end_matches(['\0', '\x1a']);
        if text.contains('\0') {
            return Err(FileProblem::NotText);
        }
        Ok(Self::Text(
            text.replace("\r\n", "\n")
                .replace(['\r', '\u{85}', '\u{2028}'], "\n"),
        ))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Workbook(_) => None,
        }
    }

    /// A workbook's lines are the rows of its first sheet that has any, with tabs between the
    /// cells.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.lines().map(Into::into).collect(),
            Self::Workbook(sheets) => {
                let line = |row: &Vec<(u32, String)>| {
                    row.iter()
                        .map(|cell| &*cell.1)
                        .collect::<Vec<_>>()
                        .join("\t")
                };
                sheets
                    .iter()
                    .find(|rows| !rows.is_empty())
                    .into_iter()
                    .flatten()
                    .map(line)
                    .collect()
            }
        }
    }

    /// The first table whose header has one of `names` among at least `width` named columns. The
    /// separator is the one under which that header is widest.
    pub fn table(&self, names: &[&str], width: usize) -> Option<Table> {
        let is_header = |row: &Row| {
            filled(row) >= width
                && row
                    .iter()
                    .any(|cell| names.contains(&column_name(cell).as_str()))
                && !row.iter().any(|cell| cell.contains("://"))
        };
        match self {
            Self::Text(text) => text_table(text, is_header),
            Self::Workbook(sheets) => sheets.iter().find_map(|rows| sheet_table(rows, is_header)),
        }
    }
}

impl Table {
    /// The column with the first of `names` that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names
            .iter()
            .find_map(|name| self.names.iter().position(|own| own == name))
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    fn new(header: &Row, rows: impl Iterator<Item = Row>) -> Self {
        // Files joined end to end repeat their header.
        let is_data = |row: &Row| filled(row) > 0 && row != header;
        Self {
            names: header.iter().map(|cell| column_name(cell)).collect(),
            rows: rows.filter(is_data).collect(),
        }
    }
}

/// A row's cell, which is empty if the row is short or the column absent.
pub fn cell(row: &Row, column: Option<usize>) -> &str {
    column
        .and_then(|column| row.get(column))
        .map_or("", String::as_str)
}

fn column_name(cell: &str) -> String {
    folded(&cell.replace(['_', '-'], " "))
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_owned()
}

fn filled(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn text_table(text: &str, is_header: impl Fn(&Row) -> bool) -> Option<Table> {
    let mut rest = text;
    let mut best: Option<(Row, u8, &str)> = None;
    // Each line is tried alone, so that a stray quotation mark in a title cannot swallow the
    // header.
    for _ in 0..HEADER_WITHIN {
        let line;
        (line, rest) = rest
            .trim_start_matches('\n')
            .split_once('\n')
            .unwrap_or((rest, ""));
        // A line with no separator is one cell under any of them.
        let is_likely = |separator: &u8| {
            line.as_bytes().contains(separator) || (*separator == b'\t' && !line.is_empty())
        };
        for separator in SEPARATORS.into_iter().filter(is_likely) {
            let Some(header) = records(line, separator).next().filter(&is_header) else {
                continue;
            };
            if best
                .as_ref()
                .is_none_or(|(widest, ..)| filled(&header) > filled(widest))
            {
                best = Some((header, separator, rest));
            }
        }
    }
    best.map(|(header, separator, body)| Table::new(&header, records(body, separator)))
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .flatten()
        .map(|record| record.iter().map(unquoted).collect())
}

/// Quotation marks that follow a space are not CSV's, but people type them.
fn unquoted(cell: &str) -> String {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell)
        .trim()
        .to_owned()
}

fn sheet_table(rows: &[Vec<(u32, String)>], is_header: impl Fn(&Row) -> bool) -> Option<Table> {
    let texts = |row: &[(u32, String)]| row.iter().map(|cell| cell.1.clone()).collect::<Row>();
    let headers = rows
        .iter()
        .enumerate()
        .take(HEADER_WITHIN)
        .filter(|(_, row)| is_header(&texts(row)));
    let (at, header) = headers.min_by_key(|(_, row)| std::cmp::Reverse(row.len()))?;
    let under_header = |row: &Vec<(u32, String)>| {
        let text = |column| {
            row.binary_search_by_key(column, |cell| cell.0)
                .map(|at| row[at].1.clone())
        };
        header
            .iter()
            .take(MAX_COLUMNS)
            .map(|(column, _)| text(column).unwrap_or_default())
            .collect()
    };
    Some(Table::new(
        &texts(header),
        rows[at + 1..].iter().map(under_header),
    ))
}

/// Cells are streamed, since one stray cell in a far corner would make a whole range enormous.
fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, XlsxError> {
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    let mut size = 0;
    for name in book.sheet_names() {
        // A chart has no cells.
        let Ok(mut cells) = book.worksheet_cells_reader(&name) else {
            continue;
        };
        let mut rows = Sheet::new();
        let mut last_row = None;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            let text = Data::from(cell.get_value().clone())
                .to_string()
                .trim()
                .to_owned();
            size += text.len() + size_of::<String>();
            if size > MAX_WORKBOOK_TEXT {
                return Err(XlsxError::Unexpected("it holds too many cells"));
            }
            match rows.last_mut() {
                _ if text.is_empty() => continue,
                Some(cells) if last_row == Some(row) => cells.push((column, text)),
                _ => rows.push(vec![(column, text)]),
            }
            last_row = Some(row);
        }
        sheets.push(rows);
    }
    Ok(sheets)
}

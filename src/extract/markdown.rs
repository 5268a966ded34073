//! A document as Markdown (CommonMark with GitHub's tables). Whatever the page wrote stays text.

use std::cmp::Reverse;

use super::{Block, Document, Inline, Item, Mark, Style};

/// CommonMark allows a list's numbers nine digits.
const MAX_ITEM_NUMBER: u32 = 999_999_999;
const MAX_ITEM_DIGITS: usize = 9;
/// The longest name of a character reference, with its semicolon.
const MAX_REFERENCE_BYTES: usize = 32;

impl Document {
    /// The main content, headline included.
    pub fn markdown(&self) -> String {
        self.blocks
            .iter()
            .map(Block::markdown)
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

impl Block {
    /// This block alone, without a line end.
    pub fn markdown(&self) -> String {
        match self {
            Block::Heading { level, text } => {
                let text = inline(text, " ");
                // Trailing hashes would be read as the heading's closing marks.
                let text = text
                    .strip_suffix('#')
                    .filter(|rest| !rest.ends_with('\\'))
                    .map_or(text.clone(), |rest| format!("{rest}\\#"));
                format!("{} {text}", "#".repeat((*level).clamp(1, 6).into()))
            }
            Block::Paragraph(text) => inline(text, "  \n"),
            Block::Quote(text) => format!("> {}", inline(text, "  \n> ")),
            Block::List(items) => list(items),
            Block::Table { header, rows } => table(*header, rows),
            Block::Code { language, text } => {
                let fence = fence(text, 3);
                format!(
                    "{fence}{}\n{text}\n{fence}",
                    language.as_deref().unwrap_or_default()
                )
            }
            Block::Verbatim(text) => text.clone(),
        }
    }
}

fn list(items: &[Item]) -> String {
    // The depth of each open item, and the column where its content starts.
    let mut open: Vec<(u8, usize)> = Vec::new();
    let mut lines = Vec::new();
    for item in items {
        let starts_sublist = open.last().is_some_and(|&(depth, _)| depth < item.depth);
        open.retain(|&(depth, _)| depth < item.depth);
        let indent = open.last().map_or(0, |&(_, column)| column);
        let marker = item.number.map_or("- ".into(), |number| {
            format!("{}. ", number.min(MAX_ITEM_NUMBER))
        });
        let column = indent + marker.len();
        // Only a list that starts at 1 may interrupt its parent's text.
        if starts_sublist && item.number.is_some_and(|number| number != 1) {
            lines.push(String::new());
        }
        lines.push(format!(
            "{:indent$}{marker}{}",
            "",
            inline(&item.text, &format!("  \n{:column$}", ""))
        ));
        open.push((item.depth, column));
    }
    lines.join("\n")
}

fn table(header: bool, rows: &[Vec<Inline>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let line = |row: &[Inline], width: usize| {
        let cells: String = row
            .iter()
            .map(|cell| format!(" {} |", inline(cell, " ").replace('|', "\\|")))
            .collect();
        format!("|{cells}{}", " |".repeat(width.saturating_sub(row.len())))
    };
    let (names, body) = rows
        .split_first()
        .filter(|_| header)
        .map_or((&[][..], rows), |(names, body)| (names, body));
    let mut lines = vec![
        line(names, columns),
        format!("|{}", " --- |".repeat(columns)),
    ];
    lines.extend(body.iter().map(|row| line(row, 0)));
    lines.join("\n")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or(0)
            .max(least),
    )
}

/// Where marks overlap one wins, a link before any other, so that the output never has unbalanced
/// marks.
fn inline(source: &Inline, line_break: &str) -> String {
    let text = &*source.text;
    let is_link = |mark: &Mark| matches!(mark.style, Style::Link(_));
    let mut marks: Vec<&Mark> = source.marks.iter().collect();
    marks.sort_by_key(|mark| (mark.start, !is_link(mark), Reverse(mark.end)));
    let mut out = String::with_capacity(text.len() + 16);
    // The text before this byte has been written.
    let mut done = 0;
    for (index, mark) in marks.iter().enumerate() {
        let (start, end) = (mark.start as usize, mark.end as usize);
        let (Some(before), Some(inner)) = (text.get(done..start), text.get(start..end)) else {
            continue;
        };
        let mut inside = marks[index + 1..]
            .iter()
            .take_while(|other| other.start < mark.end);
        if inner.is_empty()
            || (!is_link(mark)
                && (inside.any(|other| is_link(other)) || !stands_apart(text, done, mark)))
        {
            continue;
        }
        escape(&mut out, before, line_break);
        styled(&mut out, inner, &mark.style, line_break);
        done = end;
    }
    escape(&mut out, &text[done..], line_break);
    out
}

/// Asterisks and backticks count as marks only at the edges of words, and not straight after other
/// marks.
fn stands_apart(text: &str, done: usize, mark: &Mark) -> bool {
    let (start, end) = (mark.start as usize, mark.end as usize);
    let is_edge = |c: char| c.is_whitespace() || c.is_ascii_punctuation();
    (start > done || start == 0)
        && (mark.style == Style::Code
            || (text[..start].chars().next_back().is_none_or(is_edge)
                && text[end..].chars().next().is_none_or(is_edge)))
}

fn styled(out: &mut String, text: &str, style: &Style, line_break: &str) {
    let (opening, closing) = match style {
        Style::Code => {
            let fence = fence(text, 1);
            let pad = if fence.len() > 1 { " " } else { "" };
            return out.push_str(&format!(
                "{fence}{pad}{}{pad}{fence}",
                text.replace('\n', " ")
            ));
        }
        Style::Strong => ("**", "**".into()),
        Style::Emphasis => ("*", "*".into()),
        Style::Link(address) => {
            // "!" before a link would turn it into an image.
            if out.ends_with('!') {
                out.insert(out.len() - 1, '\\');
            }
            ("[", format!("]({})", link_target(address)))
        }
    };
    out.push_str(opening);
    escape(out, text, line_break);
    out.push_str(&closing);
}

/// An address without the characters that would end a link's target or start code within it.
fn link_target(address: &str) -> String {
    address
        .replace('(', "%28")
        .replace(')', "%29")
        .replace('\\', "%5C")
        .replace('`', "%60")
}

fn escape(out: &mut String, text: &str, line_break: &str) {
    let mut line_start = out.is_empty().then_some(0);
    for (at, c) in text.char_indices() {
        if c == '\n' {
            out.push_str(line_break);
            line_start = Some(at + 1);
            continue;
        }
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let special = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => {
                after
                    .bytes()
                    .take(MAX_REFERENCE_BYTES)
                    .find(|&b| !b.is_ascii_alphanumeric() && b != b'#')
                    == Some(b';')
            }
            '#' | '>' | '-' | '+' | '=' | ':' => line_start == Some(at),
            '.' | ')' => {
                let number = line_start.map_or("", |start| &before[start..]);
                (1..=MAX_ITEM_DIGITS).contains(&number.len())
                    && number.bytes().all(|b| b.is_ascii_digit())
                    && after.chars().next().is_none_or(char::is_whitespace)
            }
            _ => false,
        };
        // Under another line, a row of pipes and dashes would make both a table.
        let in_rule = c == '-' && before.trim_end_matches([' ', ':']).ends_with('|');
        if special || in_rule {
            out.push('\\');
        }
        out.push(c);
    }
}

//! A view as Markdown, in which a page's words can make no link, image, tag or table cell.

use super::Show;
use super::view::{Block, Card, Cell, Section, Table, link_target, site_name};
use crate::text::one_line;

pub fn markdown(shown: &impl Show) -> String {
    let view = shown.view();
    let head = [
        format!("# {}: {}", view.kind, escaped(&view.title)),
        escaped(&view.subtitle),
    ];
    joined(head.into_iter().chain(view.sections.iter().map(section))) + "\n"
}

pub fn section(section: &Section) -> String {
    format!("## {}\n\n{}", section.title, blocks(&section.blocks, 3))
}

/// `level` is that of a subheading.
pub fn blocks(blocks: &[Block], level: usize) -> String {
    joined(blocks.iter().map(|shown| block(shown, level)))
}

/// Paragraphs, without the empty ones.
pub fn joined(paragraphs: impl Iterator<Item = String>) -> String {
    paragraphs
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn block(block: &Block, level: usize) -> String {
    let marks = "#".repeat(level);
    let lines = |lines: Vec<String>| lines.join("\n");
    match block {
        Block::Text(text) | Block::Note(text) => escaped(text),
        Block::Lead(text) => format!("**{}**", escaped(text)),
        Block::Warning(text) => format!("> {}", escaped(text)),
        Block::Subheading(text) => format!("{marks} {}", escaped(text)),
        Block::Cards(cards) => blocks(
            &[Block::Facts(cards.iter().map(Card::as_fact).collect())],
            level,
        ),
        Block::Facts(facts) | Block::Lines(facts) => lines(
            facts
                .iter()
                .map(|(name, value)| format!("- **{name}:** {}", escaped(value)))
                .collect(),
        ),
        Block::List(items) => lines(
            items
                .iter()
                .map(|(depth, item)| format!("{}- {}", "  ".repeat((*depth).into()), cell(item)))
                .collect(),
        ),
        Block::Table(rows) => table(rows),
        Block::Detail(inner) => blocks(inner, level),
        Block::Folded(title, inner) => {
            format!("{marks} {}\n\n{}", escaped(title), blocks(inner, level + 1))
        }
        Block::Digest(_) | Block::Chart(_) | Block::Gauge(..) => String::new(),
    }
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let titles = line(
        table
            .columns
            .iter()
            .map(|column| column.title.into())
            .collect(),
    );
    let rule = line(
        table
            .columns
            .iter()
            .map(|column| if column.is_number { "--:" } else { "---" }.into())
            .collect(),
    );
    let rows = table
        .rows
        .iter()
        .map(|row| line(row.iter().map(cell).collect()));
    [titles, rule]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n")
}

fn cell(shown: &Cell) -> String {
    match shown {
        Cell::Page(address, title) => {
            let label = title.clone().unwrap_or_else(|| shown.plain());
            link(&label, link_target(address).as_deref())
        }
        Cell::Site(address) => source(address),
        Cell::Sourced(text, address) => format!("{} ({})", escaped(text), source(address)),
        Cell::Noted(main, note) => format!("{} — _{}_", cell(main), escaped(note)),
        _ => escaped(&shown.plain()),
    }
}

fn source(address: &str) -> String {
    link(&site_name(address), link_target(address).as_deref())
}

/// A link to an address from [`link_target`], or only its label if there is none.
pub fn link(label: &str, target: Option<&str>) -> String {
    let label = escaped(label);
    match target {
        Some(url) => {
            let url = url.replace('|', "%7C").replace('\\', "%5C");
            format!("[{label}](<{url}>)")
        }
        None => label,
    }
}

/// Text that stays text wherever a line or a cell puts it.
pub fn escaped(text: &str) -> String {
    let text = one_line(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let next = text[at + letter.len_utf8()..].chars().next();
        let is_markup = match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '$' => true,
            '&' => next != Some(' '),
            '#' | '-' | '+' => at == 0 && !next.is_some_and(char::is_alphanumeric),
            '.' | ')' => at == digits && at > 0 && next.is_none_or(|next| next == ' '),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(letter);
    }
    escaped
}

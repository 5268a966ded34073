//! What a page sets as code. A field or a command there has a capital without being a name.

use crate::extract::{Block, Document, Inline, Style};

/// The text of each span of code within a line, without the punctuation around it.
pub fn inline_code(document: &Document) -> Vec<&str> {
    let mut spans = Vec::new();
    for inline in document.blocks.iter().flat_map(inlines) {
        for mark in inline.marks.iter().filter(|mark| mark.style == Style::Code) {
            let span = inline.text.get(mark.start as usize..mark.end as usize);
            spans.extend(span.map(|span| span.trim_matches(|c: char| !c.is_alphanumeric())));
        }
    }
    spans
}

fn inlines(block: &Block) -> Vec<&Inline> {
    match block {
        Block::Heading { text, .. } | Block::Paragraph(text) | Block::Quote(text) => vec![text],
        Block::List(items) => items.iter().map(|item| &item.text).collect(),
        Block::Table { rows, .. } => rows.iter().flatten().collect(),
        Block::Code { .. } | Block::Verbatim(_) => Vec::new(),
    }
}

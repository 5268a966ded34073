//! A document as plain text.

use super::{Block, Document};

impl Document {
    /// Plain text. Of a dated article that is the body: its headline is left to `title`.
    pub fn text(&self) -> String {
        let blocks = self.blocks.iter().skip(usize::from(
            self.published.is_some() && self.opens_with_title(),
        ));
        blocks.map(Block::text).collect::<Vec<_>>().join("\n\n")
    }

    fn opens_with_title(&self) -> bool {
        let [Block::Heading { level: 1, text }, _, _, ..] = &self.blocks[..] else {
            return false;
        };
        let title = self.title.as_deref().unwrap_or_default().to_lowercase();
        let headline = text.text.to_lowercase();
        let (shared, missing): (Vec<_>, Vec<_>) = headline
            .split_whitespace()
            .partition(|word| title.contains(word));
        shared.len() > missing.len()
    }

    /// Whether the main content has no text at all.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }
}

impl Block {
    /// A line for each list item or table row, with tabs between cells.
    pub fn text(&self) -> String {
        match self {
            Block::Heading { text, .. } | Block::Paragraph(text) | Block::Quote(text) => {
                text.text.clone()
            }
            Block::Code { text, .. } | Block::Verbatim(text) => text.clone(),
            Block::List(items) => {
                let lines = items
                    .iter()
                    .map(|item| "  ".repeat(item.depth.into()) + &item.text.text);
                lines.collect::<Vec<_>>().join("\n")
            }
            Block::Table { rows, .. } => {
                let lines = rows.iter().map(|row| {
                    row.iter()
                        .map(|cell| &*cell.text)
                        .collect::<Vec<_>>()
                        .join("\t")
                });
                lines.collect::<Vec<_>>().join("\n")
            }
        }
    }
}

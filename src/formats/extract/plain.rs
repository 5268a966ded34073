//! A document as plain text.

use super::{Block, Document};

impl Document {
    /// Plain text, without the title unless a heading repeats it.
    pub fn text(&self) -> String {
        self.blocks.iter().map(Block::text).collect::<Vec<_>>().join("\n\n")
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
            Block::Heading { text, .. } | Block::Paragraph(text) | Block::Quote(text) => text.text.clone(),
            Block::Code { text, .. } | Block::Verbatim(text) => text.clone(),
            Block::List(items) => {
                let lines = items.iter().map(|item| "  ".repeat(item.depth.into()) + &item.text.text);
                lines.collect::<Vec<_>>().join("\n")
            }
            Block::Table { rows, .. } => {
                let lines = rows.iter().map(|row| row.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join("\t"));
                lines.collect::<Vec<_>>().join("\n")
            }
        }
    }
}

//! Running text in blocks.

use std::ops::Range;

/// The heading level of a paragraph that is all bold, which many writers use for a heading.
pub const BOLD_LINE: u8 = 7;
/// The heading level of bold words that open a paragraph or an item, as in "**Light:** low".
pub const BOLD_LEAD: u8 = 8;

/// A text with each heading, paragraph, item and cell on a line.
#[derive(Default)]
pub struct Prose {
    pub text: String,
    /// Each block's place in `text`, and its level if it is a heading.
    pub(super) blocks: Vec<(Range<usize>, Option<u8>)>,
}

impl Prose {
    /// Text that is one block.
    pub fn plain(text: &str) -> Self {
        let mut prose = Self::default();
        prose.push(text, None);
        prose
    }

    /// Adds a block, with its level if it is a heading.
    pub fn push(&mut self, text: &str, heading: Option<u8>) {
        let start = self.text.len();
        self.text.push_str(text);
        self.blocks.push((start..self.text.len(), heading));
        self.text.push('\n');
    }
}

//! A document as running text.

use std::ops::Range;

use crate::extract::{Block, Document, Inline, Style};

/// The heading level of a paragraph that is all bold, which many writers use for a heading.
pub const BOLD_LINE: u8 = 7;
/// The heading level of bold words that open a paragraph or an item, as in "**Light:** low".
pub const BOLD_LEAD: u8 = 8;
/// Characters in the longest run of bold words that is taken for a heading.
const LONGEST_LABEL: usize = 100;

/// Each heading, paragraph, item and cell on a line. Code is left out.
#[derive(Default)]
pub struct Prose {
    pub text: String,
    /// Each block's place in `text`, and its level if it is a heading.
    pub(super) blocks: Vec<(Range<usize>, Option<u8>)>,
}

impl Prose {
    pub fn of(document: &Document) -> Self {
        let mut prose = Self::default();
        for block in &document.blocks {
            match block {
                Block::Heading { level, text } => prose.push(&text.text, Some(*level)),
                Block::Paragraph(text) => prose.push_labelled(text, BOLD_LINE),
                Block::Quote(text) => prose.push(&text.text, None),
                Block::List(items) => items
                    .iter()
                    .for_each(|item| prose.push_labelled(&item.text, BOLD_LEAD)),
                Block::Table { rows, .. } => rows
                    .iter()
                    .flatten()
                    .for_each(|cell| prose.push(&cell.text, None)),
                Block::Verbatim(text) => text
                    .split("\n\n")
                    .for_each(|paragraph| prose.push(paragraph, None)),
                Block::Code { .. } => {}
            }
        }
        prose
    }

    /// Text that is one block.
    pub fn plain(text: &str) -> Self {
        let mut prose = Self::default();
        prose.push(text, None);
        prose
    }

    fn push(&mut self, text: &str, heading: Option<u8>) {
        let start = self.text.len();
        self.text.push_str(text);
        self.blocks.push((start..self.text.len(), heading));
        self.text.push('\n');
    }

    /// `level` is that of a bold label with a line to itself.
    fn push_labelled(&mut self, inline: &Inline, level: u8) {
        let (label, rest) = inline
            .text
            .split_at_checked(bold_opening(inline))
            .unwrap_or(("", &inline.text));
        let label = label.trim_end();
        let is_short = (1..=LONGEST_LABEL).contains(&label.chars().count());
        let is_closed = label.ends_with([':', '：', '.', '?', '？'])
            || rest.trim_start().starts_with([':', '：', '–', '—']);
        if is_short && (rest.trim().is_empty() || rest.starts_with('\n')) && !label.ends_with('.') {
            self.push(label, Some(level));
        } else if is_short && is_closed && !rest.trim().is_empty() {
            self.push(label, Some(BOLD_LEAD));
        } else {
            return self.push(&inline.text, None);
        }
        self.push(rest, None);
    }
}

/// Where the bold words that open a text end; 0 if it opens otherwise. A number or an emoji may come first.
fn bold_opening(inline: &Inline) -> usize {
    let mut end = 0;
    for mark in inline
        .marks
        .iter()
        .filter(|mark| mark.style == Style::Strong)
    {
        if inline
            .text
            .get(end..mark.start as usize)
            .is_some_and(|gap| gap.contains(char::is_alphabetic))
        {
            break;
        }
        end = end.max(mark.end as usize);
    }
    end
}

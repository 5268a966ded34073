//! The tree as two flat lists in document order: its elements, and the segments of text that they hold.

use std::ops::Range;

use super::dom::Tag;

pub struct Layout<'a> {
    /// The first is the document itself, and a parent comes before its children.
    pub elements: Vec<Element<'a>>,
    pub segments: Vec<Segment>,
    /// The text of all segments, one after another.
    pub text: String,
    /// The inline elements that style `text`, in the order in which they end.
    pub spans: Vec<Span>,
}

pub struct Element<'a> {
    pub tag: &'a Tag,
    pub parent: usize,
    /// One past its last descendant.
    pub end: usize,
    /// The segments that have text inside it.
    pub segments: Range<usize>,
    pub within: Within,
}

/// What surrounds an element, itself included. An index of 0 means "none".
#[derive(Clone, Copy, Default)]
pub struct Within {
    pub depth: u16,
    pub heading: u8,
    pub lists: u8,
    pub block: usize,
    pub item: usize,
    pub table: usize,
    pub code: usize,
    pub link: usize,
    pub quote: bool,
    pub strong: bool,
    pub emphasis: bool,
    pub hidden: bool,
}

/// Text with no block boundary inside: a paragraph, a heading, a cell, a menu entry.
#[derive(Clone, Default)]
pub struct Segment {
    pub text: Range<usize>,
    pub spans: Range<usize>,
    /// The innermost element that holds all of it.
    pub owner: usize,
    /// Characters, white space aside.
    pub chars: usize,
    pub link_chars: usize,
    pub strong_chars: usize,
    pub emphasis_chars: usize,
}

impl Segment {
    /// Some of its characters as a length, where one of Chinese, Japanese or Korean says as much as three letters.
    pub fn weigh(&self, chars: usize) -> usize {
        if self.text.len() > self.chars * 5 / 2 {
            3 * chars
        } else {
            chars
        }
    }

    /// Its length outside links. Link text beyond the length of a menu entry counts too, as on a page of headlines.
    pub fn substance(&self) -> usize {
        self.weigh(self.chars - self.link_chars)
            + self
                .weigh(self.link_chars)
                .saturating_sub(25 * self.spans.len().max(1))
    }
}

pub struct Span {
    pub text: Range<usize>,
    pub element: usize,
}

impl<'a> Layout<'a> {
    pub fn text_of(&self, segment: &Segment) -> &str {
        &self.text[segment.text.clone()]
    }

    /// The elements that hold text, with their indexes.
    pub fn with_text(&self) -> impl Iterator<Item = (usize, &Element<'a>)> {
        self.elements
            .iter()
            .enumerate()
            .filter(|(_, element)| !element.segments.is_empty())
    }

    pub fn within(&self, segment: &Segment) -> &Within {
        &self.elements[segment.owner].within
    }
}

impl Within {
    /// Outside tables and code.
    pub fn is_running(&self) -> bool {
        self.table == 0 && self.code == 0
    }
}

/// Control characters, soft hyphens, zero-width spaces and direction overrides. Joiners stay: scripts need them.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{AD}' | '\u{200B}' | '\u{FEFF}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
}

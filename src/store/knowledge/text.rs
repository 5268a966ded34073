//! A page's text as a knowledge base keeps it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::consent::KnowledgeText;
use crate::error::Result;
use crate::extract::{Block, Document};
use crate::ids::digest;
use crate::store::from_json;
use crate::text::{one_line, printable, shorten};

const MAX_TITLE: usize = 300;

/// The only text that is stored, chunked or embedded. It comes from [`KnowledgeText`] or from the database.
pub struct PageText {
    title: String,
    /// Blocks, with an empty line between them.
    text: String,
    pub(super) outline: Vec<Heading>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    level: u8,
    start: usize,
    end: usize,
}

/// The text between two headings.
pub struct Section<'a> {
    /// Those that it stands under, outermost first.
    pub headings: Vec<&'a str>,
    pub body: Range<usize>,
}

impl PageText {
    pub fn of(permitted: &KnowledgeText) -> Self {
        let title =
            shorten(&one_line(permitted.title().unwrap_or_default()), MAX_TITLE).into_owned();
        let mut page = Self {
            title,
            text: String::new(),
            outline: Vec::new(),
        };
        for block in &permitted.document().blocks {
            let written = Document {
                blocks: vec![block.clone()],
                ..Document::default()
            }
            .text();
            let written = printable(&written);
            if written.trim().is_empty() {
                continue;
            }
            if !page.text.is_empty() {
                page.text.push_str("\n\n");
            }
            let start = page.text.len();
            page.text.push_str(written.trim_end());
            if let Block::Heading { level, .. } = *block {
                page.outline.push(Heading {
                    level,
                    start,
                    end: page.text.len(),
                });
            }
        }
        page
    }

    pub(super) fn load(title: String, text: String, outline: &str) -> Result<Self> {
        Ok(Self {
            title,
            text,
            outline: from_json(outline)?,
        })
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Equal for pages with the same text, whatever their titles.
    pub fn digest(&self) -> String {
        digest(self.text.as_bytes())
    }

    /// The nearest heading above a place in the text.
    pub fn heading_above(&self, place: usize) -> Option<&str> {
        self.outline
            .iter()
            .rfind(|heading| heading.end <= place)
            .map(|heading| self.words_of(heading))
    }

    /// A heading with nothing under it counts as text, so that every word of the page is in some section.
    pub fn sections(&self) -> Vec<Section<'_>> {
        let start_of = |index: usize| {
            self.outline
                .get(index)
                .map_or(self.text.len(), |heading| heading.start)
        };
        let mut sections = vec![Section {
            headings: Vec::new(),
            body: 0..start_of(0),
        }];
        let mut trail: Vec<&Heading> = Vec::new();
        for (index, heading) in self.outline.iter().enumerate() {
            trail.retain(|above| above.level < heading.level);
            let mut body = heading.end..start_of(index + 1);
            let has_parts = self
                .outline
                .get(index + 1)
                .is_some_and(|next| next.level > heading.level);
            if has_parts || !self.text[body.clone()].trim().is_empty() {
                trail.push(heading);
            } else {
                body.start = heading.start;
            }
            sections.push(Section {
                headings: trail.iter().map(|above| self.words_of(above)).collect(),
                body,
            });
        }
        sections
    }

    fn words_of(&self, heading: &Heading) -> &str {
        &self.text[heading.start..heading.end]
    }
}

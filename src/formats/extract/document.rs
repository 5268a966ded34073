//! A page's main content as typed blocks. Text, Markdown, outlines and chunks are all made from it.

use serde::{Deserialize, Serialize};

/// The stored form of a page. Every field has a default, so that what an older release stored still loads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    /// The `<title>`, or failing that the first heading.
    pub title: Option<String>,
    pub description: Option<String>,
    /// The language tag that the page declares.
    pub language: Option<String>,
    pub blocks: Vec<Block>,
    /// Images within the main content.
    pub images: u32,
    /// Links within the main content.
    pub links: u32,
    /// `YYYY-MM-DD`.
    pub published: Option<String>,
    pub modified: Option<String>,
    pub has_author: bool,
    /// schema.org types from JSON-LD, microdata and RDFa, each once.
    pub schema_types: Vec<String>,
    /// The questions of FAQPage markup.
    pub faq_questions: Vec<String>,
    /// Set when the text is not the content that the address promises.
    pub stub: Option<Stub>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stub {
    ConsentWall,
    Soft404,
    Paywall,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Heading {
        level: u8,
        text: Inline,
    },
    Paragraph(Inline),
    Quote(Inline),
    List(Vec<Item>),
    /// Rows of cells; `header` says whether the first row names the columns.
    Table {
        header: bool,
        rows: Vec<Vec<Inline>>,
    },
    Code {
        language: Option<String>,
        text: String,
    },
    /// A body that is not HTML, passed through as it came.
    Verbatim(String),
}

/// A list item. Nesting is a depth, so that no walk over a document recurses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub depth: u8,
    /// Its number in an ordered list.
    pub number: Option<u32>,
    pub text: Inline,
}

/// A run of plain text, with its links and emphasis kept beside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inline {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

/// A style over a byte range of an [`Inline`]'s text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub start: u32,
    pub end: u32,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// An absolute address.
    Link(String),
    Code,
    Strong,
    Emphasis,
}

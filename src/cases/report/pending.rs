//! Signatures whose bodies are being written.

use super::*;
use crate::base::error::Result;

pub fn build(input: &Input) -> Report {
    Report { version: VERSION, keyword: input.keyword.clone(), search: input.search.clone(), ..Report::default() }
}

impl Draft {
    /// HTML, Markdown or plain text, told apart by the text itself. Refuses one over 5 MB.
    pub fn parse(_text: &str) -> Result<Self> {
        Ok(Self::Written(Box::default()))
    }
}

impl Report {
    /// The part that is kept for a year. Store the whole report beside it until the pages' text expires.
    pub fn without_quotations(&self) -> Self {
        self.clone()
    }

    /// Drops every word of these pages, whose sites have since reserved their text or been blocked.
    pub fn withhold(&mut self, _ranks: &[u32]) {}

    /// Scores a draft, and puts the result in `score`, `draft` and `summary`.
    pub fn assess(&mut self, _draft: &Draft) {}
}

impl Topic {
    /// The most central heading, or the shared words once that has expired.
    pub fn label(&self) -> String {
        self.words.join(" ")
    }
}

impl Question {
    pub fn label(&self) -> String {
        self.words.join(" ")
    }
}

/// Scores drafts against a report, with or without its quotations. Cheap to make.
pub struct Scorer<'a>(&'a Report);

/// A use of `report.terms[term]`, in bytes of the text.
pub struct Highlight {
    pub range: std::ops::Range<usize>,
    pub term: usize,
}

impl<'a> Scorer<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self(report)
    }

    pub fn score(&self, _draft: &Draft) -> Assessment {
        self.0.draft.clone().unwrap_or_default()
    }

    /// In order and never overlapping.
    pub fn highlights(&self, _text: &str) -> Vec<Highlight> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Default, serde::Serialize, utoipa::ToSchema)]
pub struct Comparison {}

/// With a draft, it is scored against both reports, to tell what the ranking changed from what the text did.
pub fn compare(_before: &Report, _after: &Report, _draft: Option<&Draft>) -> Comparison {
    Comparison {}
}

/// JSON is `serde_json` on the report itself.
pub mod render {
    use super::*;

    /// Every rule is scoped under `.report`.
    pub const CSS: &str = "";

    /// The names that `section` takes.
    pub const SECTIONS: &[&str] = &[];

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Sheet {
        Terms,
        Pages,
        Questions,
    }

    /// What the formats can show: a [`Report`] or a [`Comparison`].
    pub trait Show {}
    impl Show for Report {}
    impl Show for Comparison {}

    pub fn terminal(_shown: &impl Show) -> String {
        String::new()
    }

    pub fn markdown(_shown: &impl Show) -> String {
        String::new()
    }

    /// One self-contained file.
    pub fn html(_shown: &impl Show) -> String {
        String::new()
    }

    /// An `<article class="report">` with its own `<h1>`, and no script or inline style.
    pub fn html_body(_shown: &impl Show) -> maud::Markup {
        maud::html! {}
    }

    pub fn csv(_report: &Report, _sheet: Sheet) -> String {
        String::new()
    }

    /// CSV of any rows, with a byte order mark and formulas neutralised.
    pub fn spreadsheet(_header: &[&str], _rows: impl IntoIterator<Item = Vec<String>>) -> String {
        String::new()
    }

    /// About 1,500 tokens of Markdown, ending with the names of the sections.
    pub fn agent_summary(_report: &Report) -> String {
        String::new()
    }

    /// One section in full, as Markdown. The error lists the names.
    pub fn section(_report: &Report, _name: &str) -> Result<String> {
        Ok(String::new())
    }
}

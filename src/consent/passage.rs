//! Words that may reach a model.

use std::fmt;
use std::ops::{Deref, Range};

use serde::Serialize;

use super::sealed::ModelText;
use crate::text::{one_line, shorten};

/// Words that may stand in a prompt, be embedded, or be sent to an agent.
///
/// A passage can be read as a string, but no string converts to one. These are all the ways in:
/// - our own words, with [`fixed`](Self::fixed);
/// - a page that its site has opened, with [`ModelText::passage`] and [`ModelText::title_passage`];
/// - an assistant's page, with [`KeptText`](super::KeptText);
/// - [`from_customer`](Self::from_customer) and [`from_search_result`](Self::from_search_result).
///   No type can prove where those words come from, so `clippy.toml` bars both, and each caller
///   states its reason.
///
/// Every other method only cuts, tidies or joins passages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Passage(pub(super) String);

/// The forms in which a page's main content can be written.
#[derive(Clone, Copy)]
pub enum TextForm {
    Plain,
    Markdown,
    /// As the page came, if its profile keeps that, and otherwise Markdown.
    Source,
}

impl ModelText {
    pub(crate) fn title_passage(&self) -> Option<Passage> {
        self.title().map(|title| Passage(title.into()))
    }

    pub(crate) fn passage(&self, form: TextForm) -> Passage {
        Passage(match (form, self.source()) {
            (TextForm::Plain, _) => self.text(),
            (TextForm::Source, Some(source)) => source.into(),
            (TextForm::Source | TextForm::Markdown, _) => self.markdown(),
        })
    }
}

impl Passage {
    /// Words that are written in this program.
    pub fn fixed(ours: &'static str) -> Self {
        Self(ours.into())
    }

    /// What a customer has typed: a keyword, a query or a question.
    pub fn from_customer(typed: &str) -> Self {
        Self(typed.into())
    }

    /// A search provider's title or snippet for a page that is not known to be withheld.
    pub fn from_search_result(words: &str) -> Self {
        Self(words.into())
    }

    pub fn join(parts: &[Self], separator: &'static str) -> Self {
        let parts: Vec<&str> = parts.iter().map(Self::deref).collect();
        Self(parts.join(separator))
    }

    /// The words in a range of bytes, or `None` if that is no range of whole characters here.
    pub fn part(&self, bytes: Range<usize>) -> Option<Self> {
        self.0.get(bytes).map(|part| Self(part.into()))
    }

    /// At most `count` characters, after the first `skipped`.
    pub fn characters(&self, skipped: usize, count: usize) -> Self {
        Self(self.0.chars().skip(skipped).take(count).collect())
    }

    pub fn without_leading_space(&self) -> Self {
        Self(self.0.trim_start().into())
    }

    pub fn on_one_line(&self) -> Self {
        Self(one_line(&self.0))
    }

    /// At most `limit` characters, the last of them an ellipsis if any were cut.
    pub fn shortened(&self, limit: usize) -> Self {
        Self(shorten(&self.0, limit).into_owned())
    }
}

impl Deref for Passage {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

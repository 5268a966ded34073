//! The words and phrases that the compared pages share.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::report::quote::Quote;
use crate::report::wording::between;

/// A word or phrase that the compared pages use far more than the language does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Term {
    /// The usual spelling.
    pub term: String,
    /// That spelling, split as it is counted.
    pub words: Vec<String>,
    /// Other spellings that two or more pages use.
    pub variants: Vec<String>,
    /// 1 to 10.
    pub importance: u32,
    /// The pages that use it.
    pub uses: Vec<TermUse>,
    /// Uses that are typical in a text of the median length.
    pub typical: Option<Typical>,
    pub in_titles: Vec<u32>,
    pub in_headings: Vec<u32>,
    /// The place in `outline` of the section in which the pages mostly use it.
    pub section: Option<usize>,
    pub example: Option<Quote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TermUse {
    pub rank: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Typical {
    pub low: u32,
    pub high: u32,
}

impl fmt::Display for Typical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&between(self.low, self.high))
    }
}

//! Patterns in titles and descriptions.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::structure::Spread;

/// What the compared pages' titles, or their descriptions, have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Snippets {
    pub characters: Option<Spread>,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pattern {
    pub pattern: String,
    pub ranks: Vec<u32>,
}

/// The names of the patterns that title ideas follow. Stored reports have these names.
impl Pattern {
    pub(in crate::report) const NUMBER: &str = "A number";
    pub(in crate::report) const YEAR: &str = "A year";
    pub(in crate::report) const BEST: &str = "“Best” or “top”";
}

//! The products, brands, places, people and standards that several sites name.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One name, in all its spellings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Name {
    /// The usual spelling.
    pub name: String,
    /// Other spellings that two or more sites use.
    pub variants: Vec<String>,
    /// The pages that name it.
    pub ranks: Vec<u32>,
}

impl Name {
    /// The usual spelling, and then the others.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name)
            .chain(&self.variants)
            .map(String::as_str)
    }
}

//! The length and build of the compared pages.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Structure {
    pub words: Spread,
    pub headings: Spread,
    pub images: Spread,
    pub lists: Spread,
    pub tables: Spread,
}

/// The extremes and quartiles of one measure. The target is `low` to `high`, the middle half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spread {
    pub min: u32,
    pub low: u32,
    pub median: u32,
    pub high: u32,
    pub max: u32,
}

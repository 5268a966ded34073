//! How the results divide among intents and formats.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::intent::Intent;
use super::page_type::PageType;
use super::search::Feature;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct IntentVote {
    /// No intent has 60% of the vote.
    pub mixed: bool,
    /// Largest first.
    pub shares: Vec<IntentShare>,
    /// Largest first.
    pub formats: Vec<FormatShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct IntentShare {
    pub intent: Intent,
    pub percent: u32,
    pub ranks: Vec<u32>,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FormatShare {
    pub page_type: PageType,
    pub percent: u32,
    pub ranks: Vec<u32>,
}

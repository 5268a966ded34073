//! The opening lines of a report.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The report in five lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Summary {
    pub intent: String,
    pub format: String,
    pub length: String,
    pub gaps: String,
    pub basis: String,
}

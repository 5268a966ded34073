//! What the compared pages are about, as a vector.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::language::meaning::Packed;

/// The mean meaning of the compared pages, kept so that a draft can be scored later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StoredTheme {
    #[schema(value_type = String)]
    pub direction: Packed,
    /// In thousandths. The narrower the topic, the longer its mean.
    pub length: u32,
    /// The table of word vectors that made this and every other vector of the report.
    pub edition: u32,
}

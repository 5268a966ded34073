//! Numbers that a report keeps only so that it can score drafts. They outlive the quotations.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Enough of one page to tell a copy of it, and too little to rebuild it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Fingerprint {
    pub rank: u32,
    /// A Bloom filter of half of its runs of three stems.
    #[schema(value_type = String)]
    pub runs: Bytes,
    /// 128 bits for each sentence that the report quotes from it, in which each stem sets one.
    #[schema(value_type = String)]
    pub quoted: Bytes,
}

/// How the compared pages write, which is what tells writing from a heap of the right words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Manner {
    /// The percentage of their telling words that the report lists.
    pub listed_percent: u32,
    /// Hashes of their commonest function words and word endings. Empty if order tells nothing.
    pub classes: Vec<u32>,
    /// For each pair of classes, a signed byte for how usual it is that one follows the other.
    #[schema(value_type = String)]
    pub order: Bytes,
}

/// Stored in base64.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bytes(pub Vec<u8>);

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        STANDARD_NO_PAD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        STANDARD_NO_PAD.decode(text).map(Self)
    }
}

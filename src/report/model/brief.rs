//! A language model's notes on the pages.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::report::quote::Quote;

/// What a model wrote about the pages whose text may reach one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Brief {
    /// The model's name.
    pub model: String,
    /// Each with a quotation that was found in its page.
    pub claims: Vec<Claim>,
    /// Claims that were dropped because their quotation was not in the page.
    pub dropped: u32,
    /// The pages that the model was shown.
    pub ranks: Vec<u32>,
    /// Why there are no claims, if the model failed.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Claim {
    /// What it is filed under, such as "Facts" or "Title ideas".
    pub kind: String,
    pub text: String,
    pub quote: Quote,
}

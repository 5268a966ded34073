//! The schema.org types that the compared pages declare.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SchemaUse {
    pub name: String,
    /// It describes the site or its navigation, not the page's subject.
    pub site_wide: bool,
    pub ranks: Vec<u32>,
}

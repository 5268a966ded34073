//! What kind of page a result is.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PageType {
    Guide,
    HowTo,
    List,
    Comparison,
    Product,
    Category,
    LocalService,
    Forum,
    Video,
    News,
    Home,
}

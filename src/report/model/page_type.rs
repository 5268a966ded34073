//! The kinds of page.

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
    /// It offers a business's work or its software.
    Service,
    Documentation,
    /// It leads to other pages: articles, courses, jobs.
    Listing,
}

impl PageType {
    pub fn label(self) -> &'static str {
        match self {
            Self::Guide => "guide",
            Self::HowTo => "how-to",
            Self::List => "list",
            Self::Comparison => "comparison",
            Self::Product => "product",
            Self::Category => "category",
            Self::LocalService => "local service",
            Self::Forum => "forum",
            Self::Video => "video",
            Self::News => "news",
            Self::Home => "home",
            Self::Service => "service",
            Self::Documentation => "documentation",
            Self::Listing => "listing",
        }
    }
}

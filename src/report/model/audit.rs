//! The user's page beside the ranking pages, one subject at a time.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One line of the audit. Its sentences are made of counts, dates and schema.org's everyday type
/// names, so it holds no word of any page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub subject: CheckSubject,
    pub verdict: CheckVerdict,
    /// What the user's page has, such as "54 characters, with the keyword".
    pub ours: String,
    /// What the compared pages have, such as "48–62 characters; keyword in 5 of 7".
    pub theirs: String,
    /// One sentence, if the page falls short.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckSubject {
    Title,
    Description,
    H1,
    /// The year that the title, the H1 or the description names.
    Year,
    /// When it was published or last changed.
    Dates,
    Images,
    Lists,
    Tables,
    Links,
    Schema,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckVerdict {
    Good,
    /// The page has it, but falls short of the ranking pages.
    Weak,
    Missing,
    /// A draft cannot show it, or there is nothing to compare it with.
    NotChecked,
}

impl CheckSubject {
    pub fn label(self) -> &'static str {
        match self {
            Self::Title => "Title",
            Self::Description => "Description",
            Self::H1 => "H1",
            Self::Year => "Year",
            Self::Dates => "Dates",
            Self::Images => "Images",
            Self::Lists => "Lists",
            Self::Tables => "Tables",
            Self::Links => "Links",
            Self::Schema => "Schema",
        }
    }
}

impl CheckVerdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Weak => "weak",
            Self::Missing => "missing",
            Self::NotChecked => "not checked",
        }
    }
}

//! The report as it is stored and sent. Pages are named by rank throughout, and every word taken from a single page
//! is in a [`Quote`], a page's `title`, `description` or `headings`, or the brief.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Assessment, Choices, Intent, IntentVote, PageType, Search};
use crate::outcome::{CacheUse, Outcome};

/// Rises when a field changes its meaning or goes away.
pub const VERSION: u32 = 1;

/// What the pages that rank for a keyword have in common, and how a draft compares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Report {
    pub version: u32,
    pub keyword: String,
    pub search: Search,
    /// The language in which words were counted, as a two-letter code.
    pub language: String,
    pub summary: Summary,
    pub warnings: Vec<String>,
    /// Every result, read or not, in rank order.
    pub pages: Vec<PageRow>,
    pub intent: IntentVote,
    /// Absent with fewer than three pages to compare.
    pub structure: Option<Structure>,
    /// The keyword itself, counted like a term but never scored.
    pub keyword_use: Term,
    /// Best first.
    pub terms: Vec<Term>,
    /// Sections that two or more sites have, in their usual order.
    pub outline: Vec<Topic>,
    /// Sections that only one page has.
    pub angles: Vec<Quote>,
    pub questions: Vec<Question>,
    /// Whether the source of the ranking has "People also ask".
    pub also_asked_supplied: bool,
    /// Absent if the source of the ranking has none.
    pub related_searches: Option<Vec<String>>,
    pub titles: Snippets,
    pub descriptions: Snippets,
    pub schema: Vec<SchemaUse>,
    /// The median score of the compared pages, each against a report built without it.
    pub target_score: Option<u32>,
    /// The draft's coverage, 0 to 100. It does not predict rank.
    pub score: Option<u32>,
    pub draft: Option<Assessment>,
    /// Written by a model. It changes no number.
    pub brief: Option<Brief>,
    pub choices: Choices,
    /// Titles, headings, examples and the brief have been deleted with the pages' text.
    pub quotations_expired: bool,
}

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

/// Words of one page. They expire with its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quote {
    pub text: String,
    pub rank: u32,
}

/// One result of the search. A page that was not read has no numbers, rather than zeros.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PageRow {
    pub rank: u32,
    pub url: String,
    /// The address after redirects.
    #[serde(default)]
    pub final_url: String,
    pub outcome: Outcome,
    /// Why it was not read, as a name such as `robots_rule` or `challenge`.
    #[serde(default)]
    pub cause: Option<String>,
    /// The same, as a sentence.
    pub reason: Option<String>,
    pub cache: CacheUse,
    pub title: Option<String>,
    pub description: Option<String>,
    pub page_type: PageType,
    pub intent: Intent,
    pub language: Option<String>,
    /// Of the main text; characters in Chinese and Japanese.
    pub words: Option<u32>,
    pub details: Option<PageDetails>,
    /// The site's AI-use preferences, as it writes them.
    pub signals: Vec<String>,
    /// The site reserves its text: the page adds numbers, and none of its words.
    pub withheld: bool,
    /// Whether it is in the comparison set.
    pub compared: bool,
    /// Why a page that was read is not compared.
    pub left_out: Option<String>,
    /// Over three times the median length.
    pub very_long: bool,
    pub score: Option<u32>,
    pub headings: Vec<Heading>,
}

/// What the main text of a page holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct PageDetails {
    pub h2: u32,
    pub h3: u32,
    pub images: u32,
    pub lists: u32,
    pub tables: u32,
    pub links: u32,
    pub published: Option<String>,
    pub modified: Option<String>,
    pub has_author: bool,
    pub schema_types: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Heading {
    pub level: u8,
    pub text: String,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Structure {
    pub words: Spread,
    pub headings: Spread,
    pub images: Spread,
    pub lists: Spread,
    pub tables: Spread,
}

/// A word or phrase that the compared pages use far more than the language does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Term {
    /// The usual spelling.
    pub term: String,
    /// That spelling, split as it is counted.
    pub words: Vec<String>,
    /// Other spellings that two or more pages use.
    pub variants: Vec<String>,
    /// 1 to 10.
    pub importance: u32,
    /// The pages that use it.
    pub uses: Vec<TermUse>,
    /// Uses that are typical in a text of the median length.
    pub typical: Option<Typical>,
    pub in_titles: Vec<u32>,
    pub in_headings: Vec<u32>,
    pub example: Option<Quote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TermUse {
    pub rank: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Typical {
    pub low: u32,
    pub high: u32,
}

/// Headings of several sites that say the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Topic {
    /// The words that two or more of them share. A draft is scored on these.
    pub words: Vec<String>,
    /// The shared words in brackets, as in "Pothos (Epipremnum aureum)". They cover the topic too.
    pub other_name: Vec<String>,
    pub level: u8,
    pub ranks: Vec<u32>,
    /// One for each page, the plainest first.
    pub headings: Vec<Quote>,
}

/// One question in all its wordings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Question {
    /// As "People also ask" has it.
    pub also_asked: Option<String>,
    /// As the pages have it.
    pub wordings: Vec<Quote>,
    /// The words that a draft is scored on. None if only one page asks it, or if no word tells it from another.
    pub words: Vec<String>,
    pub in_faq: Vec<u32>,
    pub in_headings: Vec<u32>,
}

/// What the compared pages' titles, or their descriptions, have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Snippets {
    pub characters: Option<Spread>,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pattern {
    pub pattern: String,
    pub ranks: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SchemaUse {
    pub name: String,
    /// It describes the site or its navigation, not the page's subject.
    pub site_wide: bool,
    pub ranks: Vec<u32>,
}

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

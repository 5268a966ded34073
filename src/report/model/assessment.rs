//! How a draft measures up to a report. It holds none of the draft's words.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::audit::Check;

/// A draft's score with every part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Assessment {
    /// 0 to 100. Absent with fewer than three pages to compare, or if the draft could not be read.
    pub score: Option<u32>,
    pub parts: Vec<ScorePart>,
    /// Characters in Chinese and Japanese.
    pub words: u32,
    /// How many of those stand in statements, which are the sentences that can earn.
    pub said: u32,
    /// H2 and H3.
    pub headings: u32,
    pub keyword_count: u32,
    /// One for each of the report's terms, in their order.
    pub terms: Vec<TermCount>,
    /// One for each of the report's points.
    pub points: Vec<Coverage>,
    /// One for each of the report's names.
    pub names: Vec<Coverage>,
    /// One for each topic of the report's outline.
    pub outline: Vec<Coverage>,
    /// One for each of the report's questions.
    pub questions: Vec<Coverage>,
    /// The passages that a ranking page has too, in their order. They earn nothing.
    pub copied: Vec<Copied>,
    /// At most ten, those that gain most first.
    pub fixes: Vec<Fix>,
    pub warnings: Vec<String>,
    /// Title, description, dates, markup and the like, each beside the ranking pages.
    pub audit: Vec<Check>,
}

/// A passage of the draft that a ranking page has too, word for word or nearly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Copied {
    /// The page that has it.
    pub rank: u32,
    /// How many of the draft's words come before it.
    pub start: u32,
    pub words: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ScorePart {
    pub part: Aspect,
    pub points: f64,
    pub out_of: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Points,
    Names,
    Terms,
    Outline,
    Questions,
    /// A part only in reports of version 1. Later, a fix for a text that is too brief.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TermCount {
    pub count: u32,
    pub state: TermState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TermState {
    Missing,
    Low,
    InRange,
    High,
}

/// How far a draft deals with a point, a name, a section or a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    Missing,
    /// Touched on: part of a point, a name in a list, a section without a passage of its own.
    Mentioned,
    /// A point that is made, but with none of the figures that the pages give for it.
    NoFigure,
    Covered,
    /// A question that only one page asks, or that has no telling word.
    NotScored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fix {
    /// What to do, as a sentence.
    pub action: String,
    pub points: f64,
    pub part: Aspect,
    /// Its place among the report's points, names, terms, outline or questions.
    pub index: usize,
    /// The rank of a page that does what the fix asks.
    #[serde(default)]
    pub source: Option<u32>,
}

impl Aspect {
    pub const ALL: [Self; 6] = [
        Self::Points,
        Self::Names,
        Self::Terms,
        Self::Outline,
        Self::Questions,
        Self::Length,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Points => "Points",
            Self::Names => "Names",
            Self::Terms => "Terms",
            Self::Outline => "Outline",
            Self::Questions => "Questions",
            Self::Length => "Length",
        }
    }
}

impl TermState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Low => "low",
            Self::InRange => "in range",
            Self::High => "high",
        }
    }
}

impl Coverage {
    /// Whichever of the two earns more.
    pub(in crate::report) fn or_better(self, other: Self) -> Self {
        let best_first = [Self::Covered, Self::NoFigure, Self::Mentioned];
        let mut reached = best_first
            .into_iter()
            .filter(|each| [self, other].contains(each));
        reached.next().unwrap_or(self)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Mentioned => "mentioned",
            Self::NoFigure => "no figure",
            Self::Covered => "covered",
            Self::NotScored => "not scored",
        }
    }
}

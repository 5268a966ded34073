//! The keyword report: a pure function of the ranking and its pages, with no clock, network or model.
//! `docs/report.md` has every formula.
#![cfg_attr(
    feature = "internals",
    allow(missing_docs, reason = "public only to tests and benchmarks")
)]

mod assessment;
mod build;
mod candidates;
mod clusters;
mod draft;
pub mod formats;
mod history;
mod input;
mod intent;
mod line;
mod model;
mod outline;
mod page_type;
mod phrasing;
mod questions;
mod quotations;
mod rubric;
mod scorer;
mod selection;
mod snippets;
mod source;
mod statistics;
mod stuffing;
mod terms;
mod vocabulary;

pub use assessment::*;
pub use build::build;
pub use history::*;
pub use input::*;
pub use intent::*;
pub use model::*;
pub use page_type::PageType;
pub use phrasing::capitalised;
pub use scorer::*;

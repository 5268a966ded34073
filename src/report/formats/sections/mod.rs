//! Each section of a report as blocks, which every format then draws in its own way.

mod audit;
mod brief;
mod cells;
mod draft;
mod intent;
mod names;
mod outline;
mod pages;
mod questions;
mod schema;
mod structure;
mod summary;
mod terms;
mod titles;

pub use summary::{moment, provenance, summary};

use super::view::Block;
use crate::report::model::Report;

type Writer = fn(&Report) -> Vec<Block>;

/// The name, title and writer of every section, in the report's order.
pub const ALL: &[(&str, &str, Writer)] = &[
    ("summary", "Summary", summary),
    ("pages", "Pages", pages::pages),
    ("comparison", "Comparison set", pages::comparison_set),
    ("intent", "Intent and format", intent::intent),
    ("structure", "Length and structure", structure::structure),
    ("names", "Names", names::names),
    ("terms", "Terms", terms::terms),
    ("outline", "Outline", outline::outline),
    ("questions", "Questions", questions::questions),
    ("titles", "Titles and descriptions", titles::titles),
    ("schema", "Schema", schema::schema),
    ("draft", "Your page", draft::draft),
    ("audit", "Page audit", audit::audit),
    ("brief", "Model's brief", brief::brief),
];

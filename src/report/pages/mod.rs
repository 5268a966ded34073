//! What the results are: their kinds, their intent, which of them to compare with, and the
//! sections that are plain counts of them.

mod cues;
mod intent;
mod page_type;
mod row;
mod schema;
mod selection;
mod structure;
mod titles;

pub use row::page_row;
pub use schema::schema;
pub use selection::Selection;
pub use structure::structure;
pub use titles::{KEYWORD_PATTERNS, descriptions, h1s, has_keyword, titles};

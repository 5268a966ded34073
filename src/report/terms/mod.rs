//! The terms: the words and phrases that a text on the subject can be expected to use.
//!
//! `candidates` weighs every shared phrase that `traits` and `grammar` take for the name of a
//! thing. `variety` drops repeats, and `list` takes the best. `describe` gives each its spelling,
//! range and section, and `example` a sentence.

mod candidates;
mod describe;
mod example;
mod grammar;
mod list;
mod traits;
mod variety;

pub use describe::typical;
pub use list::{Terms, keyword_use};

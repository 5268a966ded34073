//! The terms: `candidates` weighs every shared phrase, `list` takes the best, and `describe` gives
//! each its spelling, range and example.

mod candidates;
mod describe;
mod list;

pub use describe::typical;
pub use list::{Terms, keyword_use};

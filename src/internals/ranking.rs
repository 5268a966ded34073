//! For the tests and benchmarks of imports.

pub use crate::imports::{Import, Ranking, addresses, keywords};

//! For the report's benchmarks.

pub use crate::report::samples::*;
pub use crate::report::*;

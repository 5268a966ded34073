//! For the extraction benchmark, fuzz target and training script.

pub use crate::extract::{Document, decode, extract, training};

//! For the extraction benchmark, tests and training script.

pub use crate::extract::{Block, Document, Extraction, Stub, decode, extract, training};

//! For the extraction benchmark, tests and training script.

pub use crate::formats::extract::{Block, Document, Extraction, Stub, decode, extract, training};

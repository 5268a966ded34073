//! The operator's own services: search, models and embeddings.

pub mod client;
pub mod embeddings;
pub mod model;
pub mod search;

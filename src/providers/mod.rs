//! The operator's own services: search, models and embeddings.

pub mod client;
pub mod hugging_face;
pub mod model;
pub mod search;

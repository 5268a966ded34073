//! The reader's parsers and its turns.

pub use crate::formats::robots::Robots;
pub use crate::formats::signals::{content_signal, content_usage};

//! Headings and questions reduced to their telling words, and grouped by likeness.
//! The outline and the questions are both made this way.

mod clusters;
mod headline;

pub use clusters::{Clusters, weightiest};
pub use headline::{Headline, is_furniture, is_question};

//! Headings and questions as telling words and meanings, and groups of those that say the same.
//! The outline and the questions are both made of these.
//!
//! A [`Reader`] makes a [`Headline`] of each text. The caller says how alike two headlines are,
//! [`linked`] groups them, and a [`Group`] finds the words that its sites share.

mod cues;
mod group;
mod headline;
mod linking;
mod reader;
mod tidy;
mod usage;

pub use group::{Group, weightiest};
pub use headline::{Headline, Key, is_furniture};
pub use linking::{Link, linked};
pub use reader::Reader;
pub use tidy::{is_question, lead, without_branding};

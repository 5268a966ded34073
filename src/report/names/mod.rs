//! The products, brands, places, people and standards that several sites name.

mod finder;

pub use finder::{Mention, NameFinder};

//! Reads one address, keeping every promise on the way.

mod page;

pub use page::{Ask, Page};

//! The only HTTP clients and the only browser.

pub mod net;
pub mod render;

//! Parsers and signing. Nothing here does I/O.

pub mod challenge;
pub mod encoding;
pub mod headers;
pub mod robots;
pub mod signals;
pub mod signing;
pub mod sitemap;
pub mod tdmrep;

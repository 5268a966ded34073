//! Parsers and signing. Nothing here does I/O.

pub mod challenge;
pub mod encoding;
pub mod extract;
pub mod imports;
pub mod language;
pub mod robots;
pub mod sign;
pub mod signals;
pub mod sitemap;
pub mod tdmrep;

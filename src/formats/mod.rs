//! Parsers and signing. Nothing here does I/O.

pub mod extract;
pub mod imports;
pub mod language;
pub mod signals;
pub mod sitemap;

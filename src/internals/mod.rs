//! Private items for the benchmarks and fuzz targets of this repository. Not part of the API.
#![allow(missing_docs, reason = "not part of the API")]

pub mod browser;
pub mod extract;
pub mod knowledge;
pub mod parsers;
pub mod reader;
pub mod report;

//! The ways in. Each parses its input, calls one use case and formats the result.

pub mod api;
pub mod cli;
pub mod dashboard;
pub mod library;
pub mod mcp;

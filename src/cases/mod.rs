//! The use cases, and their durable execution.

pub mod analysis;
pub mod gateway;
pub mod jobs;
pub mod knowledge;
pub mod operations;
pub mod ranking;
pub mod report;

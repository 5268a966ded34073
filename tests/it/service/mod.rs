//! The service and its operator's duties.

mod server;

pub use server::*;

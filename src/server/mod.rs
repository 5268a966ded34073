//! The HTTP service and the MCP server.

pub mod api;
pub mod dashboard;
pub mod mcp;

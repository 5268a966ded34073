//! web_search and the MCP server.

use std::process::ExitCode;

use super::Global;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self, _cli: &Global) -> anyhow::Result<ExitCode> {
        match self {}
    }
}

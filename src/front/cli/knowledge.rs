//! An assistant's knowledge.

use std::process::ExitCode;

use super::Global;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self, _cli: &Global) -> anyhow::Result<ExitCode> {
        match self {}
    }
}

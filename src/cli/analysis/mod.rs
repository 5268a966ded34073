//! The main job: analyze, demo and history.

mod analyze;
mod demo;
mod flags;
mod history;
mod links;
mod many;
mod progress;

use std::process::ExitCode;

use super::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    /// See a report on sample sites, served on this machine; needs no key or network
    Demo(demo::Demo),
    /// Read the pages that rank for a keyword, and report what to write
    #[command(visible_alias = "analyse")]
    Analyze(Box<analyze::Analyze>),
    /// List, show, rescore, compare and delete past analyses; no network
    History(Box<history::History>),
}

impl Command {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(demo) => demo.run(cli).await?,
            Self::Analyze(analyze) => analyze.run(cli).await?,
            Self::History(history) => history.run(cli).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

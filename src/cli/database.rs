//! `database`: moving an installation to PostgreSQL.

use std::process::ExitCode;

use super::{Global, output};
use crate::admin::database;

#[derive(clap::Subcommand)]
pub enum Database {
    /// Copy the whole SQLite database into an empty PostgreSQL one. Stop every other wellread
    /// process first
    Copy {
        /// postgres://USER@HOST/NAME; the password can be in PGPASSWORD
        #[arg(long, value_name = "ADDRESS")]
        to: String,
    },
}

impl Database {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        let Self::Copy { to } = self;
        anyhow::ensure!(
            to.starts_with("postgres"),
            "--to must be an address like postgres://USER@HOST/NAME"
        );
        for (table, rows) in database::copy(cli.engine().await?, &to).await? {
            output::line(format_args!("{rows:>10}  {table}"))?;
        }
        output::notice(
            "Now set `database` to the new address, and delete the SQLite file: it holds page text \
             that no retention run will reach any more.",
        );
        Ok(ExitCode::SUCCESS)
    }
}

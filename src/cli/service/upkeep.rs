//! `retention` and `doctor`.

use std::process::ExitCode;

use super::table;
use crate::admin::doctor::{self, Finding, Verdict};
use crate::admin::retention::{self, Mode};
use crate::cli::Global;
use crate::cli::output::{self, Format};
use crate::text::one_line;

#[derive(clap::Subcommand)]
pub enum Retention {
    /// Delete and erase all that has expired; for cron
    Run {
        /// Count what would go, and change nothing
        #[arg(long)]
        dry_run: bool,
        /// Also rewrite a SQLite file of any size, which clears its unused space; writers wait
        /// meanwhile
        #[arg(long, conflicts_with = "dry_run")]
        vacuum: bool,
        /// json prints one object a line
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

impl Retention {
    pub async fn run(self, cli: &Global) -> anyhow::Result<()> {
        let Self::Run {
            dry_run,
            vacuum,
            format,
        } = self;
        let mode = match (dry_run, vacuum) {
            (true, _) => Mode::DryRun,
            (_, true) => Mode::Vacuum,
            _ => Mode::Delete,
        };
        let swept = retention::run(cli.engine().await?, mode).await?;
        match format {
            Format::Json => swept.iter().try_for_each(output::json)?,
            Format::Text => table(
                ["EXPIRED", if dry_run { "WOULD GO" } else { "DELETED" }],
                swept
                    .iter()
                    .map(|swept| [swept.what.into(), swept.rows.to_string()]),
            )?,
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Doctor {
    /// Ask neither the published directory nor the providers; otherwise each gets one small request
    #[arg(long)]
    offline: bool,
    /// json prints one object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Doctor {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        cli.settings()?;
        let findings = doctor::examine(cli.engine().await, !self.offline).await;
        for finding in &findings {
            let Finding {
                check,
                verdict,
                detail,
            } = finding;
            match self.format {
                Format::Json => output::json(finding)?,
                Format::Text => output::line(format_args!(
                    "{:<7}  {check:<10}  {}",
                    verdict.as_str(),
                    one_line(detail)
                ))?,
            }
        }
        let is_well = findings
            .iter()
            .all(|finding| finding.verdict != Verdict::Problem);
        Ok(if is_well {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

//! `keys`: the keys that sign requests.

use std::process::ExitCode;

use anyhow::ensure;
use clap::builder::PossibleValuesParser;

use super::Global;
use super::output::{self, Format};
use crate::profile::{ANALYSIS, PROFILES};
use crate::protocols::signing::key_set;
use crate::reader::keys::{Standing, State};
use crate::time::show;

#[derive(clap::Args)]
pub struct Keys {
    #[command(subcommand)]
    action: Action,
    /// A profile that has keys of its own
    #[arg(long, global = true, value_parser = profile_names())]
    profile: Option<String>,
    /// json prints one object a line
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show every key and its state
    List,
    /// Publish a new key, which signs once cached directories have expired
    Rotate {
        /// Sign with it at once; sites that have cached the directory cannot verify it until they
        /// reload
        #[arg(long)]
        now: bool,
    },
    /// Take a key out of the directory and delete it
    Revoke {
        #[arg(value_name = "KEYID", allow_hyphen_values = true)]
        key_id: String,
    },
    /// Print the public keys as a JSON Web Key Set
    Directory,
    /// Start over with a new key, when the keys are lost or damaged
    Reset {
        /// Confirm that the published keys are to be given up
        #[arg(long)]
        yes: bool,
    },
}

fn profile_names() -> PossibleValuesParser {
    PossibleValuesParser::new(PROFILES.map(|profile| profile.name))
}

impl Keys {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        let profile = PROFILES
            .into_iter()
            .find(|profile| Some(profile.name) == self.profile.as_deref());
        let keyring = cli.engine().await?.keyring(profile.unwrap_or(&ANALYSIS));
        match self.action {
            Action::Directory => {
                output::line(key_set(&keyring.listed().await?))?;
                return Ok(ExitCode::SUCCESS);
            }
            Action::List => {
                if let Err(error) = keyring.listed().await {
                    output::notice(format_args!("warning: {error}"));
                }
            }
            Action::Rotate { now } => {
                keyring.rotate(now).await?;
            }
            Action::Revoke { key_id } => keyring.revoke(key_id.trim()).await?,
            Action::Reset { yes } => {
                ensure!(
                    yes,
                    "this gives up the published keys, and sites cannot verify requests for up to \
                     a day; add --yes"
                );
                keyring.reset().await?;
            }
        }
        for standing in keyring.standings().await? {
            match self.format {
                Format::Json => output::json(&standing)?,
                Format::Text => output::line(describe(&standing))?,
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(key: &Standing) -> String {
    let until = key.listed_until.as_ref().map(show).unwrap_or_default();
    let dates = match key.state {
        State::Active => format!("signs since {}", show(&key.signs_from)),
        State::Published => format!("signs from {}", show(&key.signs_from)),
        State::Retiring => format!("listed until {until}"),
        State::Retired | State::Revoked => format!("since {until}"),
    };
    format!("{}  {:<9}  {dates}", key.key_id, key.state.as_str())
}

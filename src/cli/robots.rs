//! `robots`: what a saved robots.txt says about addresses, and which line says it.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use serde::Serialize;
use url::Url;

use super::output::{self, Format};
use crate::profile::ANALYSIS;
use crate::protocols::robots::Robots;
use crate::site::{is_robots_txt, parse_address};
use crate::text::one_line;

#[derive(clap::Args)]
pub struct Explain {
    /// A robots.txt; - is standard input
    file: PathBuf,
    /// The bot's robots.txt token. Repeat it to add a token to fall back on
    #[arg(long, value_name = "TOKEN", required = true)]
    agent: Vec<String>,
    /// Addresses, or paths that start with /
    #[arg(value_name = "URL", required = true)]
    addresses: Vec<String>,
    /// json prints one object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Explanation<'a> {
    url: &'a str,
    allowed: bool,
    rule: Option<String>,
    group: Option<&'a str>,
    crawl_delay: Option<f64>,
    preferences: Vec<&'static str>,
}

impl Explain {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let tokens: Vec<_> = self.agent.iter().map(|agent| token(agent)).collect();
        let robots = Robots::parse(&output::read_file(&self.file)?, &tokens);
        let urls = self
            .addresses
            .iter()
            .map(|address| locate(address))
            .collect::<anyhow::Result<Vec<_>>>()?;
        for (address, url) in self.addresses.iter().zip(urls) {
            let explanation = Explanation {
                url: address,
                allowed: robots.bars(&url).is_none(),
                rule: robots.deciding_rule(&url).map(ToString::to_string),
                group: robots.group.as_deref(),
                crawl_delay: robots.crawl_delay.map(|delay| delay.as_secs_f64()),
                preferences: robots
                    .signals(&url)
                    .preferences(ANALYSIS.tdm)
                    .iter()
                    .map(|said| said.as_str())
                    .collect(),
            };
            match self.format {
                Format::Json => output::json(&explanation)?,
                Format::Text => output::line(sentence(&explanation, &url))?,
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A whole user agent stands for its first word.
fn token(agent: &str) -> String {
    let name = agent.trim().split('/').next();
    name.unwrap_or_default().to_owned()
}

fn locate(address: &str) -> anyhow::Result<Url> {
    let whole = if address.starts_with('/') {
        format!("http://site.invalid{address}")
    } else {
        address.into()
    };
    let url = parse_address(&whole).map_err(|problem| {
        anyhow!("{address:?} is no address ({problem}); write it like https://example.com/a or /a")
    })?;
    ensure!(
        url.has_host(),
        "{address:?} has no host name; write it like https://example.com/a or /a"
    );
    Ok(url)
}

fn sentence(explanation: &Explanation, url: &Url) -> String {
    let mut parts = vec![match (&explanation.rule, explanation.group) {
        _ if is_robots_txt(url) => "robots.txt itself is always allowed".into(),
        (Some(rule), Some(group)) => format!("{rule} (group {group})"),
        (_, Some(group)) => format!("no rule matches (group {group})"),
        (_, None) => "no group applies to this agent".into(),
    }];
    parts.extend(
        explanation
            .crawl_delay
            .map(|seconds| format!("Crawl-delay {seconds} s")),
    );
    parts.extend(explanation.preferences.iter().map(ToString::to_string));
    let word = if explanation.allowed {
        "allowed"
    } else {
        "disallowed"
    };
    format!(
        "{word:<10}  {}  {}",
        one_line(&parts.join("; ")),
        one_line(explanation.url)
    )
}

//! `block`: site owners' opt-outs.

use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use crate::admin::complaints::{self, Proof, Purged, blocked_domain};
use crate::cli::Global;
use crate::cli::output::{self, Format};
use crate::reader::Engine;
use crate::site::Host;
use crate::time::show;

#[derive(clap::Args)]
pub struct Block {
    #[command(subcommand)]
    action: Action,
    /// json prints one object a line
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Stop all reading of a domain and its subdomains, from the cache too
    Add {
        domain: String,
        /// Also delete its text from the cache, from reports and from every assistant
        #[arg(long)]
        purge: bool,
        /// Confirm a name under which unrelated sites stand, such as github.io
        #[arg(long)]
        all_sites: bool,
    },
    /// Allow a domain to be read again
    Remove { domain: String },
    /// Show the blocked domains
    List,
    /// Give the DNS record with which an owner proves control, and check it; fails until it is
    /// published
    Verify { domain: String },
}

impl Block {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        let engine = cli.engine().await?;
        match self.action {
            Action::Add {
                domain,
                purge,
                all_sites,
            } => {
                let domain = blocked_domain(&domain)?;
                ensure!(
                    all_sites || !domain.is_public_suffix(),
                    "{domain} is not one site's domain: a block would cover every site under it. \
                     Name a domain like example.com, or add --all-sites"
                );
                add(engine, &domain, purge, self.format).await?;
            }
            Action::Remove { domain } => {
                let domain = blocked_domain(&domain)?;
                output::notice(match complaints::unblock(engine, &domain).await? {
                    Some(wider) => {
                        format!("Removed, but the block on {wider} still covers {domain}.")
                    }
                    None => format!("{domain} may be read again."),
                });
            }
            Action::List => {
                for (domain, since) in complaints::blocks(engine).await? {
                    match self.format {
                        Format::Json => {
                            output::json(&json!({"domain": domain, "created_at": since}))?
                        }
                        Format::Text => {
                            output::line(format_args!("{domain}  since {}", show(&since)))?
                        }
                    }
                }
            }
            Action::Verify { domain } => {
                let domain = blocked_domain(&domain)?;
                let proof = complaints::verify(engine, &domain).await?;
                match self.format {
                    Format::Json => output::json(&proof)?,
                    Format::Text => output::line(describe(&domain, &proof))?,
                }
                return Ok(if proof.verified {
                    ExitCode::SUCCESS
                } else {
                    ExitCode::FAILURE
                });
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn add(engine: &Engine, domain: &Host, purge: bool, format: Format) -> anyhow::Result<()> {
    // Blocked first, so that nothing new arrives behind the purge.
    let is_new = complaints::block(engine, domain).await?;
    let purged = if purge {
        Some(complaints::purge(engine, domain).await?)
    } else {
        None
    };
    if format == Format::Json {
        return Ok(output::json(
            &json!({"domain": domain.as_str(), "new": is_new, "purged": purged}),
        )?);
    }
    output::line(format_args!(
        "{domain} and its subdomains are {} blocked.",
        if is_new { "now" } else { "already" }
    ))?;
    if let Some(Purged {
        cached_pages,
        reports,
        knowledge_pages,
    }) = purged
    {
        output::line(format_args!(
            "Its text is deleted. Cached pages: {cached_pages}; reports: {reports}; assistants' \
             pages: {knowledge_pages}."
        ))?;
    }
    Ok(())
}

fn describe(domain: &Host, proof: &Proof) -> String {
    let Proof {
        name,
        value,
        verified,
        problem,
    } = proof;
    let verdict = match problem {
        _ if *verified => format!("Verified: whoever was given this record controls {domain}."),
        Some(problem) => {
            format!(
                "Not verified: DNS gave no answer ({problem}). Send the owner the record, and \
                     try again."
            )
        }
        None => "Not verified: the record is not published yet. Send it to the owner, then run \
                 this again."
            .into(),
    };
    format!("{name}. TXT \"{value}\"\n{verdict}")
}

//! `--assistant`: internal links for the writer's brief.

use anyhow::ensure;

use super::flags::Output;
use crate::error::Result;
use crate::ids::CustomerId;
use crate::knowledge::{Assistant, Knowledge};
use crate::reader::Engine;
use crate::report::Report;
use crate::report::formats::InternalLink;

#[derive(clap::Args)]
pub struct Linking {
    /// Suggest internal links in the brief, from the site that `crawl` read into this assistant
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    assistant: Option<String>,
}

/// Where links come from, if any were asked for.
pub struct LinkSource(Option<(Knowledge, Assistant)>);

impl Linking {
    /// Called before the analysis, so that a mistyped name costs no search.
    pub async fn source(
        &self,
        engine: &Engine,
        customer: &CustomerId,
        output: &Output,
    ) -> anyhow::Result<LinkSource> {
        let Some(name) = &self.assistant else {
            return Ok(LinkSource(None));
        };
        ensure!(
            output.format.is_brief(),
            "--assistant adds internal links to the writer's brief; give --format brief too"
        );
        let knowledge = Knowledge::new(engine.clone());
        let assistant = knowledge.assistant(customer, name).await?;
        Ok(LinkSource(Some((knowledge, assistant))))
    }
}

impl LinkSource {
    pub async fn links(&self, report: &Report) -> Result<Vec<InternalLink>> {
        match &self.0 {
            Some((knowledge, assistant)) => knowledge.internal_links(assistant, report).await,
            None => Ok(Vec::new()),
        }
    }
}

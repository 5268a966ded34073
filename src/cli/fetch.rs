//! `fetch`: pages through the reader, printed as they are finished.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use futures_util::StreamExt;

use super::{ForCustomer, Global, output};
use crate::extract::Document;
use crate::imports;
use crate::outcome::Outcome;
use crate::profile::{ANALYSIS, GATEWAY, Needs, Profile};
use crate::reader::{Page, ReadRequest};
use crate::text::{one_line, printable};
use crate::web_tools::FetchedPage;

const DEFAULT_WAIT: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Fetch {
    /// Addresses to read
    #[arg(value_name = "URL", required_unless_present = "file")]
    addresses: Vec<String>,
    /// A file of addresses: a list, or a CSV or XLSX export; - is standard input
    #[arg(long = "urls", value_name = "FILE")]
    file: Option<PathBuf>,
    /// The name and rules under which to read
    #[arg(long, value_enum, default_value_t)]
    profile: Purpose,
    /// The longest pause that a site may ask for before its page is deferred [default: 120;
    /// gateway: 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    wait: Option<Duration>,
    /// Fail unless every page was read
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    customer: ForCustomer,
    /// json prints one object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Purpose {
    /// As for a keyword report
    #[default]
    Analysis,
    /// As for an AI agent: what a site withholds from models is not delivered
    Gateway,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Md,
}

impl Fetch {
    pub async fn run(mut self, cli: &Global) -> anyhow::Result<ExitCode> {
        if let Some(file) = &self.file {
            let bytes = output::read_file(file)?;
            let listed = imports::addresses(&bytes, &file.to_string_lossy(), None)?;
            self.addresses.extend(listed);
        }
        let profile: &Profile = match self.profile {
            Purpose::Analysis => &ANALYSIS,
            Purpose::Gateway => &GATEWAY,
        };
        let engine = cli.reader().await?;
        let wait = self.wait.unwrap_or(DEFAULT_WAIT.min(profile.longest_wait));
        let total = self.addresses.len();
        let mut unread = 0;
        let mut pages = engine.read_all(
            self.addresses,
            ReadRequest::waiting(profile, self.customer.id(engine).await?, wait),
        );
        while let Some((_, page)) = pages.next().await {
            let page = fetched(&page?, profile, self.format);
            unread += usize::from(page.outcome != Outcome::Read);
            match self.format {
                Format::Json => output::json(&page)?,
                Format::Text | Format::Md => output::line(printable(&for_reading(&page)))?,
            }
        }
        ensure!(
            !self.strict || unread == 0,
            "{unread} of {total} pages were not read"
        );
        Ok(ExitCode::SUCCESS)
    }
}

fn fetched(page: &Page, profile: &Profile, format: Format) -> FetchedPage {
    let is_for_model = profile.needs != Needs::Numbers;
    let write = if is_for_model || format == Format::Md {
        Document::markdown
    } else {
        Document::text
    };
    let mut fetched = FetchedPage::new(page, |open| write(open.document()));
    if let Some(sealed) = page
        .content()
        .filter(|_| !is_for_model && !fetched.may.model)
    {
        #[expect(
            clippy::disallowed_methods,
            reason = "the one place that prints restricted text, with its flags"
        )]
        let document = sealed.for_operator_terminal();
        fetched.title = document.title.clone();
        fetched.text = Some(write(document));
    }
    fetched
}

fn for_reading(page: &FetchedPage) -> String {
    let mut lines = vec![format!(
        "{}  {}",
        page.outcome.as_str(),
        one_line(&page.url)
    )];
    for note in notes(page) {
        lines.push(format!("  {}", one_line(&note)));
    }
    if let Some(text) = &page.text {
        lines.push(format!("\n{}\n", text.trim_end()));
    }
    lines.join("\n")
}

/// What the user should know about a page before its text.
fn notes(page: &FetchedPage) -> Vec<String> {
    let mut notes = Vec::from_iter(page.reason.clone());
    if page.final_url != page.url && page.status.is_some() {
        notes.push(format!("Read as {}", page.final_url));
    }
    if let Some(title) = &page.title {
        notes.push(format!("Title: {title}"));
    }
    if page.text.is_some() && !page.preferences.is_empty() {
        let preferences = page.preferences.join(", ");
        let barred = if page.may.model {
            "a knowledge base"
        } else {
            "models"
        };
        notes.push(format!("The site says {preferences}: not for {barred}."));
    }
    if let Some(limit) = &page.partial {
        notes.push(format!("The text may be partial: {limit}."));
    }
    if let Some(licence) = &page.licence {
        notes.push(format!("Licence: {licence}"));
    }
    notes
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 120")
}

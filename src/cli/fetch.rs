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
    /// The longest pause that a site may ask for before its page is deferred [default: 120; gateway: 20]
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
            self.addresses.extend(imports::addresses(
                &output::read_file(file)?,
                &file.to_string_lossy(),
                None,
            )?);
        }
        let profile: &Profile = match self.profile {
            Purpose::Analysis => &ANALYSIS,
            Purpose::Gateway => &GATEWAY,
        };
        let engine = cli.reader().await?;
        let wait = self.wait.unwrap_or(DEFAULT_WAIT.min(profile.longest_wait));
        let (total, mut unread) = (self.addresses.len(), 0);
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
        (fetched.title, fetched.text) = (document.title.clone(), Some(write(document)));
    }
    fetched
}

fn for_reading(page: &FetchedPage) -> String {
    let mut lines = vec![format!(
        "{}  {}",
        page.outcome.as_str(),
        one_line(&page.url)
    )];
    let use_of_text = match (page.may.model, page.may.knowledge) {
        (false, _) => "not for models",
        (true, _) => "not for a knowledge base",
    };
    let notes = [
        page.reason.clone(),
        (page.final_url != page.url)
            .then(|| format!("Read as {}", page.final_url))
            .filter(|_| page.status.is_some()),
        page.title.as_ref().map(|title| format!("Title: {title}")),
        (page.text.is_some() && !page.preferences.is_empty()).then(|| {
            format!(
                "The site says {}: {use_of_text}.",
                page.preferences.join(", ")
            )
        }),
        page.partial
            .as_ref()
            .map(|limit| format!("The text may be partial: {limit}.")),
        page.licence
            .as_ref()
            .map(|licence| format!("Licence: {licence}")),
    ];
    lines.extend(
        notes
            .into_iter()
            .flatten()
            .map(|note| format!("  {}", one_line(&note))),
    );
    lines.extend(
        page.text
            .iter()
            .map(|text| format!("\n{}\n", text.trim_end())),
    );
    lines.join("\n")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 120")
}

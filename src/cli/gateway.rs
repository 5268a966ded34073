//! `search` and `mcp`

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::anyhow;
use tokio_util::sync::CancellationToken;

use super::output::{self, Format};
use super::{ForCustomer, Global};
use crate::jobs::Queue;
use crate::knowledge::Knowledge;
use crate::server::mcp::Server;
use crate::text::{one_line, printable};
use crate::web_tools::{Gateway, SearchRequest, SearchResult};
use crate::worker;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Search the web, as an AI agent's web_search does
    Search(Search),
    /// Serve the tools to an MCP client on standard input and output
    Mcp {
        #[command(flatten)]
        customer: ForCustomer,
    },
}

#[derive(clap::Args)]
pub struct Search {
    /// The words to search for
    #[arg(required = true)]
    query: Vec<String>,
    /// Also read each result's page
    #[arg(long)]
    load: bool,
    /// The most results, up to 30 [default: 10]
    #[arg(long, value_name = "N")]
    max_results: Option<usize>,
    /// The most characters of page text, for all results together [default: 20000]
    #[arg(long, value_name = "N", requires = "load")]
    max_length: Option<usize>,
    /// The country to search from, such as us or br
    #[arg(long, value_name = "CC")]
    country: Option<String>,
    /// The language of the results, such as en or pt-br
    #[arg(long, value_name = "LL")]
    language: Option<String>,
    #[command(flatten)]
    customer: ForCustomer,
    /// json prints one object
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Command {
    pub async fn run(self, cli: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Search(search) => search.run(cli).await?,
            Self::Mcp { customer } => serve(cli, &customer).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn serve(cli: &Global, customer: &ForCustomer) -> anyhow::Result<()> {
    let engine = cli.reader().await?.clone();
    let customer = customer.id(&engine).await?;
    if std::io::stdin().is_terminal() {
        output::notice(
            "Waiting for an MCP client on standard input. Clients start this command themselves.",
        );
    }
    let gateway = Gateway::new(engine.clone());
    let knowledge = Knowledge::new(engine.clone());
    let worker = worker::new(&engine, &knowledge);
    let server = Server {
        engine,
        gateway,
        knowledge,
        customer: customer.clone(),
        queue: Queue::Local,
        new_jobs: worker.new_jobs.clone(),
    };
    let stop = CancellationToken::new();
    let answer = async {
        let _stop_worker = stop.drop_guard_ref();
        server.over_stdio().await
    };
    let (served, ()) = tokio::join!(answer, worker.serve_locally(&customer, &stop));
    Ok(served?)
}

impl Search {
    async fn run(self, cli: &Global) -> anyhow::Result<()> {
        let Self {
            query,
            load,
            max_results,
            max_length,
            country,
            language,
            customer,
            format,
        } = self;
        let request = SearchRequest {
            query: query.join(" "),
            load: Some(load),
            max_results,
            max_length,
            country,
            language,
        };
        let engine = if load {
            cli.reader().await?
        } else {
            cli.engine().await?
        };
        let searched = Gateway::new(engine.clone())
            .search(&customer.id(engine).await?, &request)
            .await?;
        let found = searched.map_err(|over_limit| anyhow!(over_limit))?;
        if format == Format::Json {
            return Ok(output::json(&found)?);
        }
        for note in &found.notes {
            output::notice(format_args!("note: {}", one_line(note)));
        }
        if found.results.is_empty() {
            output::notice(format_args!(
                "{} found nothing for {:?}.",
                found.provider, found.query
            ));
        }
        for result in &found.results {
            output::line(printable(&for_reading(result)))?;
        }
        Ok(())
    }
}

fn for_reading(result: &SearchResult) -> String {
    let page = result.page.as_ref();
    let mut lines = Vec::from_iter(result.title.as_deref().map(String::from));
    lines.push(one_line(&result.url));
    lines.extend(result.snippet.as_deref().map(String::from));
    lines.extend(result.remarks());
    if let Some(text) = page.and_then(|excerpt| excerpt.page.text.as_ref()) {
        lines.push(format!("\n{}", text.trim_end()));
    }
    if let Some(excerpt) = page
        && let Some(shown) = excerpt.next_start_index
    {
        let total = excerpt.total_length;
        lines.push(format!(
            "[{shown} of {total} characters; --max-length gives more]"
        ));
    }
    let indented = lines
        .join("\n")
        .replace('\n', "\n    ")
        .replace("    \n", "\n");
    format!("{:>2}. {indented}\n", result.rank)
}

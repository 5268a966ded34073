//! `demo`: the real main job, on sample sites that this process serves on 127.0.0.1.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::analyze::with_progress;
use super::flags::{self, Format, Output};
use crate::analysis::{CheckedRequest, OwnPage, Request, Runner};
use crate::cli::{Global, output};
use crate::ids::CustomerId;
use crate::imports::Ranking;
use crate::reader::Engine;
use crate::settings::Settings;

const KEYWORD: &str = "sourdough starter";
const DRAFT: &str = include_str!("samples/draft.md");
const ALSO_ASKED: [&str; 3] = [
    "How do I know when my sourdough starter is ready?",
    "Why is my starter not rising?",
    "Which flour is best for a starter?",
];

/// How a sample site treats the bot. An article is in Markdown.
#[derive(Clone, Copy)]
enum SampleSite {
    Open(&'static str),
    /// It may be read and counted, but none of its words may be passed on.
    Reserves(&'static str),
    /// It has no text until its script has run.
    ScriptOnly(&'static str),
    Disallows,
    Refuses,
}

/// In rank order.
const SITES: [(&str, SampleSite); 9] = [
    (
        "crumb-and-crust.example",
        SampleSite::Open(include_str!("samples/crumb-and-crust.md")),
    ),
    (
        "slow-loaf.example",
        SampleSite::Open(include_str!("samples/slow-loaf.md")),
    ),
    ("members-oven.example", SampleSite::Disallows),
    (
        "mill-lane.example",
        SampleSite::Open(include_str!("samples/mill-lane.md")),
    ),
    (
        "bakers-quarterly.example",
        SampleSite::Reserves(include_str!("samples/bakers-quarterly.md")),
    ),
    (
        "ferment-notes.example",
        SampleSite::Open(include_str!("samples/ferment-notes.md")),
    ),
    ("big-recipes.example", SampleSite::Refuses),
    (
        "proof-app.example",
        SampleSite::ScriptOnly(include_str!("samples/proof-app.md")),
    ),
    (
        "weekend-baker.example",
        SampleSite::Open(include_str!("samples/weekend-baker.md")),
    ),
];
const PATH: &str = "/starter";

#[derive(clap::Args)]
pub struct Demo {
    /// Score this draft about sourdough starters in place of the sample
    #[arg(long, value_name = "FILE")]
    page: Option<std::path::PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Demo {
    pub async fn run(self, cli: &Global) -> anyhow::Result<()> {
        self.output.check()?;
        let draft = self
            .page
            .as_deref()
            .map_or_else(|| Ok(DRAFT.into()), flags::draft)?;
        let ranking = Ranking {
            source: "the demo's sample sites".into(),
            questions: Some(ALSO_ASKED.map(Into::into).into()),
            ..Ranking::listed(SITES.map(|(host, _)| format!("http://{host}{PATH}")))
        };
        let request = Request {
            keyword: KEYWORD.into(),
            ..Request::default()
        };
        let own = OwnPage::draft(draft)?;
        let request = CheckedRequest::with(request, Some(ranking), Some(own))?;
        let request = request.waiting_at_most(Duration::ZERO);

        let folder = tempfile::tempdir().context("cannot make a temporary folder for the demo")?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .await
            .context("cannot listen on 127.0.0.1")?;
        let settings = settings(folder.path(), listener.local_addr()?, cli.settings()?);
        let _sites = AbortOnDropHandle::new(tokio::spawn(
            axum::serve(listener, axum::Router::new().fallback(answer)).into_future(),
        ));
        output::notice(format_args!(
            "Reading {} sample sites for \"{KEYWORD}\", and scoring a draft:",
            SITES.len()
        ));
        let engine = Engine::open(settings).await?;
        let runner = Runner::new(&engine, CustomerId::operator());
        let finished = with_progress(runner, request).await;
        engine.close().await;

        self.output.report(None, &finished?.report, &[])?;
        if self.output.format == Format::Text {
            output::notice(
                "\nThe whole report, with charts:  wellread demo --format html > report.html",
            );
            output::notice("Two pages for a writer:         wellread demo --format brief");
            output::notice(
                "A keyword of your own:          wellread analyze \"low light houseplants\" URL URL URL…",
            );
        }
        Ok(())
    }
}

/// The defaults, with a database and keys of the demo's own. Only the choice of browser is the
/// user's.
fn settings(folder: &Path, sites: SocketAddr, users: Settings) -> Settings {
    let file = folder.join("demo.db");
    let file = percent_encoding::utf8_percent_encode(
        &file.to_string_lossy(),
        percent_encoding::NON_ALPHANUMERIC,
    )
    .to_string();
    let database = format!("sqlite://{file}").into();
    let mut settings = Settings {
        database,
        keys: folder.join("keys"),
        browser: users.browser,
        ..Settings::default()
    };
    settings.network.allow = vec![sites.ip().into()];
    settings.network.hosts = SITES.map(|(host, _)| (host.into(), sites)).into();
    settings
}

async fn answer(headers: HeaderMap, uri: Uri) -> Response {
    let is_asked = |(host, _): &(&str, SampleSite)| {
        headers.get(header::HOST).is_some_and(|asked| asked == host)
    };
    let Some((host, site)) = SITES.into_iter().find(is_asked) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    match (uri.path(), site) {
        ("/robots.txt", SampleSite::Disallows) => "User-agent: *\nDisallow: /\n".into_response(),
        ("/robots.txt", SampleSite::Reserves(_)) => {
            "User-agent: *\nContent-Signal: ai-input=no\nAllow: /\n".into_response()
        }
        ("/robots.txt", _) => "User-agent: *\nDisallow: /account\n".into_response(),
        (PATH, SampleSite::Open(article) | SampleSite::Reserves(article)) => {
            page(host, article, PreEscaped(to_html(article)))
        }
        (PATH, SampleSite::ScriptOnly(article)) => {
            let script = format!(
                "document.querySelector('article').innerHTML = {};",
                serde_json::json!(to_html(article))
            );
            page(host, article, html! { script { (PreEscaped(script)) } })
        }
        (PATH, SampleSite::Refuses | SampleSite::Disallows) => {
            (StatusCode::FORBIDDEN, "No bots, please.").into_response()
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TABLES),
    );
    html
}

/// An article among the menus that the reader has to leave out.
fn page(host: &str, article: &str, content: Markup) -> Response {
    let mut lines = article.lines().filter(|line| !line.is_empty());
    let title = lines.next().unwrap_or_default().trim_start_matches("# ");
    let description = lines
        .next()
        .and_then(|opening| opening.split_inclusive(". ").next());
    html! {
        (DOCTYPE)
        html lang="en" {
            head { title { (title) } meta name="description" content=[description]; }
            body {
                nav {
                    a href="/" { "Home" } " "
                    a href="/recipes" { "Recipes" } " "
                    a href="/account" { "Sign in" }
                }
                main { article itemscope itemtype="https://schema.org/Article" { (content) } }
                footer { (host) " is a sample site." }
            }
        }
    }
    .into_response()
}

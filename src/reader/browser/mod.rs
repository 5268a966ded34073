//! The only browser: it runs the scripts of a page that is already downloaded, and has no network of its own.
//!
//! Each render has a Chromium process to itself, so nothing passes between pages and one page cannot harm another.

mod answers;
mod find;
mod folder;
mod pipe;
mod process;
mod requests;
mod settle;
mod tab;
mod trackers;
mod traffic;

use std::fmt;
use std::path::Path;
use std::time::Duration;

use http::HeaderMap;
use tokio::sync::{Mutex, Semaphore};
use tokio::time::{Instant, timeout_at};
use url::Url;

use self::answers::Answers;
pub use self::find::find_chromium;
use self::pipe::{Pipe, Streams};
use self::process::Process;
use self::settle::Bounds;
pub use self::settle::has_real_text;
use self::tab::Tab;
use self::traffic::Traffic;
use crate::extract::Extraction;
use crate::settings::browser::Browser as Settings;

const LAUNCH_TIME: Duration = Duration::from_secs(30);
/// The part of a caller's time that is set aside for taking the text and closing the browser.
const CLOSING_TIME: Duration = Duration::from_millis(1500);

/// A downloaded page to open.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The address that the page believes it has.
    pub url: &'a Url,
    /// The document as it was downloaded.
    pub html: &'a str,
    /// What the page sees as `navigator.userAgent`.
    pub user_agent: &'a str,
    /// When a waiting caller needs the answer.
    pub deadline: Option<Instant>,
}

/// Where a page's scripts and data come from. It is asked once for each address, and sees nothing else of a request.
pub trait Source: Sync {
    /// `None` fails the request. An answer after `by` is of no use.
    fn get(
        &self,
        url: &Url,
        kind: Kind,
        by: Instant,
    ) -> impl Future<Output = Option<Loaded>> + Send;
}

/// The two things that a page may download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A classic script or a module.
    Script,
    /// What a script asks for with `fetch`, `XMLHttpRequest` or a JSON import.
    Data,
}

/// A site's answer to a page's request.
pub struct Loaded {
    /// After redirects.
    pub url: Url,
    /// The HTTP status.
    pub status: u16,
    /// Only the type reaches the page, so no cookie is ever set.
    pub headers: HeaderMap,
    /// Without its Content-Encoding.
    pub body: Vec<u8>,
    /// It cost the site no request.
    pub cached: bool,
}

/// A page as its scripts left it.
pub struct Rendered {
    pub html: String,
    pub extraction: Extraction,
    /// The limit that cut the scripts short.
    pub limit: Option<Limit>,
    /// The page tried to go to another address, and was kept where it was.
    pub tried_to_leave: bool,
}

/// `Display` is a clause that can stand in a reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Requests(u16),
    Time(Duration),
    ScriptTime(Duration),
    Deadline,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Requests(most) => {
                write!(
                    f,
                    "it needs more than {most} scripts and data files (browser.max_requests)"
                )
            }
            Self::Time(most) => write!(
                f,
                "it did not finish loading in {} s (browser.max_seconds)",
                most.as_secs()
            ),
            Self::ScriptTime(most) => {
                write!(
                    f,
                    "its scripts were still running after {} s (browser.script_seconds)",
                    most.as_secs()
                )
            }
            Self::Deadline => f.write_str("the caller's time ran out before its scripts finished"),
        }
    }
}

/// Why there is no page. The texts are clauses that can stand in a reason.
#[derive(Debug)]
pub enum Failure {
    /// The browser is turned off, missing or does not start: no fault of the page.
    Unavailable(String),
    /// The caller's time ran out.
    OutOfTime,
    /// The page crashed or hung the browser.
    Page(String),
}

/// Opens pages, a limited number at once.
pub struct Browser {
    settings: Settings,
    slots: Semaphore,
    /// Lets one page of a batch at a time queue for a slot, so that a waiting caller is never behind a whole batch.
    batch: Mutex<()>,
}

impl Browser {
    /// Starts nothing, but removes the profile folders that a power cut or the like has left.
    pub fn new(settings: &Settings) -> Self {
        folder::sweep();
        Self {
            settings: settings.clone(),
            slots: Semaphore::new(settings.at_once.get().into()),
            batch: Mutex::new(()),
        }
    }

    /// Runs the page's scripts. Dropping the future ends the browser too.
    pub async fn render(&self, job: Job<'_>, source: &impl Source) -> Result<Rendered, Failure> {
        let chromium = find_chromium(&self.settings).map_err(Failure::Unavailable)?;
        let render = async {
            let place = if job.deadline.is_none() {
                Some(self.batch.lock().await)
            } else {
                None
            };
            let _slot = self.slots.acquire().await;
            drop(place);
            self.launch(&chromium, job, source).await
        };
        match job.deadline {
            Some(deadline) if deadline <= Instant::now() + CLOSING_TIME => Err(Failure::OutOfTime),
            Some(deadline) => timeout_at(deadline, render)
                .await
                .unwrap_or(Err(Failure::OutOfTime)),
            None => render.await,
        }
    }

    async fn launch(
        &self,
        chromium: &Path,
        job: Job<'_>,
        source: &impl Source,
    ) -> Result<Rendered, Failure> {
        let no_start = |problem: String| {
            Failure::Unavailable(format!("{} did not start ({problem})", chromium.display()))
        };
        let (process, streams) = Process::start(chromium, job.user_agent, &self.settings)
            .await
            .map_err(|e| no_start(e.to_string()))?;
        let result = match self.drive(streams, job, source).await {
            Err(Failure::Unavailable(problem)) => {
                Err(no_start(process.complaint().unwrap_or(problem)))
            }
            other => other,
        };
        process.end().await;
        result
    }

    async fn drive(
        &self,
        streams: Streams,
        job: Job<'_>,
        source: &impl Source,
    ) -> Result<Rendered, Failure> {
        let (pipe, events, pump) = Pipe::new(streams);
        let mut pump = std::pin::pin!(pump);
        let tab = tokio::select! {
            tab = Tab::open(&pipe, job.user_agent) => tab.map_err(|fault| fault.to_string()),
            _ = &mut pump => Err("it ended at once".into()),
            () = tokio::time::sleep(LAUNCH_TIME) => Err(format!("no answer in {} s", LAUNCH_TIME.as_secs())),
        };
        let tab = tab.map_err(Failure::Unavailable)?;

        let bounds = Bounds::starting_now(
            &self.settings,
            job.deadline.map(|deadline| deadline - CLOSING_TIME),
        );
        let traffic = Traffic::new(self.settings.max_requests.get());
        tokio::select! {
            page = settle::run(&tab, job.url, &traffic, bounds) => page,
            () = Answers::new(&pipe, job, &traffic).serve(events, source, bounds.end) => {
                let memory = self.settings.memory_mb;
                Err(Failure::Page(format!("it crashed, or needs more than {memory} MB (browser.memory_mb)")))
            }
            fault = pump => Err(Failure::Page(fault.to_string())),
        }
    }
}

//! The only browser: it runs the scripts of a page that is already downloaded, and has no network
//! of its own.
//!
//! Each render has a Chromium process to itself, so nothing passes between pages and one page
//! cannot harm another.
//!
//! A **render** starts a `process` in a fresh profile `folder`, and drives its one `tab` over a
//! `pipe`. Chromium **pauses** every request that the page makes. Each gets a **verdict**
//! (`requests`, `trackers`), and the `responder` fulfils or fails it. Scripts and data come from
//! the caller's [`FileLoader`], within the render's budget (`traffic`). The page has **settled**
//! when it has been quiet for a while or has met a [`Limit`], and its HTML is then taken
//! (`settle`).

mod error;
mod find;
mod folder;
mod pipe;
mod process;
mod requests;
mod responder;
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

use self::error::{PageFault, StartFault, TabError};
pub use self::error::{RenderError, Unavailable};
pub use self::find::find_chromium;
use self::pipe::{Pipe, Streams};
use self::process::Process;
use self::responder::Responder;
use self::settle::Bounds;
pub use self::settle::has_real_text;
use self::tab::Tab;
use self::traffic::Traffic;
use crate::extract::Extraction;
use crate::settings::browser::Browser as Settings;

/// How long Chromium may take to open an empty tab.
const LAUNCH_TIME: Duration = Duration::from_secs(30);
/// The part of a caller's time that is set aside for taking the text and closing the browser.
const CLOSING_TIME: Duration = Duration::from_millis(1500);

/// A downloaded page to open.
#[derive(Clone, Copy)]
pub struct RenderJob<'a> {
    /// The address that the page believes it has.
    pub url: &'a Url,
    /// The document as it was downloaded.
    pub html: &'a str,
    /// What the page sees as `navigator.userAgent`.
    pub user_agent: &'a str,
    /// When a waiting caller needs the answer.
    pub deadline: Option<Instant>,
}

/// Where a page's scripts and data come from. It is asked once for each address, and sees nothing
/// else of a request.
pub trait FileLoader: Sync {
    /// `None` fails the request. An answer after `by` is of no use.
    fn get(
        &self,
        url: &Url,
        kind: FileKind,
        by: Instant,
    ) -> impl Future<Output = Option<LoadedFile>> + Send;
}

/// The two things that a page may download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A classic script or a module.
    Script,
    /// What a script asks for with `fetch`, `XMLHttpRequest` or a JSON import.
    Data,
}

/// A site's answer to a page's request.
pub struct LoadedFile {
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

/// What can cut a render short. `Display` is a clause that can stand in a reason.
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

/// Opens pages, a limited number at once.
pub struct Browser {
    settings: Settings,
    slots: Semaphore,
    /// Lets one page of a batch at a time queue for a slot, so that a waiting caller is never
    /// behind a whole batch.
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
    pub async fn render(
        &self,
        job: RenderJob<'_>,
        loader: &impl FileLoader,
    ) -> Result<Rendered, RenderError> {
        let chromium = find_chromium(&self.settings)?;
        let render = async {
            let place = if job.deadline.is_none() {
                Some(self.batch.lock().await)
            } else {
                None
            };
            let _slot = self.slots.acquire().await;
            drop(place);
            self.launch(&chromium, job, loader).await
        };
        match job.deadline {
            Some(deadline) if deadline <= Instant::now() + CLOSING_TIME => {
                Err(RenderError::OutOfTime)
            }
            Some(deadline) => timeout_at(deadline, render)
                .await
                .unwrap_or(Err(RenderError::OutOfTime)),
            None => render.await,
        }
    }

    /// Starts a Chromium for this one page, and ends it afterwards.
    async fn launch(
        &self,
        chromium: &Path,
        job: RenderJob<'_>,
        loader: &impl FileLoader,
    ) -> Result<Rendered, RenderError> {
        let did_not_start = |source, complaint| Unavailable::DidNotStart {
            program: chromium.into(),
            complaint,
            source,
        };
        let (process, streams) = Process::start(chromium, job.user_agent, &self.settings)
            .await
            .map_err(|error| did_not_start(StartFault::Spawn(error), None))?;
        let result = self
            .drive(streams, job, loader)
            .await
            .map_err(|error| match error {
                TabError::Start(fault) => did_not_start(fault, process.complaint()).into(),
                TabError::OutOfTime => RenderError::OutOfTime,
                TabError::Page(fault) => RenderError::Page(fault),
            });
        process.end().await;
        result
    }

    /// Opens the page in a tab, and answers its requests until it has settled.
    async fn drive(
        &self,
        streams: Streams,
        job: RenderJob<'_>,
        loader: &impl FileLoader,
    ) -> Result<Rendered, TabError> {
        let (pipe, events, pump) = Pipe::new(streams);
        let mut pump = std::pin::pin!(pump);
        let tab = tokio::select! {
            tab = Tab::open(&pipe, job.user_agent) => tab.map_err(StartFault::Pipe),
            error = &mut pump => Err(StartFault::Ended(error)),
            () = tokio::time::sleep(LAUNCH_TIME) => Err(StartFault::Silent(LAUNCH_TIME)),
        };
        let tab = tab.map_err(TabError::Start)?;

        let deadline = job.deadline.map(|deadline| deadline - CLOSING_TIME);
        let bounds = Bounds::starting_now(&self.settings, deadline);
        let traffic = Traffic::new(self.settings.max_requests.get());
        let crash = Responder::new(&pipe, job, &traffic).serve(events, loader, bounds.end);
        let memory_mb = self.settings.memory_mb.get();
        tokio::select! {
            page = settle::run(&tab, job.url, &traffic, bounds) => page,
            () = crash => Err(PageFault::Crashed { memory_mb }.into()),
            error = pump => Err(PageFault::Pipe(error).into()),
        }
    }
}

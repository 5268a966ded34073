//! Joins the browser to the reader, through which each of a page's scripts and data files comes.

use std::sync::{Mutex, MutexGuard, PoisonError};

use http::HeaderMap;
use tokio::time::Instant;
use url::Url;

use super::{Download, Engine, ReadRequest, Resource};
use crate::error::{Error, Result};
use crate::extract::{Extraction, Stub};
use crate::outcome::Cause;
use crate::protocols::challenge;
use crate::protocols::signals::Signals;
use crate::reader::browser::{Failure, Job, Kind, Limit, Loaded, Rendered, Source, has_real_text};
use crate::site::{Host, Site};

/// What became of a page that has no text without its scripts.
pub enum Scripted {
    /// The page as its scripts left it. `signals` are those of the files that it loaded; its tags are the caller's.
    Done {
        page: Box<Extraction>,
        html: String,
        signals: Signals,
        partial: Option<String>,
    },
    /// The page's one attempt is spent.
    Failed(Cause),
    /// Through no fault of the page. Its shell stays in the cache, and a later read may try with no new download.
    Untried(Cause),
}

impl Engine {
    pub(super) async fn run_scripts(
        &self,
        url: &Url,
        html: &str,
        ask: &ReadRequest,
    ) -> Result<Scripted> {
        let job = Job {
            url,
            html,
            user_agent: &self.bot(ask.profile).user_agent,
            deadline: ask.patience.deadline,
        };
        let files = Files {
            engine: self,
            page: url,
            ask,
            notes: Mutex::default(),
        };
        let result = self.0.browser.render(job, &files).await;
        let mut notes = std::mem::take(&mut *files.notes());
        if let Some(fault) = notes.fault.take() {
            return Err(fault);
        }
        Ok(match result {
            Ok(rendered) => notes.judge(rendered),
            Err(Failure::Unavailable(problem)) => {
                Scripted::Untried(Cause::NeedsScripts { problem })
            }
            Err(Failure::OutOfTime) if notes.may_try_again() => {
                Scripted::Untried(cut_short(Limit::Deadline))
            }
            Err(Failure::OutOfTime) => Scripted::Failed(cut_short(Limit::Deadline)),
            Err(Failure::Page(problem)) => Scripted::Failed(Cause::RenderFailed { problem }),
        })
    }
}

fn cut_short(limit: Limit) -> Cause {
    Cause::RenderFailed {
        problem: limit.to_string(),
    }
}

/// One page's way to the reader.
struct Files<'a> {
    engine: &'a Engine,
    page: &'a Url,
    ask: &'a ReadRequest,
    notes: Mutex<Notes>,
}

impl Files<'_> {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for Files<'_> {
    async fn get(&self, url: &Url, kind: Kind, by: Instant) -> Option<Loaded> {
        // A deadline also puts the file ahead of the site's other pages, behind which the render would run out of time.
        let mut ask = self.ask.clone();
        ask.patience.deadline = Some(by);
        let is_data = kind == Kind::Data;
        self.notes().data_requests += usize::from(is_data);
        let result = self
            .engine
            .download(
                url,
                &ask,
                if is_data {
                    Resource::Data
                } else {
                    Resource::Script
                },
            )
            .await;

        // A library from another site holds none of this page's words, so its host has no say in their use.
        let may_hold_text = is_data || Site::of(url) == Site::of(self.page);
        let mut notes = self.notes();
        match result {
            Ok(Ok(Download {
                url,
                status,
                headers,
                body,
                signals,
                cached,
            })) => {
                if may_hold_text {
                    notes.signals = notes
                        .signals
                        .and(signals.only_restrictions(ask.profile.tdm));
                }
                Some(Loaded {
                    url,
                    status,
                    headers,
                    body,
                    cached,
                })
            }
            Ok(Err(cause)) => {
                let answer = bare_status(url, &cause);
                notes.miss(url, kind, cause, may_hold_text);
                answer
            }
            Err(fault) => {
                notes.fault = Some(fault);
                None
            }
        }
    }
}

/// An error status without its body. Many apps carry on after a 401 or a 404, but not after a failed connection.
fn bare_status(url: &Url, cause: &Cause) -> Option<Loaded> {
    let (Cause::Status {
        status: status @ 400..600,
    }
    | Cause::Refusal { status }) = *cause
    else {
        return None;
    };
    Some(Loaded {
        url: url.clone(),
        status,
        headers: HeaderMap::new(),
        body: Vec::new(),
        cached: false,
    })
}

/// What a page's downloads have shown.
#[derive(Default)]
struct Notes {
    signals: Signals,
    data_requests: usize,
    /// Why a file's turn did not come in time.
    wait: Option<Cause>,
    /// The preference that withheld a file which may hold the page's text.
    reserved: Option<Cause>,
    /// The first file that could not be had, as a clause.
    missed: Option<String>,
    fault: Option<Error>,
}

impl Notes {
    fn miss(&mut self, url: &Url, kind: Kind, cause: Cause, may_hold_text: bool) {
        // The rest of the address is the page's own writing, which a reason must not carry.
        let (what, host) = (
            if kind == Kind::Data {
                "data"
            } else {
                "a script"
            },
            Host::of(url),
        );
        let why = cause.to_string();
        self.missed.get_or_insert(format!(
            "{what} from {} was not loaded: {}",
            host.as_str(),
            why.trim_end_matches('.')
        ));
        match cause {
            Cause::Held { .. } | Cause::Queued { .. } => {
                self.data_requests -= usize::from(kind == Kind::Data);
                self.wait = Some(cause);
            }
            Cause::Reserved { .. } if may_hold_text => self.reserved = Some(cause),
            _ => {}
        }
    }

    /// Whether a render that was cut short can be repeated at no cost to the site. Scripts are cached, and data is not.
    fn may_try_again(&self) -> bool {
        self.data_requests == 0
    }

    fn judge(self, rendered: Rendered) -> Scripted {
        let Rendered {
            html,
            extraction,
            limit,
            tried_to_leave,
        } = rendered;
        if let Some(vendor) = challenge::by_body(&html, extraction.visible_chars) {
            return Scripted::Failed(Cause::Challenge {
                vendor: vendor.into(),
            });
        }
        let is_cut_short = limit.is_some() || self.wait.is_some();
        let is_wall = !is_cut_short
            && matches!(
                extraction.document.stub,
                Some(Stub::ConsentWall | Stub::Soft404)
            );
        if has_real_text(&extraction) || is_wall {
            let waited = self
                .wait
                .map(|_| "its site's pauses left no time for all of its scripts and data".into());
            let partial = limit.map(|limit| limit.to_string()).or(waited);
            return Scripted::Done {
                page: extraction.into(),
                html,
                signals: self.signals,
                partial,
            };
        }
        let may_try_again = self.may_try_again();
        let problem = match (self.reserved, self.wait, limit) {
            (Some(reserved), ..) => return Scripted::Failed(reserved),
            (_, _, Some(Limit::Deadline)) if may_try_again => {
                return Scripted::Untried(cut_short(Limit::Deadline));
            }
            (_, Some(wait), None | Some(Limit::Time(_))) if may_try_again => {
                return Scripted::Untried(wait);
            }
            (_, _, Some(limit)) => return Scripted::Failed(cut_short(limit)),
            _ if tried_to_leave => {
                "they only lead to another address, which is not followed".into()
            }
            _ => self.missed.unwrap_or_else(|| "they gave none".into()),
        };
        Scripted::Failed(Cause::NeedsScripts { problem })
    }
}

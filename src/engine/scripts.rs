//! Joins the browser to the reader, through which each of a page's scripts and data files comes.

use url::Url;

use super::{Ask, Engine};
use crate::base::error::Result;
use crate::base::outcome::Cause;
use crate::formats::extract::Extraction;
use crate::formats::signals::Signals;

/// What became of a page that has no text without its scripts.
pub enum Scripted {
    /// The page as its scripts left it. `signals` are those of the files that it loaded; its tags are the caller's.
    Done { page: Box<Extraction>, html: String, signals: Signals, partial: Option<String> },
    /// The page's one attempt is spent.
    Failed(Cause),
    /// Through no fault of the page. Its shell stays in the cache, and a later read may try with no new download.
    Untried(Cause),
}

impl Engine {
    pub(super) async fn run_scripts(&self, _url: &Url, _html: &str, _ask: &Ask) -> Result<Scripted> {
        Ok(Scripted::Untried(Cause::NeedsScripts { problem: "the browser is not joined to the reader".into() }))
    }
}

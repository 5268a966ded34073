//! Deciding when a page has finished, and taking what it then holds.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};
use url::Url;

use super::tab::{MAX_HTML, Tab};
use super::traffic::Traffic;
use super::{Failure, Limit, Rendered};
use crate::extract::{Extraction, extract};
use crate::settings::browser::Browser as Settings;

const POLL: Duration = Duration::from_millis(100);
/// A page with text has finished after this many looks without news. Looks, not time: a tab that is starved of
/// processor time answers slowly, and so gets longer.
const QUIET_LOOKS: u32 = 9;
/// Less text than this, in bytes, may be a greeting that stands in for the content.
const AMPLE_TEXT: usize = 200;
/// A page without ample text may be waiting for a timer.
const QUIET_WITHOUT_TEXT: Duration = Duration::from_secs(5);
/// A tab that does not hand over its page in this time has its scripts broken off, and is asked again.
const TAKING_TIMES: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_secs(2),
    Duration::from_secs(8),
];

#[derive(Clone, Copy)]
pub struct Bounds {
    pub end: Instant,
    /// The limit that `end` stands for.
    at_end: Limit,
    script_time: Duration,
}

impl Bounds {
    pub fn starting_now(settings: &Settings, deadline: Option<Instant>) -> Self {
        let whole = Duration::from_secs(settings.max_seconds.get().into());
        let own_end = Instant::now() + whole;
        let (end, at_end) = match deadline {
            Some(deadline) if deadline < own_end => (deadline, Limit::Deadline),
            _ => (own_end, Limit::Time(whole)),
        };
        Self {
            end,
            at_end,
            script_time: Duration::from_secs(settings.script_seconds.get().into()),
        }
    }

    async fn reached(self, traffic: &Traffic) -> Limit {
        loop {
            let overrun = traffic.idle_since().unwrap_or_else(Instant::now) + self.script_time;
            if Instant::now() >= overrun {
                return traffic
                    .limit()
                    .unwrap_or(Limit::ScriptTime(self.script_time));
            }
            if Instant::now() >= self.end {
                return self.at_end;
            }
            sleep_until(overrun.min(self.end)).await;
        }
    }
}

/// Opens `url`, and returns the page once it has finished or a limit is reached.
pub async fn run(
    tab: &Tab<'_>,
    url: &Url,
    traffic: &Traffic,
    bounds: Bounds,
) -> Result<Rendered, Failure> {
    match timeout_at(bounds.end, tab.go_to(url)).await {
        Ok(opened) => opened.map_err(|fault| Failure::Page(fault.to_string()))?,
        Err(_) if bounds.at_end == Limit::Deadline => return Err(Failure::OutOfTime),
        Err(_) => {
            return Err(Failure::Unavailable(
                "it opened no page within browser.max_seconds".into(),
            ));
        }
    }
    // The time that a busy machine took to get this far is not held against the page's scripts.
    traffic.note_opened();
    let ((html, extraction), limit) = tokio::select! {
        page = finished(tab, url, traffic) => (page?, traffic.limit()),
        limit = bounds.reached(traffic) => (interrupted(tab, url, limit).await?, Some(limit)),
    };
    Ok(Rendered {
        html,
        extraction,
        limit,
        tried_to_leave: traffic.tried_to_leave(),
    })
}

async fn finished(
    tab: &Tab<'_>,
    url: &Url,
    traffic: &Traffic,
) -> Result<(String, Extraction), Failure> {
    let mut seen = HashSet::new();
    let (mut news_at, mut quiet_looks) = (Instant::now(), 0);
    loop {
        let changed = tab
            .measure()
            .await
            .is_none_or(|measure| seen.insert(measure));
        if changed || traffic.idle_since().is_none_or(|since| since > news_at) {
            (news_at, quiet_looks) = (Instant::now(), 0);
        }
        let is_last_look = quiet_looks >= QUIET_LOOKS && news_at.elapsed() >= QUIET_WITHOUT_TEXT;
        if (quiet_looks == QUIET_LOOKS || is_last_look)
            && let Some(html) = tab.html().await
        {
            let (html, extraction) = read(html, url).await?;
            if is_last_look
                || (has_real_text(&extraction) && extraction.document.text().len() >= AMPLE_TEXT)
            {
                return Ok((html, extraction));
            }
        }
        sleep(POLL).await;
        quiet_looks += 1;
    }
}

async fn interrupted(
    tab: &Tab<'_>,
    url: &Url,
    limit: Limit,
) -> Result<(String, Extraction), Failure> {
    for time in TAKING_TIMES {
        match timeout(time, tab.html()).await {
            Ok(Some(html)) => return read(html, url).await,
            // Breaking off a script can hit our own question instead.
            Ok(None) => {}
            Err(_) => tab.stop_scripts().await,
        }
    }
    Err(if limit == Limit::Deadline {
        Failure::OutOfTime
    } else {
        Failure::Page(limit.to_string())
    })
}

async fn read(html: String, url: &Url) -> Result<(String, Extraction), Failure> {
    let url = url.clone();
    let parse = move || {
        if html.encode_utf16().count() > MAX_HTML {
            return Err(format!(
                "its scripts made more than {} MB of HTML",
                MAX_HTML >> 20
            ));
        }
        let extraction =
            extract(&html, Some(&url), false).map_err(|problem| problem.to_string())?;
        Ok((html, extraction))
    };
    let parsed = tokio::task::spawn_blocking(parse).await;
    parsed
        .unwrap_or_else(|_| Err("what its scripts made cannot be parsed".into()))
        .map_err(Failure::Page)
}

pub fn has_real_text(extraction: &Extraction) -> bool {
    !extraction.needs_scripts && !extraction.document.is_empty()
}

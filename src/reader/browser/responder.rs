//! Answering the browser's requests. Each is fulfilled or failed; none is ever let through.

use std::collections::HashMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;
use tokio::time::Instant;
use url::Url;

use super::pipe::{Events, Pipe};
use super::requests::{PausedRequest, Verdict};
use super::traffic::Traffic;
use super::{FileKind, FileLoader, LoadedFile, RenderJob};
use crate::protocols::headers;
use crate::site::Site;

/// Stops forms, pop-ups, dialogs and downloads, which look like any navigation or never reach us at
/// all.
const POLICY: &str = "sandbox allow-scripts allow-same-origin; worker-src 'none'; \
    frame-src 'none'; object-src 'none'; form-action 'none'; img-src 'none'; media-src 'none'; \
    font-src 'none'";
/// Requests for scripts and data that one page may make, repeats and cached ones included. Later
/// ones fail.
const MAX_ASKED: usize = 500;

/// What is known of one address. It is downloaded once, however often the page asks for it.
enum FileState {
    Awaited(Vec<PausedRequest>),
    Had(LoadedFile, FileKind),
    Moved(Url),
    Failed,
}

/// Answers the requests of one page.
pub struct Responder<'a> {
    pipe: &'a Pipe,
    job: RenderJob<'a>,
    traffic: &'a Traffic,
    files: HashMap<Url, FileState>,
    asked: usize,
    /// Whether the document has been handed over. Any later navigation is an attempt to leave.
    opened: bool,
}

impl<'a> Responder<'a> {
    pub fn new(pipe: &'a Pipe, job: RenderJob<'a>, traffic: &'a Traffic) -> Self {
        Self {
            pipe,
            job,
            traffic,
            files: HashMap::new(),
            asked: 0,
            opened: false,
        }
    }

    /// Returns only if the tab crashes. Dropping it drops the downloads that still wait for their
    /// turn.
    pub async fn serve(mut self, mut events: Events, loader: &impl FileLoader, end: Instant) {
        let traffic = self.traffic;
        let download = |url: Url, kind| async move {
            let file = traffic.download(loader.get(&url, kind, end)).await;
            (url, kind, file)
        };
        let mut downloads = FuturesUnordered::new();
        loop {
            tokio::select! {
                Some(event) = events.recv() => match &*event.method {
                    "Inspector.targetCrashed" => return,
                    "Fetch.requestPaused" => {
                        if let Ok(paused) = serde_json::from_value(event.params)
                            && let Some((url, kind)) = self.hear(paused).await
                        {
                            downloads.push(download(url, kind));
                        }
                    }
                    _ => {}
                },
                Some((url, kind, file)) = downloads.next() => self.deliver(url, kind, file).await,
                else => std::future::pending().await,
            }
        }
    }

    /// Answers a request, or else keeps it and names the download that it needs, if that has not
    /// begun.
    async fn hear(&mut self, request: PausedRequest) -> Option<(Url, FileKind)> {
        match request.verdict(self.job.url) {
            Verdict::Navigation if !self.opened => {
                self.opened = true;
                let headers = vec![
                    ("content-type", "text/html; charset=utf-8"),
                    ("content-security-policy", POLICY),
                ];
                self.fulfil(&request, 200, headers, self.job.html.as_bytes())
                    .await;
            }
            Verdict::Navigation => {
                self.traffic.note_leaving();
                self.fail(&request).await;
            }
            Verdict::StyleSheet => {
                let mut headers = vec![("content-type", "text/css")];
                headers.extend(cors_headers(&request));
                self.fulfil(&request, 200, headers, b"").await;
            }
            Verdict::Preflight => {
                let wanted = request
                    .header("access-control-request-headers")
                    .unwrap_or("accept");
                let mut headers = vec![("access-control-allow-headers", wanted)];
                headers.extend(cors_headers(&request));
                self.fulfil(&request, 204, headers, b"").await;
            }
            Verdict::Download(url, kind) => return self.want(request, url, kind).await,
            Verdict::Refuse => self.fail(&request).await,
        }
        None
    }

    /// Takes a request for a file, and names the download if this is the first one for its address.
    async fn want(
        &mut self,
        request: PausedRequest,
        url: Url,
        kind: FileKind,
    ) -> Option<(Url, FileKind)> {
        self.asked += 1;
        match self.files.get_mut(&url) {
            _ if self.asked > MAX_ASKED => {
                self.traffic.note_too_many();
                self.fail(&request).await;
            }
            Some(FileState::Awaited(waiting)) => waiting.push(request),
            Some(_) => self.answer(&request, &url).await,
            None => {
                self.files
                    .insert(url.clone(), FileState::Awaited(vec![request]));
                return Some((url, kind));
            }
        }
        None
    }

    /// Takes the result of a download.
    async fn deliver(&mut self, url: Url, kind: FileKind, file: Option<LoadedFile>) {
        match file {
            Some(mut file) => {
                file.url.set_fragment(None);
                let last = file.url.clone();
                self.record(last.clone(), FileState::Had(file, kind)).await;
                // The browser must see the redirect, because a module's imports are relative to
                // where it ended.
                if last != url {
                    self.record(url, FileState::Moved(last)).await;
                }
            }
            None => self.record(url, FileState::Failed).await,
        }
    }

    /// Notes what became of an address, and answers the requests that waited for it.
    async fn record(&mut self, url: Url, state: FileState) {
        if let Some(FileState::Awaited(waiting)) = self.files.insert(url.clone(), state) {
            for request in waiting {
                self.answer(&request, &url).await;
            }
        }
    }

    async fn answer(&self, request: &PausedRequest, url: &Url) {
        match self.files.get(url) {
            Some(FileState::Had(file, kind)) => {
                let media_type = headers::text(&file.headers, "content-type");
                let mut headers = Vec::new();
                if let Some(media_type) = &media_type {
                    headers.push(("content-type", &**media_type));
                }
                if *kind == FileKind::Script || is_shared_with(self.job.url, file) {
                    headers.extend(cors_headers(request));
                }
                self.fulfil(request, file.status, headers, &file.body).await;
            }
            Some(FileState::Moved(to)) => {
                let mut headers = vec![("location", to.as_str())];
                headers.extend(cors_headers(request));
                self.fulfil(request, 302, headers, b"").await;
            }
            _ => self.fail(request).await,
        }
    }

    async fn fulfil(
        &self,
        request: &PausedRequest,
        status: u16,
        headers: Vec<(&str, &str)>,
        body: &[u8],
    ) {
        let headers: Vec<_> = headers
            .into_iter()
            .map(|(name, value)| json!({"name": name, "value": value}))
            .collect();
        let answer = json!({
            "requestId": request.request_id,
            "responseCode": status,
            // Without a phrase, Chromium takes only the statuses that it knows.
            "responsePhrase": "OK",
            "responseHeaders": headers,
            "body": STANDARD.encode(body),
        });
        self.pipe.send(None, "Fetch.fulfillRequest", answer).await;
    }

    async fn fail(&self, request: &PausedRequest) {
        // After any other reason, a refused navigation replaces the page with Chromium's error
        // page.
        let failure = json!({"requestId": request.request_id, "errorReason": "Aborted"});
        self.pipe.send(None, "Fetch.failRequest", failure).await;
    }
}

/// The headers that let the page read an answer from another origin.
fn cors_headers(request: &PausedRequest) -> Vec<(&str, &str)> {
    let origin = request.header("origin").unwrap_or("*");
    vec![
        ("access-control-allow-origin", origin),
        ("access-control-allow-credentials", "true"),
    ]
}

/// Whether a page may read this data. Our requests name no origin, so a server that answers each
/// origin in its own words says nothing; it shows itself by `Vary`, or belongs to the page's own
/// site.
fn is_shared_with(page: &Url, data: &LoadedFile) -> bool {
    let varies = |value: &http::HeaderValue| {
        value
            .to_str()
            .is_ok_and(|v| v.to_ascii_lowercase().contains("origin"))
    };
    match headers::text(&data.headers, "access-control-allow-origin") {
        _ if Site::of(page) == Site::of(&data.url) => true,
        Some(allowed) if allowed == "*" || allowed == page.origin().ascii_serialization() => true,
        _ => data.headers.get_all("vary").iter().any(varies),
    }
}

//! What becomes of each request that a page makes.

use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use super::FileKind;
use super::trackers::is_tracker;
use crate::site::MAX_ADDRESS;

/// Files that are neither scripts nor data, although a script may ask for them as it asks for data.
const OTHER_FILES: [&str; 30] = [
    "apng", "avif", "bmp", "css", "eot", "flac", "gif", "glb", "ico", "jpeg", "jpg", "m3u8", "m4a",
    "m4s", "mov", "mp3", "mp4", "mpd", "ogg", "otf", "pdf", "png", "svg", "ttf", "wav", "webm",
    "webp", "woff", "woff2", "zip",
];

/// How the Accept header of a request for such a file begins.
const OTHER_TYPES: [&str; 6] = [
    "image/",
    "audio/",
    "video/",
    "font/",
    "text/css",
    "text/event-stream",
];

/// The part of `Fetch.requestPaused` that is used. Reading no more keeps it readable as Chromium's
/// protocol moves on.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PausedRequest {
    pub request_id: String,
    resource_type: String,
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    method: String,
    headers: Map<String, Value>,
}

/// What is done with a paused request.
pub enum Verdict {
    Navigation,
    /// Answered as empty, with no request: bundlers give up on a route whose style sheet fails to
    /// load.
    StyleSheet,
    /// Granted, with no request: the GET that follows goes out without the page's headers, and so
    /// needs no leave.
    Preflight,
    Download(Url, FileKind),
    Refuse,
}

impl PausedRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.request.headers.iter();
        let (_, value) = headers.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        value.as_str()
    }

    pub fn verdict(&self, page: &Url) -> Verdict {
        match (self.request.method.as_str(), self.resource_type.as_str()) {
            (_, "Document") => Verdict::Navigation,
            ("OPTIONS", _) if self.header("access-control-request-method") == Some("GET") => {
                Verdict::Preflight
            }
            ("GET", "Stylesheet") => Verdict::StyleSheet,
            ("GET", "Script") => self.download(page, FileKind::Script),
            // `Other` is a JSON module or a preload of data, but also the page's icon.
            ("GET", "XHR" | "Fetch" | "Other") if self.accepts_data() => {
                self.download(page, FileKind::Data)
            }
            _ => Verdict::Refuse,
        }
    }

    fn accepts_data(&self) -> bool {
        let accept = self.header("accept").unwrap_or_default();
        !OTHER_TYPES.iter().any(|other| accept.starts_with(other))
    }

    /// A download, unless the address is a tracker's, a prefetch or plainly no script or data.
    fn download(&self, page: &Url, kind: FileKind) -> Verdict {
        let is_for_later = self.header("sec-purpose").is_some();
        let is_wanted = |url: &Url| {
            let extension = url
                .path()
                .rsplit_once('.')
                .map(|(_, end)| end.to_ascii_lowercase())
                .unwrap_or_default();
            matches!(url.scheme(), "http" | "https")
                && url.as_str().len() <= MAX_ADDRESS
                && (kind == FileKind::Script || !OTHER_FILES.contains(&extension.as_str()))
                && !is_tracker(url, page)
        };
        match Url::parse(&self.request.url) {
            Ok(url) if !is_for_later && is_wanted(&url) => Verdict::Download(url, kind),
            _ => Verdict::Refuse,
        }
    }
}

//! Reading response headers. They are bytes, and may be anything.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use http::HeaderMap;
use url::Url;

use crate::base::time::FOREVER;

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<Cow<'a, str>> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes().trim_ascii()))
}

/// The longest wait that a response asks for. A date is measured against the response's own `Date`, so that the
/// two clocks need not agree.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let wait = |value: &str| {
        if value.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(Duration::try_from_secs_f64(value.parse().ok()?).unwrap_or(FOREVER));
        }
        let now = text(headers, "date").and_then(|date| httpdate::parse_http_date(&date).ok());
        let until = httpdate::parse_http_date(value).ok()?;
        Some(until.duration_since(now.unwrap_or_else(SystemTime::now)).unwrap_or_default())
    };
    let values = headers.get_all("retry-after").iter().filter_map(|value| value.to_str().ok());
    values.filter_map(|value| wait(value.trim())).max().map(|wait| wait.min(FOREVER))
}

/// The media type in lower case, without its parameters.
pub fn media_type(headers: &HeaderMap) -> Option<String> {
    let value = text(headers, "content-type")?;
    let essence: mime::Mime = value.split([';', ',']).next()?.trim().parse().ok()?;
    Some(essence.essence_str().to_ascii_lowercase())
}

pub fn charset(headers: &HeaderMap) -> Option<String> {
    text(headers, "content-type")?.split(';').skip(1).find_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        name.trim().eq_ignore_ascii_case("charset").then(|| value.trim().trim_matches(['"', '\'']).to_owned())
    })
}

/// Whether a media type is text of some kind. SVG is XML, but it is an image.
pub fn is_text(media_type: &str) -> bool {
    match media_type.split_once('/') {
        Some(("text", subtype)) => subtype != "event-stream",
        Some(("application", subtype)) => {
            let syntax = subtype.rsplit('+').next().unwrap_or(subtype).trim_start_matches("x-");
            matches!(syntax, "json" | "ndjson" | "xml" | "javascript" | "ecmascript" | "yaml" | "toml" | "markdown")
        }
        _ => false,
    }
}

/// The RSL licence that a `Link` header names.
pub fn licence(headers: &HeaderMap, base: &Url) -> Option<Url> {
    let lines = headers.get_all("link").iter().filter_map(|value| value.to_str().ok());
    lines.flat_map(|line| line.split('<')).find_map(|link| {
        let (target, parameters) = link.split_once('>')?;
        let parameters = parameters.to_ascii_lowercase();
        (parameters.contains("license") && parameters.contains("application/rsl+xml"))
            .then(|| base.join(target).ok())?
    })
}

//! Telling a provider's failures apart. Each provider has its own habits, and several report failures with HTTP 200.

use std::fmt;

use serde_json::Value;

use crate::settings::serp::Provider;
use crate::text::{one_line, shorten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    BadKey,
    OutOfCredit,
    RateLimited,
    BadRequest,
    /// The provider, or the engine behind it, failed or answered with something else than results.
    Broken,
}

/// A search that gave no ranking. It is never an empty one.
#[derive(Clone, Debug)]
pub struct Failure {
    pub provider: Provider,
    pub kind: FailureKind,
    /// The provider's own words, or ours.
    pub detail: String,
}

impl Failure {
    /// The failure, if any, that a reply reports. `body` is null if it was not JSON.
    pub(super) fn reported(provider: Provider, status: u16, body: &Value) -> Option<Self> {
        let (kind, detail) = match provider {
            Provider::Serper => serper(status, body),
            Provider::SerpApi => serpapi(status, body),
            Provider::DataForSeo => dataforseo(status, body),
            Provider::Brave => brave(status, body),
            Provider::Searxng => searxng(status, body),
        };
        let detail = if detail.is_empty() {
            format!("HTTP {status}")
        } else {
            detail
        };
        kind.map(|kind| Self {
            provider,
            kind,
            detail,
        })
    }
}

impl std::error::Error for Failure {}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, fix) = match self.kind {
            FailureKind::BadKey => ("rejected the API key", "check serp.api_key"),
            FailureKind::OutOfCredit => ("is out of credit", "top up the account"),
            FailureKind::RateLimited => ("has reached its rate limit", "try again later"),
            FailureKind::BadRequest => (
                "rejected the request",
                "check the keyword, country, language and [serp]",
            ),
            FailureKind::Broken => ("failed", "try again later, or check serp.endpoint"),
        };
        let detail = one_line(&self.detail);
        write!(
            f,
            "{} {what} ({}); {fix}",
            self.provider.name(),
            shorten(detail.trim_end_matches('.'), 300)
        )
    }
}

type Verdict = (Option<FailureKind>, String);

fn by_status(status: u16) -> Option<FailureKind> {
    match status {
        200..=299 => None,
        401 | 403 => Some(FailureKind::BadKey),
        402 => Some(FailureKind::OutOfCredit),
        429 => Some(FailureKind::RateLimited),
        400 | 405..=407 | 409..=499 => Some(FailureKind::BadRequest),
        _ => Some(FailureKind::Broken),
    }
}

/// A saved reply has lost its HTTP status, but some bodies repeat it.
fn stated(status: u16, in_body: &Value) -> u16 {
    in_body
        .as_u64()
        .and_then(|status| status.try_into().ok())
        .unwrap_or(status)
}

fn words(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn serper(status: u16, body: &Value) -> Verdict {
    let message = words(&body["message"]);
    let kind = by_status(stated(status, &body["statusCode"]));
    (
        kind.map(|kind| {
            if message.to_lowercase().contains("credits") {
                FailureKind::OutOfCredit
            } else {
                kind
            }
        }),
        message,
    )
}

fn serpapi(status: u16, body: &Value) -> Verdict {
    let message = words(&body["error"]);
    let kind = match (
        by_status(status),
        body["search_metadata"]["status"].as_str(),
    ) {
        _ if message.contains("run out") => Some(FailureKind::OutOfCredit),
        // With `Success`, an `error` only says that the engine found nothing.
        (None, Some("Success")) => None,
        (None, state) if state.is_some() || !message.is_empty() => Some(FailureKind::Broken),
        (kind, _) => kind,
    };
    (kind, message)
}

/// The status that counts: the request's, unless that is fine, and then its one task's.
pub(super) fn dataforseo_status(body: &Value) -> (Option<u64>, String) {
    let level = if body["status_code"] == 20_000 {
        &body["tasks"][0]
    } else {
        body
    };
    (
        level["status_code"].as_u64(),
        words(&level["status_message"]),
    )
}

fn dataforseo(status: u16, body: &Value) -> Verdict {
    let (code, message) = dataforseo_status(body);
    let kind = match code {
        // Fine, no results, and partial results.
        None | Some(20_000 | 40_102 | 40_106) => by_status(status),
        Some(40_100 | 40_104 | 40_201 | 40_204 | 40_207) => Some(FailureKind::BadKey),
        Some(40_200 | 40_203 | 40_210) => Some(FailureKind::OutOfCredit),
        Some(40_202 | 40_205 | 40_206 | 40_209) => Some(FailureKind::RateLimited),
        Some(40_000..=40_099 | 40_400..=40_599) => Some(FailureKind::BadRequest),
        Some(_) => Some(FailureKind::Broken),
    };
    (kind, message)
}

fn brave(status: u16, body: &Value) -> Verdict {
    let error = &body["error"];
    let kind = match error["code"].as_str() {
        Some("SUBSCRIPTION_TOKEN_INVALID" | "SUBSCRIPTION_NOT_FOUND") => Some(FailureKind::BadKey),
        Some("QUOTA_LIMITED" | "USAGE_LIMIT_EXCEEDED") => Some(FailureKind::OutOfCredit),
        _ => by_status(stated(status, &error["status"])),
    };
    (kind, words(&error["detail"]))
}

/// The engines that did not answer SearXNG, each with its reason.
pub(super) fn unresponsive_engines(body: &Value) -> Option<String> {
    let engines = body["unresponsive_engines"]
        .as_array()
        .filter(|engines| !engines.is_empty())?;
    let described: Vec<_> = engines
        .iter()
        .map(|pair| format!("{}: {}", words(&pair[0]), words(&pair[1])))
        .collect();
    Some(described.join(", "))
}

fn searxng(status: u16, body: &Value) -> Verdict {
    if status == 403 {
        let fix =
            "JSON output is off: add `json` to `search.formats` in the instance's settings.yml";
        return (Some(FailureKind::BadRequest), fix.into());
    }
    match unresponsive_engines(body).filter(|_| body["results"][0].is_null()) {
        Some(engines) => (
            Some(FailureKind::Broken),
            format!("its engines did not answer: {engines}"),
        ),
        None => (by_status(status), words(&body["error"])),
    }
}

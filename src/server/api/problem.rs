//! Errors as RFC 9457 problem details. A browser gets the same as a page.

use std::time::Duration;

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, StatusCode, header};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::Error;
use crate::text::shorten;

pub const PROBLEM_TYPE: &str = "application/problem+json";
/// A detail may quote the caller's input, which can be megabytes long.
const MAX_DETAIL: usize = 1000;

/// Why a request failed (RFC 9457).
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    r#type: &'static str,
    pub title: &'static str,
    pub status: u16,
    /// The cause and, where there is one, the fix.
    pub detail: String,
    #[serde(skip)]
    retry_after: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl AsRef<str>) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or("Error"),
            status: status.as_u16(),
            detail: shorten(detail.as_ref(), MAX_DETAIL).into(),
            retry_after: None,
        }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self {
            retry_after: Some(wait),
            ..self
        }
    }

    /// The detail with a capital and a full stop.
    pub fn sentence(&self) -> String {
        let mut letters = self.detail.trim_end_matches('.').chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .chain(['.'])
            .collect()
    }
}

impl From<Error> for Problem {
    /// Faults of the installation name its files and hosts, so the caller gets less than the log does.
    fn from(error: Error) -> Self {
        let unavailable = |detail| {
            Self::new(StatusCode::SERVICE_UNAVAILABLE, detail).retry_after(Duration::from_secs(5))
        };
        let problem = match &error {
            Error::Input(detail) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail),
            Error::NotFound(detail) => Self::new(StatusCode::NOT_FOUND, detail),
            Error::Settings(detail) => Self::new(StatusCode::CONFLICT, detail),
            Error::Provider(detail) => Self::new(StatusCode::BAD_GATEWAY, detail),
            Error::Keys(_) => {
                unavailable("the signing keys are not in order; the operator's log says why")
            }
            Error::Database(_) => unavailable("the database is not available; try again shortly"),
            Error::Internal(_) => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "the operator's log says what failed",
            ),
        };
        if problem.status >= 500 {
            tracing::error!(%error, "request failed");
        }
        problem
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (
            status,
            [(header::CONTENT_TYPE, PROBLEM_TYPE)],
            axum::Json(&self),
        )
            .into_response();
        if let Some(wait) = self.retry_after {
            response.headers_mut().insert(
                header::RETRY_AFTER,
                (wait.as_secs_f64().ceil() as u64).max(1).into(),
            );
        }
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

pub async fn no_such_route() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "there is nothing at this address")
}

/// Turns the plain-text refusals of axum's own extractors and router into problems.
pub async fn from_rejection(response: Response) -> Response {
    let is_plain = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|value| value.as_bytes().starts_with(b"text/plain"));
    if !is_plain || !response.status().is_client_error() {
        return response;
    }
    let (parts, body) = response.into_parts();
    let text = super::read_body(body).await.unwrap_or_default();
    let detail = match parts.status {
        StatusCode::METHOD_NOT_ALLOWED => "this address does not take that method".into(),
        _ => String::from_utf8_lossy(&text),
    };
    let mut response = Problem::new(parts.status, detail).into_response();
    if let Some(allowed) = parts.headers.get(header::ALLOW) {
        response
            .headers_mut()
            .insert(header::ALLOW, allowed.clone());
    }
    response
}

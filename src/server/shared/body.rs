//! Request bodies, within limits.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::{StatusCode, header};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Problem, header_text};

/// Room for the largest draft that a report takes.
pub const MAX_BODY: usize = 6 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(60);

/// A JSON body. As a request it must be an object; a byte order mark before it is ignored.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let media_type = header_text(request.headers(), header::CONTENT_TYPE);
        let media_type = media_type.and_then(|text| text.parse::<mime::Mime>().ok());
        if media_type.is_none_or(|media_type| media_type.essence_str() != "application/json") {
            let detail = "send the body with the header `Content-Type: application/json`";
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, detail));
        }
        let body = read_body(request.into_body()).await?;
        let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
        // serde would also fill a struct from an array, by position.
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(Problem::new(
                StatusCode::BAD_REQUEST,
                "the body must be a JSON object, in UTF-8",
            ));
        }
        match axum::Json::from_bytes(json) {
            Ok(axum::Json(value)) => Ok(Self(value)),
            Err(rejection) => Err(Problem::new(rejection.status(), rejection.body_text())),
        }
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// A whole body, unless it is too large or too slow.
pub async fn read_body(body: Body) -> Result<Bytes, Problem> {
    let Ok(read) = tokio::time::timeout(BODY_TIMEOUT, read_within_size(body)).await else {
        let seconds = BODY_TIMEOUT.as_secs();
        let detail = format!("the body did not arrive within {seconds} s");
        return Err(Problem::new(StatusCode::REQUEST_TIMEOUT, detail));
    };
    read
}

async fn read_within_size(body: Body) -> Result<Bytes, Problem> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| Problem::new(StatusCode::BAD_REQUEST, "the body broke off"))?;
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_BODY {
            let detail = format!("the body is larger than the limit of {} MB", MAX_BODY >> 20);
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail));
        }
    }
    Ok(bytes.into())
}

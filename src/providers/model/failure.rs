//! Telling a model server's failures apart.

use std::time::Duration;

use http::StatusCode;
use serde_json::Value;

use crate::error::Error;
use crate::ids::Secret;
use crate::providers::client::{NoReply, without_key};
use crate::text::{one_line, shorten};

/// Characters of a server's message that are passed on.
const LONGEST_MESSAGE: usize = 200;
/// Servers share no code for a prompt that is too long, so it is known by their words.
const WORDS_FOR_TOO_LONG: [&str; 5] = [
    "context length",
    "context size",
    "context window",
    "too long",
    "request too large",
];

/// Why there is no answer. It never holds the key.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the model did not answer in {} s; raise model.timeout_seconds", .0.as_secs())]
    Late(Duration),
    #[error("the model cannot be reached ({0}); check model.endpoint")]
    Unreachable(#[source] NoReply),
    #[error(
        "the model gave no text; check that model.endpoint is the address above chat/completions"
    )]
    NoText,
    #[error("the model has too small a context ({0}); set model.context_tokens to its size")]
    TooLong(Refusal),
    #[error("the model is out of credit ({0}); top up the account")]
    OutOfCredit(Refusal),
    #[error("the model rejected the API key ({0}); check model.api_key")]
    BadKey(Refusal),
    #[error("the model has reached its rate limit ({0}); try again later")]
    RateLimited(Refusal),
    #[error("the model rejected the request ({0}); check model.endpoint and model.name")]
    BadRequest(Refusal),
    #[error("the model failed ({0}); try again later")]
    Broken(Refusal),
}

/// A server's status and words, fit to be shown.
#[derive(Debug, thiserror::Error)]
#[error("HTTP {}{}{message}", .status.as_u16(), if .message.is_empty() { "" } else { ": " })]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl ModelError {
    /// Whether the prompt does not fit the server's context, so that a shorter one may.
    pub fn is_too_long(&self) -> bool {
        matches!(self, Self::TooLong(_))
    }

    pub(super) fn crowded_out(status: StatusCode) -> Self {
        let message = "the answer ran into the context size".into();
        Self::TooLong(Refusal { status, message })
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        Self::provider(error)
    }
}

/// A reply that holds no answer, as the server sent it.
pub(super) struct Complaint {
    status: StatusCode,
    pub message: String,
    is_out_of_quota: bool,
}

impl Complaint {
    pub fn read(status: StatusCode, body: &Value) -> Self {
        let places = [
            &body["error"]["message"],
            &body["error"],
            &body["message"],
            &body["detail"],
        ];
        let message = places.into_iter().find_map(Value::as_str);
        Self {
            status,
            message: one_line(message.unwrap_or_default()),
            is_out_of_quota: body["error"]["code"] == "insufficient_quota",
        }
    }

    pub fn is_about_length(&self) -> bool {
        let message = self.message.to_lowercase();
        WORDS_FOR_TOO_LONG
            .iter()
            .any(|words| message.contains(words))
    }

    pub fn may_pass(&self) -> bool {
        if self.status == StatusCode::TOO_MANY_REQUESTS {
            return !self.is_out_of_quota;
        }
        self.status.is_server_error() && !self.is_about_length()
    }

    pub fn to_error(&self, key: Option<&Secret>) -> ModelError {
        let message = match key {
            Some(key) => without_key(&self.message, key),
            None => self.message.clone(),
        };
        let refusal = Refusal {
            status: self.status,
            message: shorten(&message, LONGEST_MESSAGE).into_owned(),
        };
        if self.status == StatusCode::PAYLOAD_TOO_LARGE || self.is_about_length() {
            return ModelError::TooLong(refusal);
        }
        if self.status == StatusCode::PAYMENT_REQUIRED || self.is_out_of_quota {
            return ModelError::OutOfCredit(refusal);
        }
        match self.status.as_u16() {
            401 | 403 => ModelError::BadKey(refusal),
            429 => ModelError::RateLimited(refusal),
            300..=499 => ModelError::BadRequest(refusal),
            _ => ModelError::Broken(refusal),
        }
    }
}

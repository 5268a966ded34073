//! Chat completions from an OpenAI-compatible server. The model is given no tools, so it can take no action.

use std::time::Duration;

use http::{Method, StatusCode};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::client::{Reply, Service};
use crate::error::{Error, Result};
use crate::ids::Secret;
use crate::settings::model::Model;
use crate::text::{one_line, shorten};

/// Further tries after a rate limit or a server's error.
const RETRIES: u32 = 3;
/// Tokens that a chat template adds around the messages.
const FRAMING: usize = 64;

#[derive(Clone)]
pub struct Chat {
    settings: Model,
    service: Service,
}

pub struct Prompt<'a> {
    /// Our own words.
    pub instructions: &'a str,
    /// What the instructions are about. Only text that may reach a model belongs here.
    pub data: &'a str,
    pub answer_tokens: usize,
    /// A JSON Schema for the answer. Not every server enforces one.
    pub schema: Option<&'a Value>,
}

/// Why there is no answer. It never holds the key.
#[derive(Debug, thiserror::Error)]
#[error("the model {problem}")]
pub struct Failure {
    /// The prompt does not fit the server's context; a shorter one may.
    pub too_long: bool,
    problem: String,
}

impl Failure {
    fn new(problem: impl Into<String>) -> Self {
        Self {
            too_long: false,
            problem: problem.into(),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::provider(failure)
    }
}

impl Chat {
    pub fn new(settings: &Model) -> Result<Self> {
        Ok(Self {
            settings: settings.clone(),
            service: Service::new(&settings.endpoint, settings.timeout() * 2)?,
        })
    }

    /// The tokens that instructions and data may take together, beside an answer of this length.
    pub fn room(&self, answer_tokens: usize) -> usize {
        self.settings
            .context_tokens
            .saturating_sub(answer_tokens + FRAMING)
    }

    /// The model's answer, which may have been cut off at `answer_tokens`.
    pub async fn ask(&self, prompt: &Prompt<'_>) -> Result<String, Failure> {
        let deadline = Instant::now() + self.settings.timeout();
        let (mut body, mut tries) = (self.body(prompt), 0);
        loop {
            let reply = self.send(&body, deadline).await?;
            let answer: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
            if reply.status.is_success() && answer["error"].is_null() {
                if is_crowded_out(&answer, prompt.answer_tokens) {
                    return Err(self.failure(
                        reply.status,
                        &answer,
                        "the answer ran into the context size",
                    ));
                }
                let content = answer["choices"][0]["message"]["content"]
                    .as_str()
                    .filter(|text| !text.trim().is_empty());
                let advice =
                    "gave no text; check that model.endpoint is the address above chat/completions";
                return content.map(Into::into).ok_or_else(|| Failure::new(advice));
            }
            let message = complaint(&answer);
            if !is_too_long(&message) && relax(&mut body, &message) {
                continue;
            }
            let wait = reply
                .retry_after()
                .unwrap_or(Duration::from_secs(1 << tries));
            let may_pass = (reply.status == StatusCode::TOO_MANY_REQUESTS
                && !is_out_of_credit(&answer))
                || (reply.status.is_server_error() && !is_too_long(&message));
            if !may_pass
                || tries == RETRIES
                || wait >= deadline.saturating_duration_since(Instant::now())
            {
                return Err(self.failure(reply.status, &answer, &message));
            }
            sleep(wait).await;
            tries += 1;
        }
    }

    fn body(&self, prompt: &Prompt<'_>) -> Map<String, Value> {
        let messages = json!([{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.data}]);
        let format = |schema| json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
        let fields = [
            ("model", json!(self.settings.name)),
            ("messages", messages),
            ("max_tokens", json!(prompt.answer_tokens)),
            ("temperature", json!(0.2)),
        ];
        let format = prompt
            .schema
            .map(|schema| ("response_format", format(schema)));
        fields
            .into_iter()
            .chain(format)
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }

    async fn send(&self, body: &Map<String, Value>, deadline: Instant) -> Result<Reply, Failure> {
        let mut request = self
            .service
            .request(Method::POST, "chat/completions")
            .json(body);
        if let Some(key) = &self.settings.api_key {
            request = request.bearer_auth(key.expose().trim());
        }
        let seconds = self.settings.timeout().as_secs();
        let late = |_| {
            Failure::new(format!(
                "did not answer in {seconds} s; raise model.timeout_seconds"
            ))
        };
        let sent = timeout_at(deadline, self.service.send(request))
            .await
            .map_err(late)?;
        sent.map_err(|problem| {
            Failure::new(format!(
                "cannot be reached ({problem}); check model.endpoint"
            ))
        })
    }

    fn failure(&self, status: StatusCode, answer: &Value, message: &str) -> Failure {
        let too_long = status == StatusCode::PAYLOAD_TOO_LARGE || is_too_long(message);
        let (what, fix) = match status.as_u16() {
            _ if too_long => (
                "has too small a context",
                "set model.context_tokens to its size",
            ),
            _ if status == StatusCode::PAYMENT_REQUIRED || is_out_of_credit(answer) => {
                ("is out of credit", "top up the account")
            }
            401 | 403 => ("rejected the API key", "check model.api_key"),
            429 => ("has reached its rate limit", "try again later"),
            300..=499 => (
                "rejected the request",
                "check model.endpoint and model.name",
            ),
            _ => ("failed", "try again later"),
        };
        let message = self
            .settings
            .api_key
            .as_ref()
            .map_or(message.into(), |key| without_key(message, key));
        let said = if message.is_empty() {
            String::new()
        } else {
            format!(": {}", shorten(&message, 200))
        };
        Failure {
            too_long,
            problem: format!("{what} (HTTP {}{said}); {fix}", status.as_u16()),
        }
    }
}

/// A server's own words, from wherever it puts them.
fn complaint(answer: &Value) -> String {
    let places = [
        &answer["error"]["message"],
        &answer["error"],
        &answer["message"],
        &answer["detail"],
    ];
    one_line(
        places
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default(),
    )
}

fn is_too_long(message: &str) -> bool {
    let message = message.to_lowercase();
    [
        "context length",
        "context size",
        "context window",
        "too long",
        "request too large",
    ]
    .iter()
    .any(|words| message.contains(words))
}

/// llama.cpp takes any prompt that fits, and cuts the answer off where the context ends.
fn is_crowded_out(answer: &Value, answer_tokens: usize) -> bool {
    let is_short = answer["usage"]["completion_tokens"]
        .as_u64()
        .is_some_and(|used| used < answer_tokens as u64 / 2);
    answer["choices"][0]["finish_reason"] == "length" && is_short
}

fn is_out_of_credit(answer: &Value) -> bool {
    answer["error"]["code"] == "insufficient_quota"
}

/// Takes out an optional field that the server complains of, and says whether there was one.
fn relax(body: &mut Map<String, Value>, message: &str) -> bool {
    // OpenAI's reasoning models know the limit only by its newer name, which many other servers do not know at all.
    if message.contains("max_completion_tokens")
        && let Some(limit) = body.remove("max_tokens")
    {
        body.insert("max_completion_tokens".into(), limit);
        return true;
    }
    let signs = [
        ("temperature", "temperature"),
        ("response_format", "response_format"),
        ("json_schema", "response_format"),
    ];
    signs
        .into_iter()
        .any(|(sign, field)| message.contains(sign) && body.remove(field).is_some())
}

/// A provider's words with the key taken out, and either half of a `login:password`.
pub fn without_key(text: &str, key: &Secret) -> String {
    // Anything shorter is no secret, and would match parts of ordinary words.
    const SHORTEST: usize = 4;
    let parts = key
        .expose()
        .trim()
        .split(':')
        .filter(|part| part.len() >= SHORTEST);
    parts.fold(text.to_owned(), |text, part| {
        let in_address: String = url::form_urlencoded::byte_serialize(part.as_bytes()).collect();
        text.replace(part, "[key]").replace(&in_address, "[key]")
    })
}

/// A character's cost in thirds of a token, on the high side: the model's own tokenizer is not known.
fn thirds(c: char) -> usize {
    [1, 2, 4, 6][c.len_utf8() - 1]
}

/// An estimate of a text's length in tokens.
pub fn tokens(text: &str) -> usize {
    text.chars().map(thirds).sum::<usize>().div_ceil(3)
}

/// The start of a text, up to an estimated number of tokens.
pub fn fit(text: &str, tokens: usize) -> &str {
    let mut spent = 0;
    let is_past = |c| {
        spent += thirds(c);
        spent > tokens.saturating_mul(3)
    };
    &text[..text.find(is_past).unwrap_or(text.len())]
}

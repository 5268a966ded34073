//! Chat completions from an OpenAI-compatible server. The model is given no tools, so it can take
//! no action.

mod failure;
mod prompt;
mod tokens;

use std::time::Duration;

use http::{Method, StatusCode};
use reqwest::RequestBuilder;
use serde_json::{Map, Value, json};

use self::failure::{Complaint, ModelError};
pub use self::prompt::{Data, Prompt};
pub use self::tokens::{fitting_length, tokens};
use super::client::{Call, NoReply, ProviderClient, Reply, RetryPolicy, Verdict};
use crate::error::Result;
use crate::settings::model::Model;

/// The waits after a rate limit or a server's error.
const BACKOFF: [Duration; 3] = [
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(4),
];
/// Tokens that a chat template adds around the messages.
const FRAMING_TOKENS: usize = 64;
/// Low, since the model is to report what the pages say.
const TEMPERATURE: f64 = 0.2;
/// Fields that a request can do without, each with a word by which servers complain of it.
const OPTIONAL_FIELDS: [(&str, &str); 3] = [
    ("temperature", "temperature"),
    ("response_format", "response_format"),
    ("response_format", "json_schema"),
];

#[derive(Clone)]
pub struct Chat {
    settings: Model,
    client: ProviderClient,
}

impl Chat {
    pub fn new(settings: &Model) -> Result<Self> {
        // The retry policy's time limit must come first, since its message names the setting.
        let request_timeout = settings.timeout() * 2;
        Ok(Self {
            settings: settings.clone(),
            client: ProviderClient::new(&settings.endpoint, request_timeout)?,
        })
    }

    /// The tokens that instructions and data may take together, beside an answer of this length.
    pub fn room(&self, answer_tokens: usize) -> usize {
        self.settings
            .context_tokens
            .saturating_sub(answer_tokens + FRAMING_TOKENS)
    }

    /// The model's answer, which may have been cut off at `answer_tokens`.
    pub async fn ask(&self, prompt: &Prompt<'_>) -> Result<String, ModelError> {
        let policy = RetryPolicy {
            backoff: &BACKOFF,
            longest_wait: Duration::MAX,
            time_limit: self.settings.timeout(),
        };
        self.client
            .call(Completion::new(&self.settings, prompt), &policy)
            .await
    }
}

/// The call for one prompt.
struct Completion<'a> {
    settings: &'a Model,
    body: Map<String, Value>,
    answer_tokens: usize,
}

impl Call for Completion<'_> {
    type Output = String;
    type Error = ModelError;

    fn request(&self, client: &ProviderClient) -> RequestBuilder {
        let request = client
            .request(Method::POST, "chat/completions")
            .json(&self.body);
        match &self.settings.api_key {
            Some(key) => request.bearer_auth(key.expose().trim()),
            None => request,
        }
    }

    fn judge(&mut self, reply: Result<Reply, NoReply>) -> Verdict<String, ModelError> {
        let reply = match reply {
            Ok(reply) => reply,
            Err(NoReply::Late) => {
                return Verdict::Failed(ModelError::Late(self.settings.timeout()));
            }
            Err(cause) => return Verdict::Failed(ModelError::Unreachable(cause)),
        };
        let body = reply.json();
        if reply.status.is_success() && body["error"].is_null() {
            return self.answer_in(reply.status, &body);
        }
        let complaint = Complaint::read(reply.status, &body);
        if !complaint.is_about_length() && self.drop_field_named_in(&complaint.message) {
            return Verdict::Amended;
        }
        let error = complaint.to_error(self.settings.api_key.as_ref());
        if complaint.may_pass() {
            Verdict::MayPass(error)
        } else {
            Verdict::Failed(error)
        }
    }
}

impl<'a> Completion<'a> {
    fn new(settings: &'a Model, prompt: &Prompt<'_>) -> Self {
        let messages = json!([
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.data.to_string()},
        ]);
        let mut body = Map::new();
        body.insert("model".into(), json!(settings.name));
        body.insert("messages".into(), messages);
        body.insert("max_tokens".into(), json!(prompt.answer_tokens));
        body.insert("temperature".into(), json!(TEMPERATURE));
        if let Some(schema) = prompt.schema {
            let format = json!({
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": true, "schema": schema},
            });
            body.insert("response_format".into(), format);
        }
        Self {
            settings,
            body,
            answer_tokens: prompt.answer_tokens,
        }
    }

    fn answer_in(&self, status: StatusCode, body: &Value) -> Verdict<String, ModelError> {
        if self.is_crowded_out(body) {
            return Verdict::Failed(ModelError::crowded_out(status));
        }
        match body["choices"][0]["message"]["content"].as_str() {
            Some(text) if !text.trim().is_empty() => Verdict::Done(text.into()),
            _ => Verdict::Failed(ModelError::NoText),
        }
    }

    /// llama.cpp takes any prompt that fits, and cuts the answer off where the context ends. The
    /// sign is an answer that stops for its length at less than half of what it was allowed.
    fn is_crowded_out(&self, body: &Value) -> bool {
        let used = body["usage"]["completion_tokens"].as_u64();
        let is_short = used.is_some_and(|used| used < self.answer_tokens as u64 / 2);
        body["choices"][0]["finish_reason"] == "length" && is_short
    }

    /// Takes out a field that the server complains of, and says whether there was one. Servers
    /// share no code for this, so their message is all there is to go by.
    fn drop_field_named_in(&mut self, message: &str) -> bool {
        // OpenAI's reasoning models know the limit only by its newer name, which many other servers
        // do not know at all.
        if message.contains("max_completion_tokens")
            && let Some(limit) = self.body.remove("max_tokens")
        {
            self.body.insert("max_completion_tokens".into(), limit);
            return true;
        }
        for (field, word) in OPTIONAL_FIELDS {
            if message.contains(word) && self.body.remove(field).is_some() {
                return true;
            }
        }
        false
    }
}

//! Embeddings from OpenAI or a compatible server.

use std::time::Duration;

use http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Estimate;
use crate::error::{Error, Result};
use crate::providers::client::{Reply, Service};
use crate::settings::embeddings::Endpoint;
use crate::text::{one_line, shorten};

/// OpenAI takes 300,000 tokens in a request, and a token is at least a byte.
const MAX_REQUEST_BYTES: usize = 300_000;
const TIMEOUT: Duration = Duration::from_secs(60);
/// The waits before further tries, where the server names none.
const BACKOFF: [Duration; 3] = [
    Duration::from_millis(250),
    Duration::from_millis(750),
    Duration::from_secs(2),
];
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Remote {
    pub model: String,
    pub window: Estimate,
    endpoint: Endpoint,
    service: Service,
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Remote {
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        Ok(Self {
            // Servers choose names freely, so one name on two hosts may be two models.
            model: format!(
                "{} at {}",
                endpoint.name,
                endpoint.url.host_str().unwrap_or_default()
            ),
            window: Estimate(endpoint.window),
            service: Service::new(&endpoint.url, TIMEOUT)?,
            endpoint: endpoint.clone(),
        })
    }

    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let longest = texts.iter().map(String::len).max().unwrap_or(0).max(1);
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks((MAX_REQUEST_BYTES / longest).clamp(1, self.endpoint.batch)) {
            let reply = self.send_with_retries(batch).await?;
            vectors.extend(
                vectors_in(&reply.body, batch.len()).map_err(|problem| self.failure(problem))?,
            );
        }
        Ok(vectors)
    }

    async fn send_with_retries(&self, batch: &[String]) -> Result<Reply> {
        let body = json!({"model": self.endpoint.name, "input": batch});
        let mut backoff = BACKOFF.into_iter();
        loop {
            let mut request = self.service.request(Method::POST, "embeddings").json(&body);
            if let Some(key) = &self.endpoint.api_key {
                request = request.bearer_auth(key.expose());
            }
            let (problem, asked_wait) = match self.service.send(request).await {
                Ok(reply) if reply.status.is_success() => return Ok(reply),
                Ok(reply) if may_pass(reply.status) => (refusal(&reply), reply.retry_after()),
                Ok(reply) => return Err(self.failure(&refusal(&reply))),
                Err(unreachable) => (
                    format!("cannot be reached ({unreachable}); check embeddings.endpoint"),
                    None,
                ),
            };
            match backoff.next().map(|usual| asked_wait.unwrap_or(usual)) {
                Some(wait) if wait <= LONGEST_WAIT => tokio::time::sleep(wait).await,
                _ => return Err(self.failure(&problem)),
            }
        }
    }

    /// Some servers quote the key that they refuse.
    fn failure(&self, problem: &str) -> Error {
        let key = self
            .endpoint
            .api_key
            .as_ref()
            .map(|key| key.expose())
            .filter(|key| !key.is_empty());
        let problem = key.map_or_else(|| problem.to_owned(), |key| problem.replace(key, "…"));
        Error::provider(format!(
            "the embeddings endpoint {}",
            shorten(&one_line(&problem), 400)
        ))
    }
}

fn may_pass(status: StatusCode) -> bool {
    status.is_server_error()
        || matches!(
            status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT
        )
}

fn refusal(reply: &Reply) -> String {
    let fix = match reply.status.as_u16() {
        401 | 403 => "; check embeddings.api_key",
        300..=399 | 404 | 405 => "; check embeddings.endpoint and embeddings.name",
        400 | 413 | 422 => {
            "; check embeddings.name, or lower embeddings.batch or embeddings.window"
        }
        _ => "",
    };
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let said = body["error"]["message"].as_str().or(body["error"].as_str());
    format!(
        "answered {}{fix}{}",
        reply.status,
        said.map(|said| format!(" (it says: {said})"))
            .unwrap_or_default()
    )
}

fn vectors_in(body: &[u8], expected: usize) -> Result<Vec<Vec<f32>>, &'static str> {
    let Answer { mut data } = serde_json::from_slice(body)
        .map_err(|_| "sent no embeddings; check that it is OpenAI-compatible")?;
    data.sort_by_key(|entry| entry.index);
    let size = data.first().map_or(0, |entry| entry.embedding.len());
    let is_sound = |entry: &Entry| {
        entry.embedding.len() == size && entry.embedding.iter().all(|x| x.is_finite())
    };
    if data.len() != expected || size == 0 || !data.iter().all(is_sound) {
        return Err("did not send one whole vector for each text");
    }
    Ok(data.into_iter().map(|entry| entry.embedding).collect())
}

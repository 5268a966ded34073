//! The client for the operator's own providers. It takes a configured endpoint, never a customer's
//! address, so the address guard, robots.txt and pacing do not apply.
#![expect(
    clippy::disallowed_types,
    reason = "one of the two places that may hold an HTTP client"
)]

use std::time::Duration;

use http::{HeaderMap, Method, StatusCode};
use reqwest::RequestBuilder;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use crate::error::{Error, Result, innermost};
use crate::ids::Secret;
use crate::protocols::headers;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_MEGABYTES: usize = 64;
/// Anything shorter is no secret, and would match parts of ordinary words.
const SHORTEST_SECRET: usize = 4;

#[derive(Clone)]
pub struct ProviderClient {
    http: reqwest::Client,
    endpoint: Url,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// Why no reply came. It never holds the address, since a key may be part of that.
#[derive(Debug, thiserror::Error)]
pub enum NoReply {
    #[error("{}", innermost(.0))]
    Connection(#[source] reqwest::Error),
    #[error("the reply is larger than {MAX_REPLY_MEGABYTES} MB")]
    TooLarge,
    #[error("the time limit has passed")]
    Late,
}

/// How long a call is tried again after failures that may pass.
pub struct RetryPolicy {
    /// One wait for each further try. A provider's `Retry-After` takes its place.
    pub backoff: &'static [Duration],
    /// A provider that asks for a longer wait is not tried again.
    pub longest_wait: Duration,
    /// For all tries and waits together.
    pub time_limit: Duration,
}

/// One thing that is asked of a provider.
pub trait Call {
    type Output;
    type Error;

    fn request(&self, client: &ProviderClient) -> RequestBuilder;

    fn judge(&mut self, reply: Result<Reply, NoReply>) -> Verdict<Self::Output, Self::Error>;
}

/// What a [`Call`] makes of one try.
pub enum Verdict<T, E> {
    Done(T),
    /// Another try would fail too, or would cost money.
    Failed(E),
    /// The failure may pass. It is the call's result if the policy allows no further try.
    MayPass(E),
    /// The call has changed its request, which is sent at once and counts as no retry. A call must
    /// run out of such changes.
    Amended,
}

impl ProviderClient {
    /// `timeout` bounds each whole request. Redirects are not followed, so a key goes to the
    /// endpoint alone.
    pub fn new(endpoint: &Url, timeout: Duration) -> Result<Self> {
        let http = reqwest::Client::builder()
            .user_agent(concat!("wellread/", env!("CARGO_PKG_VERSION")))
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout)
            .build()
            .map_err(Error::tls_setup)?;
        Ok(Self {
            http,
            endpoint: endpoint.clone(),
        })
    }

    /// A request to `path` under the endpoint, for the caller to complete.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let base = self.endpoint.path().trim_end_matches('/');
        let mut url = self.endpoint.clone();
        url.set_path(&format!("{base}/{}", path.trim_start_matches('/')));
        self.http.request(method, url)
    }

    /// Makes a call, and tries it again as far as the policy allows.
    pub async fn call<C: Call>(
        &self,
        mut call: C,
        policy: &RetryPolicy,
    ) -> Result<C::Output, C::Error> {
        let started = Instant::now();
        let time_left = || policy.time_limit.saturating_sub(started.elapsed());
        let mut backoff = policy.backoff.iter();
        loop {
            let sending = self.send(call.request(self));
            let reply = timeout(time_left(), sending)
                .await
                .unwrap_or(Err(NoReply::Late));
            let asked_wait = reply.as_ref().ok().and_then(Reply::retry_after);
            let failure = match call.judge(reply) {
                Verdict::Done(output) => return Ok(output),
                Verdict::Failed(failure) => return Err(failure),
                Verdict::Amended => continue,
                Verdict::MayPass(failure) => failure,
            };
            let Some(usual_wait) = backoff.next() else {
                return Err(failure);
            };
            let wait = asked_wait.unwrap_or(*usual_wait);
            if wait > policy.longest_wait || wait >= time_left() {
                return Err(failure);
            }
            sleep(wait).await;
        }
    }

    /// Sends a request once.
    pub async fn send(&self, request: RequestBuilder) -> Result<Reply, NoReply> {
        let broken = |error: reqwest::Error| NoReply::Connection(error.without_url());
        let mut response = request.send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY_MEGABYTES << 20 {
                return Err(NoReply::TooLarge);
            }
        }
        Ok(Reply {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body,
        })
    }
}

impl Reply {
    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    fn retry_after(&self) -> Option<Duration> {
        headers::retry_after(&self.headers)
    }
}

/// A provider's words without the key, or either half of a `login:password`. Some providers quote
/// the key that they reject.
pub fn without_key(text: &str, key: &Secret) -> String {
    let mut text = text.to_owned();
    for part in key.expose().trim().split(':') {
        if part.len() >= SHORTEST_SECRET {
            let in_address: String =
                url::form_urlencoded::byte_serialize(part.as_bytes()).collect();
            text = text.replace(part, "[key]").replace(&in_address, "[key]");
        }
    }
    text
}

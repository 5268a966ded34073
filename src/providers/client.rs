//! The client for the operator's own providers. It takes a configured endpoint, never a customer's address, so the
//! address guard, robots.txt and pacing do not apply.
#![expect(
    clippy::disallowed_types,
    reason = "one of the two places that may hold an HTTP client"
)]

use std::time::Duration;

use http::{HeaderMap, Method, StatusCode};
use reqwest::RequestBuilder;
use url::Url;

use crate::error::root_cause;
use crate::error::{Error, Result};
use crate::protocols::headers;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY: usize = 64 << 20;

#[derive(Clone)]
pub struct Service {
    client: reqwest::Client,
    endpoint: Url,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// No reply came. The message never holds the address, since a key may be part of it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreachable(String);

impl Service {
    /// `timeout` bounds each whole request. Redirects are not followed, so a key goes to the endpoint alone.
    pub fn new(endpoint: &Url, timeout: Duration) -> Result<Self> {
        let client = reqwest::Client::builder()
            .user_agent(concat!("wellread/", env!("CARGO_PKG_VERSION")))
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout)
            .build()
            .map_err(Error::tls_setup)?;
        Ok(Self {
            client,
            endpoint: endpoint.clone(),
        })
    }

    /// A request to `path` under the endpoint, to be completed and given to [`send`](Self::send).
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut url = self.endpoint.clone();
        url.set_path(&format!(
            "{}/{}",
            self.endpoint.path().trim_end_matches('/'),
            path.trim_start_matches('/')
        ));
        self.client.request(method, url)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Reply, Unreachable> {
        let unreachable = |error| Unreachable(root_cause(error));
        let mut response = request.send().await.map_err(unreachable)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY {
                return Err(Unreachable(format!(
                    "the reply is larger than {} MB",
                    MAX_REPLY >> 20
                )));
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
    /// The wait that the provider asks for.
    pub fn retry_after(&self) -> Option<Duration> {
        headers::retry_after(&self.headers)
    }
}

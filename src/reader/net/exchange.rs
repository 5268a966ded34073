//! The one door to the sites: a single signed GET, under a turn.
#![expect(
    clippy::disallowed_types,
    reason = "one of the two places that may hold an HTTP client"
)]

use std::time::Duration;

use http::{HeaderMap, header};
use tokio::sync::{OnceCell, OwnedSemaphorePermit};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::Admitted;
use super::resolver::Resolver;
use crate::error::root_cause;
use crate::error::{Error, Result};
use crate::outcome::Cause;
use crate::protocols::challenge;
use crate::protocols::encoding;
use crate::protocols::headers;
use crate::reader::lease::{Leases, Stop, Turn};
use crate::settings::identity::Bot;
use crate::settings::network::Network;
use crate::store::Store;
use crate::store::pages::Validators;
use crate::store::turns::{Backoff, Ending};
use crate::time::Time;

/// How much of an error's body is read: enough to know a challenge and to quote a refusal.
const MAX_ERROR_BODY: usize = 512 << 10;
/// A site sees an answer that we cut off end only at its next write, so the pause starts this much later.
const CUT_OFF_GRACE: Duration = Duration::from_millis(250);

/// What a request is for, which decides what it accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Page,
    /// robots.txt or tdmrep.json. It counts whatever its type, and is cut at the limit instead of failing.
    SiteFile,
    Sitemap,
    Script,
    Data,
}

impl Resource {
    fn accept(self) -> &'static str {
        match self {
            // Markdown is not asked for: a site's conversion drops the meta tags that state its preferences.
            Self::Page => "text/html, application/xhtml+xml, text/*;q=0.8, */*;q=0.5",
            Self::SiteFile => "text/plain, */*;q=0.8",
            Self::Sitemap => "application/xml, text/xml, */*;q=0.8",
            Self::Script => "*/*",
            Self::Data => "application/json, text/*;q=0.9, */*;q=0.5",
        }
    }

    fn takes(self, media_type: &str) -> bool {
        let may_be_gzip = media_type.ends_with("gzip") || media_type.ends_with("/octet-stream");
        headers::is_text(media_type)
            || self == Self::SiteFile
            || (self == Self::Sitemap && may_be_gzip)
    }
}

pub struct Response {
    /// By the database's clock.
    pub at: Time,
    pub status: u16,
    pub headers: HeaderMap,
    /// As it was sent, or why it was not had.
    pub body: Result<Vec<u8>, Cause>,
    /// Counts this body against the process's limit until it is dropped.
    _socket: OwnedSemaphorePermit,
}

pub struct Net {
    pub(super) network: Network,
    pub(super) store: Store,
    pub(super) resolver: Resolver,
    leases: Leases,
    /// Made on first use, since loading the system's roots takes longer than a read from the cache.
    client: OnceCell<reqwest::Client>,
}

impl Net {
    pub fn new(network: &Network, store: Store, leases: Leases) -> Self {
        Self {
            network: network.clone(),
            store,
            resolver: Resolver::new(network),
            leases,
            client: OnceCell::new(),
        }
    }

    /// Does what can be done before the turn, so that a host that cannot be dialled takes none.
    pub async fn prepare(&self, admitted: &Admitted) -> Result<(), Stop> {
        if let Some(name) = admitted.0.domain() {
            self.resolver.sockets(name).await?;
        }
        Ok(self.client().await.map(drop)?)
    }

    /// Sends one GET and ends the turn. It runs to its end even if the caller leaves, so no Retry-After is lost.
    pub async fn exchange(
        &self,
        admitted: Admitted,
        turn: Turn,
        bot: &Bot,
        resource: Resource,
        validators: &Validators,
    ) -> Result<Response, Stop> {
        assert_eq!(
            admitted.0,
            turn.visit().url,
            "a turn is for the address that was admitted"
        );
        let request = self
            .request(admitted.0, &turn, bot, resource, validators)
            .await?;
        let exchange = self.leases.see_through(run(request, turn, resource));
        exchange
            .await
            .map_err(|error| Error::Internal(error.to_string()))?
    }

    async fn request(
        &self,
        url: Url,
        turn: &Turn,
        bot: &Bot,
        resource: Resource,
        validators: &Validators,
    ) -> Result<reqwest::RequestBuilder> {
        let signature = turn.key().sign_request(&url, &bot.identity, turn.now())?;
        let conditions = [
            ("if-none-match", &validators.etag),
            ("if-modified-since", &validators.last_modified),
        ];
        let conditions = conditions
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.clone()?)));
        let request = self
            .client()
            .await?
            .get(url)
            .header(header::USER_AGENT, &bot.user_agent);
        let request = request.header(header::ACCEPT, resource.accept());
        let request = request.header(header::ACCEPT_ENCODING, encoding::ACCEPTED);
        Ok(conditions
            .chain(signature)
            .fold(request, |request, (name, value)| {
                request.header(name, value)
            }))
    }

    async fn client(&self) -> Result<&reqwest::Client> {
        let build = async || {
            reqwest::Client::builder()
                .dns_resolver(self.resolver.clone())
                .local_address(self.network.bind)
                .no_proxy()
                .referer(false)
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never())
                // An idle connection would hold one of the site's sockets through every pause, and the client sends
                // a request again by itself when a kept connection turns out to be dead.
                .pool_max_idle_per_host(0)
                .http1_title_case_headers()
                .http1_allow_obsolete_multiline_headers_in_responses(true)
                .http1_ignore_invalid_headers_in_responses(true)
                .build()
                .map_err(|error| {
                    Error::Internal(format!("cannot set up TLS: {}", root_cause(error)))
                })
        };
        self.client.get_or_try_init(build).await
    }
}

async fn run(
    request: reqwest::RequestBuilder,
    turn: Turn,
    resource: Resource,
) -> Result<Response, Stop> {
    let (at, profile) = (turn.now(), turn.visit().profile);
    let too_slow = Cause::TooSlow {
        seconds: profile.timeout.as_secs(),
    };
    let Some(deadline) = turn.deadline() else {
        turn.forgo().await?;
        return Err(Cause::Queued {
            until: at + profile.timeout,
        }
        .into());
    };
    let sent = timeout_at(deadline, request.send())
        .await
        .map_err(|_| too_slow.clone());
    let mut response = match sent.and_then(|sent| sent.map_err(broken)) {
        Ok(response) => response,
        Err(cause) => {
            drop(turn.end(ending(None, cause.code(), Backoff::None)).await?);
            return Err(cause.into());
        }
    };
    let (status, headers) = (
        response.status().as_u16(),
        std::mem::take(response.headers_mut()),
    );
    let media_type = headers::media_type(&headers).filter(|media_type| !resource.takes(media_type));
    let is_content = response.status().is_success();
    let limit = if is_content {
        profile.max_bytes
    } else {
        MAX_ERROR_BODY
    };
    let may_cut = !is_content || resource == Resource::SiteFile;
    let body = match media_type {
        Some(media_type) => Err(Cause::NotText { media_type }),
        None if !may_cut && response.content_length() > Some(limit as u64) => {
            Err(Cause::TooLarge { limit })
        }
        None => receive(&mut response, limit, deadline)
            .await
            .unwrap_or(Err(too_slow)),
    };
    drop(response);
    if body.as_ref().ok().is_none_or(|body| body.len() > limit) {
        tokio::time::sleep(CUT_OFF_GRACE).await;
    }
    let body = body.and_then(|body| {
        if may_cut || body.len() <= limit {
            Ok(body)
        } else {
            Err(Cause::TooLarge { limit })
        }
    });

    let is_challenge = challenge::by_header(&headers).is_some();
    let result = match (&body, status) {
        _ if is_challenge => "challenge".into(),
        (Err(cause), 200..300) => cause.code(),
        _ => kind_of(status).into(),
    };
    let backoff = match (status, headers::retry_after(&headers)) {
        (300.., Some(wait)) => Backoff::RetryAfter(wait),
        (429 | 503, None) if !is_challenge => Backoff::Unstated,
        _ => Backoff::None,
    };
    let socket = turn.end(ending(Some(status), result, backoff)).await?;
    Ok(Response {
        at,
        status,
        headers,
        body,
        _socket: socket,
    })
}

/// The body, or its start once that is longer than `limit`. `None` at the deadline.
async fn receive(
    response: &mut reqwest::Response,
    limit: usize,
    deadline: Instant,
) -> Option<Result<Vec<u8>, Cause>> {
    let mut body =
        Vec::with_capacity(response.content_length().unwrap_or(0).min(limit as u64) as usize);
    let all = async {
        while body.len() <= limit {
            let Some(chunk) = response.chunk().await.map_err(broken)? else {
                break;
            };
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    };
    timeout_at(deadline, all).await.ok()
}

/// An answer's result in the record of requests.
fn kind_of(status: u16) -> &'static str {
    match status {
        200..300 => "ok",
        304 => "not_modified",
        _ if (300..400).contains(&status) => "redirect",
        401 | 403 | 451 => "refusal",
        402 => "payment",
        429 | 503 => "slow_down",
        404 | 410 => "not_found",
        _ => "error",
    }
}

fn ending(status: Option<u16>, result: String, backoff: Backoff) -> Ending {
    Ending {
        at: std::time::Instant::now(),
        status,
        result,
        backoff,
    }
}

fn broken(error: reqwest::Error) -> Cause {
    Cause::Connection {
        problem: root_cause(error),
    }
}

//! `[service]`: what `serve` and `worker` take on.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::{NonZeroU16, NonZeroU32};

use serde::Deserialize;

use crate::ids::Secret;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Service {
    pub listen: SocketAddr,
    /// For each customer, in each process.
    pub requests_per_minute: NonZeroU32,
    /// Job steps that one process runs at once. Most of them are waiting for a site's turn.
    pub jobs_at_once: NonZeroU16,
    /// The bearer token that opens `/metrics`. Without one they are not served.
    pub metrics_token: Option<Secret>,
    /// The DNS server that `block verify` asks, instead of the system's.
    pub resolver: Option<SocketAddr>,
}

impl Default for Service {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            requests_per_minute: const { NonZeroU32::new(1200).unwrap() },
            jobs_at_once: const { NonZeroU16::new(64).unwrap() },
            metrics_token: None,
            resolver: None,
        }
    }
}

//! `[gateway]`: how long the web tools for agents may take.

use std::num::NonZeroU8;
use std::time::Duration;

use serde::Deserialize;

use crate::profile::GATEWAY;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gateway {
    timeout_seconds: Option<NonZeroU8>,
}

impl Gateway {
    /// The time in which one `web_fetch` or `web_search` is answered.
    pub fn timeout(&self) -> Duration {
        self.timeout_seconds
            .map_or(GATEWAY.longest_wait, |seconds| {
                Duration::from_secs(seconds.get().into())
            })
    }
}

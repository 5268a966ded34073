//! Turns at a site.

use std::time::Duration;

use tokio::time::Instant;

/// How long a caller can wait.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// The longest single wait that a site may ask for before the answer is "deferred".
    pub longest_hold: Duration,
    /// When a waiting caller must have an answer.
    pub deadline: Option<Instant>,
}

//! `[browser]`: whether script-only pages are opened, and within which limits.

use std::num::NonZeroU16;
use std::path::PathBuf;

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Browser {
    pub enabled: bool,
    /// Chromium's file, or its name on PATH. Without it the usual names and places are tried.
    pub path: Option<PathBuf>,
    /// Renders at once in this process.
    pub at_once: NonZeroU16,
    /// Downloads of scripts and data for one page. Those answered from the cache are free.
    pub max_requests: NonZeroU16,
    /// For a whole render, the site's pauses included.
    pub max_seconds: NonZeroU16,
    /// How long scripts may keep working after their last download.
    pub script_seconds: NonZeroU16,
    /// Private memory of each Chromium process.
    pub memory_mb: NonZeroU16,
}

impl Default for Browser {
    fn default() -> Self {
        let positive = |number| NonZeroU16::new(number).unwrap_or(NonZeroU16::MIN);
        Self {
            enabled: true,
            path: None,
            at_once: positive(2),
            max_requests: positive(20),
            max_seconds: positive(60),
            script_seconds: positive(15),
            memory_mb: positive(1536),
        }
    }
}

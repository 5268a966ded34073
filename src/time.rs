//! Moments are stored as Unix milliseconds and shown in UTC.

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, Utc};

pub type Time = DateTime<Utc>;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(86_400);

/// Waits saturate here, so that no sum of a moment and a wait can overflow.
pub const FOREVER: Duration = days(36_500);

pub const fn days(count: u64) -> Duration {
    Duration::from_secs(count * DAY.as_secs())
}

/// Whole milliseconds, rounded up so that a wait is never shortened.
pub fn millis(duration: Duration) -> i64 {
    duration.min(FOREVER).as_nanos().div_ceil(1_000_000) as i64
}

/// A stored span; a negative one is none.
pub fn span(millis: i64) -> Duration {
    Duration::from_millis(millis.max(0) as u64)
}

/// A stored moment.
pub fn moment(millis: i64) -> Time {
    DateTime::from_timestamp_millis(millis).unwrap_or(DateTime::<Utc>::MAX_UTC)
}

/// RFC 3339, to the second.
pub fn show(time: &Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

//! For the service's tests and fuzz targets.

use std::ops::Range;

use crate::admin::typed_time;
use crate::error::Result;
use crate::time::Time;

/// The time that `log --since` or `--until` takes these words to cover, with UTC as the default zone.
pub fn time_span(typed: &str, now: Time) -> Result<Range<Time>> {
    typed_time::parse(typed, "UTC".parse()?, now)
}

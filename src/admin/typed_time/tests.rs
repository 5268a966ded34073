use std::ops::Range;

use proptest::prelude::*;

use crate::error::Result;
use crate::time::Time;

fn span(typed: &str) -> Result<Range<Time>> {
    let now = "2026-07-10T12:00:00Z".parse().unwrap();
    super::parse(typed, "UTC".parse()?, now)
}

#[test]
fn times_are_read_as_people_type_them() {
    for (typed, start, seconds) in [
        ("2026-03-04T14:30:07Z", "03-04T14:30:07", 1),
        ("2026-03-04T14:30:07.250+02:00", "03-04T12:30:07", 1),
        ("2026-03-04 14:30", "03-04T14:30:00", 60),
        (" 2026-03-04  14:30 utc+2 ", "03-04T12:30:00", 60),
        ("2026-03-04 14:30 GMT-0330", "03-04T18:00:00", 60),
        ("2026-03-04 14:30 +5:30", "03-04T09:00:00", 60),
        ("2026-03-04 14:30 +10", "03-04T04:30:00", 60),
        ("2026-07-04 14:30 europe/chisinau", "07-04T11:30:00", 60),
        ("2026-03-04 14:30 America/Sao_Paulo", "03-04T17:30:00", 60),
        ("[04/Mar/2026:14:30:07 +0200]", "03-04T12:30:07", 1),
        ("2026/03/04 14:30:07", "03-04T14:30:07", 1),
        ("04.03.2026 14:30 CET", "03-04T13:30:00", 60),
        ("Wed, 4 Mar 2026 14:30:07 +0200 (EET)", "03-04T12:30:07", 1),
        ("March 4, 2026 at 2:30 PM New York", "03-04T19:30:00", 60),
        ("4 March 2026 12:05am PST", "03-04T08:05:00", 60),
        ("2026-03-04", "03-04T00:00:00", 86_400),
        ("4 March 2026 Asia/Tokyo", "03-03T15:00:00", 86_400),
        ("2026-03-29 Europe/Lisbon", "03-29T00:00:00", 23 * 3600),
        ("2026-10-25 01:30 Europe/Lisbon", "10-25T00:30:00", 3660),
        ("yesterday", "07-09T00:00:00", 86_400),
        ("Yesterday 23:10 EDT", "07-10T03:10:00", 60),
        ("11:15:30", "07-10T11:15:30", 1),
        ("2 hours ago", "07-10T10:00:00", 1),
        ("90m", "07-10T10:30:00", 1),
        ("1772625600", "03-04T12:00:00", 1),
    ] {
        let span = span(typed).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(span.start.format("%m-%dT%T").to_string(), start, "{typed}");
        assert_eq!((span.end - span.start).num_seconds(), seconds, "{typed}");
    }
}

#[test]
fn an_unclear_time_is_refused_with_the_reason() {
    for (typed, reason) in [
        ("03/04/2026", "one way only"),
        ("04.03.26", "one way only"),
        ("2026-02-30", "one way only"),
        ("2026-03-04 25:00", "one way only"),
        ("2026-03-04 14:30 IST", "several time zones"),
        ("2026-03-04 14:30 Mars/Olympus", "not a time zone"),
    ] {
        let message = span(typed).unwrap_err().to_string();
        assert!(message.contains(reason), "{typed}: {message}");
    }
}

proptest! {
    #![proptest_config(crate::properties::seeded(2000))]

    #[test]
    fn no_span_runs_backwards(typed in "(2026|9999-12-31|03|99|pm|mar|utc|[-: +t/é٣w.]){0,9}") {
        if let Ok(span) = span(&typed) {
            prop_assert!(span.start <= span.end);
        }
    }
}

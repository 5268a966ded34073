//! Times and zones as people type them, or paste them from a server's log or a mail.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::str::FromStr;
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};
use chrono_tz::{TZ_VARIANTS, Tz};
use regex::Regex;

use crate::error::{Error, Result};
use crate::time::{Time, moment};

/// Abbreviations with one common meaning, and their hours east of UTC.
#[rustfmt::skip]
const ABBREVIATIONS: [(&str, i32); 24] = [
    ("z", 0), ("utc", 0), ("gmt", 0), ("wet", 0), ("west", 1), ("bst", 1), ("cet", 1), ("cest", 2),
    ("eet", 2), ("eest", 3), ("msk", 3), ("sgt", 8), ("jst", 9), ("kst", 9), ("aest", 10),
    ("aedt", 11), ("brt", -3), ("edt", -4), ("est", -5), ("cdt", -5), ("mdt", -6), ("mst", -7),
    ("pdt", -7), ("pst", -8),
];
const AMBIGUOUS: [&str; 3] = ["cst", "ist", "ast"];
/// `03/04/2026` is left out: half the world reads it the other way.
const DATE_FORMATS: [&str; 7] = [
    "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%B/%Y", "%d %B %Y", "%B %d %Y", "%d-%B-%Y",
];

const UNIX_SECONDS_DIGITS: usize = 10;
const UNIX_MILLIS_DIGITS: usize = 13;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static OFFSET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:utc|gmt)? ?([+-])([0-9]{1,2}?)(?::?([0-5][0-9]))?$"));
static AGO: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,6}) ?([a-z]+)(?: ago)?$"));
static WEEKDAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* "));
/// A date, a time of day and a zone. Either end may be empty.
static WITH_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?:(.*?[0-9]{4}|.+?)(?: at | |t|:))??";
    let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)? ?([ap]m\b)?";
    let zone = r"([^:0-9].*)?";
    pattern(&format!("^{date}{clock} ?{zone}$"))
});

#[derive(Clone, Copy, Debug)]
pub enum Zone {
    Fixed(FixedOffset),
    Named(Tz),
}

impl FromStr for Zone {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = tidy(typed);
        let abbreviated = ABBREVIATIONS
            .iter()
            .find(|(name, _)| *name == text)
            .map(|(_, hours)| hours * 3600);
        let written_out = || {
            let parts = OFFSET.captures(&text)?;
            let number = |index| {
                parts
                    .get(index)
                    .map_or(0, |digits| digits.as_str().parse().unwrap_or(0))
            };
            let seconds = number(2) * 3600 + number(3) * 60;
            Some(if &parts[1] == "-" { -seconds } else { seconds })
        };
        let name = text.replace(' ', "_");
        let is_named = |zone: &&Tz| {
            let city = zone.name().rsplit('/').next().unwrap_or_default();
            zone.name().eq_ignore_ascii_case(&name) || city.eq_ignore_ascii_case(&name)
        };
        let fixed = abbreviated
            .or_else(written_out)
            .and_then(FixedOffset::east_opt)
            .map(Self::Fixed);
        fixed
            .or_else(|| TZ_VARIANTS.iter().find(is_named).copied().map(Self::Named))
            .ok_or_else(|| {
                let fault = if AMBIGUOUS.contains(&text.as_str()) {
                    "stands for several time zones"
                } else {
                    "is not a time zone"
                };
                Error::Input(format!(
                    "{typed:?} {fault}; write one like +02:00, UTC-3 or Europe/Lisbon"
                ))
            })
    }
}

impl Zone {
    pub fn local(self, time: Time) -> DateTime<FixedOffset> {
        match self {
            Self::Fixed(offset) => time.with_timezone(&offset),
            Self::Named(zone) => time.with_timezone(&zone).fixed_offset(),
        }
    }

    /// The first and last moment at which clocks show this. They differ in the hour that autumn
    /// repeats. A time that spring skips is taken an hour later.
    fn moments(self, shown: NaiveDateTime) -> Option<(Time, Time)> {
        let at = |shown| match self {
            Self::Fixed(offset) => offset.from_local_datetime(&shown).map(|time| time.to_utc()),
            Self::Named(zone) => zone.from_local_datetime(&shown).map(|time| time.to_utc()),
        };
        [shown, shown + TimeDelta::hours(1)]
            .into_iter()
            .find_map(|shown| at(shown).earliest().zip(at(shown).latest()))
    }
}

/// All the time that the words cover: a date is a whole day, and `14:30` a whole minute. `zone`
/// applies unless the words name their own.
pub fn parse(typed: &str, zone: Zone, now: Time) -> Result<Range<Time>> {
    let text = tidy(typed);
    if let Some(instant) = instant(&text, now) {
        return Ok(instant..instant + TimeDelta::seconds(1));
    }
    let text = WEEKDAY.replace(&text, "");
    let span = match WITH_CLOCK.captures(&text) {
        Some(parts) => {
            let part = |index| parts.get(index).map(|part| part.as_str());
            // A mail's date ends like `+0200 (EET)`.
            let zone = part(6)
                .and_then(|words| words.split(" (").next())
                .map_or(Ok(zone), str::parse)?;
            let length = TimeDelta::seconds(if part(4).is_some() { 1 } else { 60 });
            let day = date(part(1).unwrap_or("today"), zone, now);
            let shown = day
                .zip(clock(&parts[2], &parts[3], part(4), part(5)))
                .map(|(day, time)| day.and_time(time));
            shown
                .and_then(|shown| zone.moments(shown))
                .map(|(first, last)| first..last + length)
        }
        None => whole_day(&text, zone, now)?,
    };
    span.ok_or_else(|| {
        Error::Input(format!(
            "{typed:?} is not a time that can be read one way only; write it like 2026-03-04, \
             \"2026-03-04 14:30 Europe/Lisbon\", \"04/Mar/2026:14:30:00 +0200\" or \"2 hours ago\""
        ))
    })
}

fn tidy(typed: &str) -> String {
    let text = typed
        .trim()
        .trim_matches(['[', ']'])
        .to_lowercase()
        .replace(',', " ")
        .replace('−', "-");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `now`, a span before it, or Unix time in seconds or milliseconds.
fn instant(text: &str, now: Time) -> Option<Time> {
    match (text.len(), text.parse::<i64>()) {
        _ if text == "now" => return Some(now),
        (UNIX_SECONDS_DIGITS, Ok(seconds)) => return Some(moment(seconds * 1000)),
        (UNIX_MILLIS_DIGITS, Ok(millis)) => return Some(moment(millis)),
        _ => {}
    }
    let parts = AGO.captures(text)?;
    let unit = match parts[2].strip_suffix('s').unwrap_or(&parts[2]) {
        "" | "sec" | "second" => 1,
        "m" | "min" | "minute" => 60,
        "h" | "hr" | "hour" => 3600,
        "d" | "day" => 86_400,
        "w" | "week" => 604_800,
        _ => return None,
    };
    now.checked_sub_signed(TimeDelta::seconds(parts[1].parse::<i64>().ok()? * unit))
}

fn whole_day(text: &str, zone: Zone, now: Time) -> Result<Option<Range<Time>>> {
    let splits = text
        .match_indices(' ')
        .map(|(at, _)| (&text[..at], Some(&text[at + 1..])));
    let Some((day, own_zone)) = splits
        .chain([(text, None)])
        .find(|(day, _)| date(day, zone, now).is_some())
    else {
        return Ok(None);
    };
    let zone = own_zone.map_or(Ok(zone), str::parse)?;
    let start_of = |day: NaiveDate| zone.moments(day.into()).map(|(first, _)| first);
    Ok(date(day, zone, now).and_then(|day| Some(start_of(day)?..start_of(day.succ_opt()?)?)))
}

fn date(text: &str, zone: Zone, now: Time) -> Option<NaiveDate> {
    let today = zone.local(now).date_naive();
    match text {
        "today" => Some(today),
        "yesterday" => today.pred_opt(),
        // A year of two digits would be read as one in antiquity, and quietly match every request.
        _ => DATE_FORMATS
            .iter()
            .filter_map(|format| NaiveDate::parse_from_str(text, format).ok())
            .find(|day| (1970..=9999).contains(&chrono::Datelike::year(day))),
    }
}

fn clock(hour: &str, minute: &str, second: Option<&str>, half: Option<&str>) -> Option<NaiveTime> {
    let hour = match (hour.parse::<u32>().ok()?, half) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "pm" { 12 } else { 0 },
        _ => return None,
    };
    NaiveTime::from_hms_opt(
        hour,
        minute.parse().ok()?,
        second.unwrap_or("0").parse().ok()?,
    )
}

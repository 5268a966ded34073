//! Whether the page looks out of date: by the year that it names, and by the dates that it gives.
//!
//! There is no clock. The present is the time of the search, or what the ranking pages show of it.

use chrono::{Datelike, NaiveDate};

use super::finding::{Finding, NOT_IN_DRAFT, UNKNOWN};
use super::sides::Sides;
use crate::consent::latest_year;
use crate::report::model::{PageDetails, PageRow};

/// A year further back than this, in a title or an H1, is history and no edition.
const OLDEST_EDITION: i32 = 12;
/// The same in a description, which often says "since 2015".
const OLDEST_EDITION_IN_DESCRIPTION: i32 = 3;
/// A year this far back that several ranking titles name is what the pages are about.
const SUBJECT_AGE: i32 = 3;
const SUBJECT_PAGES: usize = 2;
/// A page is old when it is this many days behind the median ranking page.
const DAYS_BEHIND: i64 = 365;

pub fn year(sides: &Sides) -> Finding {
    let mut their_years: Vec<i32> = sides.theirs().filter_map(title_year).collect();
    their_years.sort_unstable();
    let with_year = sides.share(|page, details| title_year((page, details)).is_some());
    let usual = their_years.get(their_years.len() / 2).copied();
    let theirs = match usual {
        Some(year) => format!("{with_year} titles name one, typically {year}"),
        None if sides.theirs().all(|(page, _)| page.title.is_none()) => UNKNOWN.into(),
        None => "no title names one".into(),
    };

    let ours = &sides.ours;
    let labels = [
        ("title", &ours.title, OLDEST_EDITION),
        ("H1", &ours.h1, OLDEST_EDITION),
        (
            "description",
            &ours.description,
            OLDEST_EDITION_IN_DESCRIPTION,
        ),
    ];
    if labels.iter().all(|(_, label, _)| label.is_none()) {
        return Finding::new(NOT_IN_DRAFT, theirs);
    }
    let named: Vec<(&str, i32, i32)> = labels
        .into_iter()
        .filter_map(|(place, label, oldest)| Some((place, label.as_ref()?.year?, oldest)))
        .collect();
    let described = |place: &str, year: i32| format!("{year} in the {place}");
    let first = named
        .first()
        .map(|&(place, year, _)| described(place, year));
    let Some(present) = present_year(sides, usual) else {
        return Finding::new(first.unwrap_or_else(|| "none".into()), theirs);
    };

    let is_subject = |year: i32| {
        let pages = their_years.iter().filter(|named| **named == year).count();
        sides.report.keyword.contains(&year.to_string())
            || (present - year >= SUBJECT_AGE && pages >= SUBJECT_PAGES && usual == Some(year))
    };
    let stale = named
        .iter()
        .find(|&&(_, year, oldest)| (1..=oldest).contains(&(present - year)) && !is_subject(year));
    match (stale, first) {
        (Some(&(place, year, _)), _) => Finding::new(described(place, year), theirs).weak(format!(
            "The {place} still says {year}: bring the page up to {present}, or drop the year."
        )),
        (None, Some(first)) => Finding::new(first, theirs).good(),
        (None, None) if with_year.is_usual() && !usual.is_some_and(is_subject) => {
            Finding::new("none", theirs).weak(format!(
                "Ranking titles name a year; add {present} to yours if you will keep it current."
            ))
        }
        (None, None) => Finding::new("none", theirs).good(),
    }
}

pub fn dates(sides: &Sides) -> Finding {
    let their_dates = their_dates(sides);
    let median = their_dates.get(their_dates.len() / 2).copied();
    let dated = sides.share(|_, details| last_date(details).is_some());
    let theirs = match median {
        Some(median) => format!("{dated} are dated, typically {median}"),
        None if dated.total == 0 => UNKNOWN.into(),
        None => "none is dated".into(),
    };
    let Some(date) = sides.ours.published.max(sides.ours.modified) else {
        return if !sides.is_whole_page() {
            Finding::new(NOT_IN_DRAFT, theirs)
        } else if dated.is_usual() {
            Finding::new("none", theirs)
                .missing("Show when the page was published and last updated, in its markup too.")
        } else {
            Finding::new("none", theirs).good()
        };
    };
    let is_update = sides.ours.published != Some(date);
    let event = if is_update { "updated" } else { "published" };
    let finding = Finding::new(format!("{event} {date}"), theirs);
    match median {
        Some(median) if (median - date).num_days() > DAYS_BEHIND => finding.weak(
            "Revise the page and update its date: most dated ranking pages are over a year newer.",
        ),
        _ => finding.good(),
    }
}

/// The year of the search, or the next if ranking titles have moved on to it. Without the search's
/// time, the latest that the ranking pages show.
fn present_year(sides: &Sides, in_titles: Option<i32>) -> Option<i32> {
    match sides.report.search.time.map(|time| time.year()) {
        Some(searched) if in_titles == Some(searched + 1) => in_titles,
        Some(searched) => Some(searched),
        None => in_titles.max(their_dates(sides).last().map(Datelike::year)),
    }
}

/// An older report has no such number, but has the title until it expires.
fn title_year((page, details): (&PageRow, &PageDetails)) -> Option<i32> {
    let in_title = || latest_year(page.title.as_deref()?);
    details.title_year.or_else(in_title)
}

/// Oldest first.
fn their_dates(sides: &Sides) -> Vec<NaiveDate> {
    let dates = sides.theirs().filter_map(|(_, details)| last_date(details));
    let mut dates: Vec<_> = dates.collect();
    dates.sort_unstable();
    dates
}

fn last_date(details: &PageDetails) -> Option<NaiveDate> {
    let parsed = |date: &Option<String>| date.as_ref()?.parse().ok();
    parsed(&details.published).max(parsed(&details.modified))
}

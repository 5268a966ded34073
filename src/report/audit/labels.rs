//! The title, the description and the H1: whether they are there, name the keyword, and fit.

use std::ops::RangeInclusive;

use super::finding::{Finding, NOT_IN_DRAFT, UNKNOWN};
use super::sides::{Share, Sides};
use crate::consent::Label;
use crate::report::model::{PageRow, Snippets};
use crate::report::pages::{KEYWORD_PATTERNS, has_keyword};
use crate::report::wording::{between, plural};

/// The lengths, in characters, that fill a search result and are seldom cut off in it. Chinese and
/// Japanese characters are twice as wide.
const TITLE_LENGTHS: RangeInclusive<u32> = 30..=60;
const DESCRIPTION_LENGTHS: RangeInclusive<u32> = 70..=160;

pub fn title(sides: &Sides) -> Finding {
    // Without a `<title>`, extraction gives the first heading in its place.
    let has_own = sides
        .ours
        .census
        .as_ref()
        .is_none_or(|census| census.has_title);
    let ours = sides.ours.title.as_ref().filter(|_| has_own);
    snippet(sides, "title", ours, &sides.report.titles, TITLE_LENGTHS)
}

pub fn description(sides: &Sides) -> Finding {
    let ours = sides.ours.description.as_ref();
    let theirs = &sides.report.descriptions;
    snippet(sides, "description", ours, theirs, DESCRIPTION_LENGTHS)
}

pub fn h1(sides: &Sides) -> Finding {
    let with_keyword = keyword_share(sides, &sides.report.h1s);
    let theirs = their_h1s(sides, with_keyword);
    let Some(h1) = &sides.ours.h1 else {
        // A site makes the H1 from the title in a draft's front matter.
        return if !sides.is_whole_page() && sides.ours.title.is_some() {
            Finding::new(NOT_IN_DRAFT, theirs)
        } else {
            Finding::new("none", theirs)
                .missing("Open the page with one H1 that names the keyword.")
        };
    };
    let count = sides.ours.h1s;
    let is_named = has_keyword(&h1.stems, &sides.keyword);
    let finding = Finding::new(format!("{count}, {}", keyword_note(is_named)), theirs);
    if !is_named && wants_keyword(with_keyword) {
        finding.weak("Put the keyword's words in the H1.")
    } else if count > 1 {
        finding.weak(format!(
            "Keep one of the {count} H1s, and make the others H2s."
        ))
    } else {
        finding.good()
    }
}

/// A title or a description, which are what a search result shows.
fn snippet(
    sides: &Sides,
    name: &str,
    ours: Option<&Label>,
    snippets: &Snippets,
    lengths: RangeInclusive<u32>,
) -> Finding {
    let width = if sides.report.counted_in().counts_characters() {
        2
    } else {
        1
    };
    let fitting = lengths.start() / width..=lengths.end() / width;
    let with_keyword = keyword_share(sides, snippets);
    let typical = snippets.characters.map(|spread| spread.low..=spread.high);
    let theirs = match (&typical, with_keyword) {
        (None, _) => UNKNOWN.into(),
        (Some(typical), None) => characters(typical),
        (Some(typical), Some(share)) => {
            format!("{}; keyword in {share}", characters(typical))
        }
    };
    let Some(ours) = ours else {
        return if sides.is_whole_page() {
            let advice = format!(
                "Write a {name} of {} that names the keyword.",
                characters(&fitting)
            );
            Finding::new("none", theirs).missing(advice)
        } else {
            Finding::new(NOT_IN_DRAFT, theirs)
        };
    };

    let is_named = has_keyword(&ours.stems, &sides.keyword);
    let length = plural(ours.characters as usize, "character");
    let finding = Finding::new(format!("{length}, {}", keyword_note(is_named)), theirs);
    // A length that is usual among the ranking pages is no fault, even if it does not fit.
    let typical = typical.unwrap_or_else(|| fitting.clone());
    let mut steps = Vec::new();
    if !is_named && wants_keyword(with_keyword) {
        steps.push("name the keyword".to_owned());
    }
    if ours.characters > *fitting.end().max(typical.end()) {
        steps.push(format!(
            "fit in {} characters, so that results show it whole",
            fitting.end()
        ));
    } else if ours.characters < *fitting.start().min(typical.start()) {
        steps.push(format!("say more, in {}", characters(&fitting)));
    }
    if steps.is_empty() {
        finding.good()
    } else {
        finding.weak(format!("Rewrite the {name} to {}.", steps.join(" and ")))
    }
}

/// Of the pages whose words could be looked at. `None` if there are none, or the report is older
/// than this figure.
fn keyword_share(sides: &Sides, snippets: &Snippets) -> Option<Share> {
    let has_it = |page: &PageRow| {
        let mut patterns = snippets.patterns.iter();
        patterns.any(|found| {
            KEYWORD_PATTERNS.contains(&found.pattern.as_str()) && found.ranks.contains(&page.rank)
        })
    };
    let open = sides.theirs().filter(|(page, _)| !page.withheld);
    let share = Share::of(open.map(|(page, _)| has_it(page)));
    (share.total > 0 && snippets.characters.is_some()).then_some(share)
}

/// The keyword is asked for unless all the ranking pages do without it.
fn wants_keyword(theirs: Option<Share>) -> bool {
    theirs.is_none_or(|share| share.count > 0)
}

fn their_h1s(sides: &Sides, with_keyword: Option<Share>) -> String {
    // An older report has no count, but lists each page's headings until they expire.
    let counts = sides.theirs().filter_map(|(page, details)| {
        let listed = page.headings.iter().filter(|heading| heading.level == 1);
        let listed = (!page.headings.is_empty()).then(|| listed.count() as u32);
        details.h1.or(listed)
    });
    let with_one = Share::of(counts.map(|count| count == 1));
    match with_keyword {
        _ if with_one.total == 0 => UNKNOWN.into(),
        Some(share) => format!("{with_one} have one; keyword in {share}"),
        None => format!("{with_one} have one"),
    }
}

fn keyword_note(is_named: bool) -> &'static str {
    if is_named {
        "with the keyword"
    } else {
        "no keyword"
    }
}

fn characters(range: &RangeInclusive<u32>) -> String {
    format!("{} characters", between(*range.start(), *range.end()))
}

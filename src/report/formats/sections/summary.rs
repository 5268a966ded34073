//! The answer that opens a report: what to write, and where the user's page stands.

use std::cmp::Reverse;

use super::cells::{score_line, sourced};
use crate::report::formats::view::{Block, short_address};
use crate::report::model::{Intent, PageType, Report};
use crate::report::wording::{between, capitalised, listed, plural, unit};
use crate::text::shorten;

const MAIN_SECTIONS: usize = 6;
const MAIN_NAMES: usize = 8;
/// The points that the opening quotes.
pub const MAIN_POINTS: usize = 3;
/// The user's own results that are named.
const OWN_RESULTS: usize = 3;
/// In characters.
const LONGEST_LABEL: usize = 60;

const EXPIRED: &str = "Quotations, titles, headings and any model's brief were deleted when the \
    pages' text expired. Terms and numbers remain; analyse the keyword again for fresh quotations.";

pub fn summary(report: &Report) -> Vec<Block> {
    let mut blocks = verdict(report);
    blocks.extend(what_to_cover(report));
    blocks.extend(cautions(report));
    blocks
}

/// One sentence of advice, and the figures behind it.
pub fn verdict(report: &Report) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(score) = report.score {
        blocks.push(Block::Gauge(score, report.target_score));
    }
    blocks.extend(advice(report).map(Block::Lead));
    let mut facts = Vec::new();
    facts.extend(own_rank(report).map(|rank| ("Your rank", rank)));
    match (report.score, report.target_score) {
        (Some(_), _) => facts.extend(score_line(report).map(|line| ("Your score", line))),
        (None, Some(target)) => facts.push(("Score to reach", format!("{target} of 100"))),
        (None, None) => {}
    }
    let summary = &report.summary;
    facts.extend([
        ("Format", summary.format.clone()),
        ("Length", summary.length.clone()),
        ("Intent", summary.intent.clone()),
    ]);
    blocks.push(Block::Facts(facts));
    blocks
}

pub fn cautions(report: &Report) -> Vec<Block> {
    let expired = report.quotations_expired.then(|| EXPIRED.to_owned());
    let warnings = report.warnings.iter().cloned().chain(expired);
    warnings.map(Block::Warning).collect()
}

fn advice(report: &Report) -> Option<String> {
    let format = match report.intent.formats.first()?.page_type {
        PageType::Guide => "a guide",
        PageType::HowTo => "a step-by-step guide",
        PageType::List => "a list",
        PageType::Comparison => "a comparison",
        PageType::Product => "a product page",
        PageType::Category => "a category page",
        PageType::LocalService => "a local service page",
        PageType::Forum => "a first-hand answer",
        PageType::Video => "a page with a video",
        PageType::News => "a news article",
        PageType::Home => "a home page",
        PageType::Service => "a service page",
        PageType::Documentation => "a page of documentation",
        PageType::Listing => "a directory",
    };
    let readers = match report.intent.shares.first()?.intent {
        Intent::Informational => "want to learn",
        Intent::Commercial => "are weighing their options",
        Intent::Transactional => "are ready to buy",
        Intent::Navigational => "are looking for one site",
        Intent::Local => "want someone nearby",
    };
    let length = report.structure.as_ref().map(|structure| {
        let range = between(structure.words.low, structure.words.high);
        format!(" of {range} {}", unit(report.counted_in()))
    });
    let length = length.unwrap_or_default();
    Some(format!(
        "Write {format}{length}, for readers who {readers}."
    ))
}

/// Each rank comes with its address, since it may be that of another page than the one scored.
fn own_rank(report: &Report) -> Option<String> {
    let ranks = report.own_ranks.as_ref()?;
    if ranks.is_empty() {
        let results = plural(report.pages.len(), "result");
        return Some(format!("not among the {results} looked at"));
    }
    let pages = ranks.iter().filter_map(|rank| report.page(*rank));
    Some(listed(pages.take(OWN_RESULTS).map(|page| {
        let address = short_address(&page.url);
        format!("#{} ({})", page.rank, shorten(&address, LONGEST_LABEL))
    })))
}

fn what_to_cover(report: &Report) -> Vec<Block> {
    let names = report.names.iter().take(MAIN_NAMES);
    let terms_title = if report.draft.is_some() {
        "Missing terms"
    } else {
        "Main terms"
    };
    let mut lines = vec![
        ("Main sections", main_sections(report)),
        ("Main names", listed(names.map(|name| &name.name))),
        (terms_title, report.summary.gaps.clone()),
    ];
    lines.retain(|(_, line)| !line.is_empty());
    let mut blocks = vec![Block::Lines(lines)];
    let points = report.points.iter().take(MAIN_POINTS);
    let points: Vec<_> = points.map(|point| (0, sourced(report, point))).collect();
    if !points.is_empty() {
        blocks.extend([Block::Subheading("Main points".into()), Block::List(points)]);
    }
    blocks
}

/// The sections of most pages, in the outline's order.
fn main_sections(report: &Report) -> String {
    let mut topics: Vec<_> = report.outline.iter().enumerate().collect();
    topics.sort_by_key(|(_, topic)| Reverse(topic.ranks.len()));
    topics.truncate(MAIN_SECTIONS);
    topics.sort_by_key(|(at, _)| *at);
    let labels = topics.iter().map(|(_, topic)| topic.label());
    let labels: Vec<_> = labels
        .map(|label| shorten(&label, LONGEST_LABEL).into_owned())
        .collect();
    labels.join(" · ")
}

/// The line under the title: how much the report rests on, and where and when it holds.
pub fn subtitle(report: &Report) -> String {
    let search = &report.search;
    let parts = [
        Some(capitalised(&report.summary.basis)),
        search.country.as_deref().map(str::to_uppercase),
        search.time.map(|time| time.format("%-d %B %Y").to_string()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

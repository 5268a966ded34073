//! The opening of a report, and where its ranking came from.

use super::cells::score_line;
use crate::report::formats::view::Block;
use crate::report::model::{Report, Search};

const EXPIRED: &str = "Titles, headings, examples and any brief were deleted when the pages' text \
    expired. Terms and numbers remain; analyse the keyword again for fresh quotations.";

pub fn provenance(search: &Search) -> String {
    let source =
        Some(format!("Ranking from {}", search.source)).filter(|_| !search.source.is_empty());
    let country = search
        .country
        .as_ref()
        .map(|country| country.to_uppercase());
    let parts = [
        source,
        search.engine.clone(),
        country,
        search.language.clone(),
        search.device.clone(),
        moment(search),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn moment(search: &Search) -> Option<String> {
    search
        .time
        .map(|time| time.format("%Y-%m-%d %H:%M UTC").to_string())
}

pub fn summary(report: &Report) -> Vec<Block> {
    let summary = &report.summary;
    let gaps_title = if report.draft.is_some() {
        "Top gaps"
    } else {
        "Must cover"
    };
    let mut facts = vec![
        ("Intent", summary.intent.clone()),
        ("Format", summary.format.clone()),
        ("Length", summary.length.clone()),
        (gaps_title, summary.gaps.clone()),
        ("Basis", summary.basis.clone()),
    ];
    facts.extend(score_line(report).map(|line| ("Score", line)));
    let mut blocks = Vec::new();
    if let Some(score) = report.score {
        blocks.push(Block::Gauge(score, report.target_score));
    }
    blocks.push(Block::Facts(facts));
    blocks.extend(report.warnings.iter().cloned().map(Block::Warning));
    if report.quotations_expired {
        blocks.push(Block::Warning(EXPIRED.into()));
    }
    blocks
}

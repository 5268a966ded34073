//! The sections about the user's own page, and what a model wrote.

use super::findings::quoted;
use super::view::{Block, Cell, Table, number, text};
use crate::report::Report;
use crate::report::wording::{plural, ranks};

pub fn score_line(report: &Report) -> Option<String> {
    let target = report
        .target_score
        .map(|target| format!("the median ranking page scores {target}"));
    match (report.score, target) {
        (Some(score), Some(target)) => Some(format!("{score} of 100; {target}")),
        (Some(score), None) => Some(format!("{score} of 100")),
        (None, target) => target,
    }
}

pub fn draft(report: &Report) -> Vec<Block> {
    let Some(draft) = &report.draft else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    if let Some(line) = draft.score.and(score_line(report)) {
        blocks.push(Block::Text(format!(
            "Coverage: {line}. It does not predict rank."
        )));
        let parts = draft.parts.iter().map(|part| {
            let points = Cell::Meter(format!("{:.1}", part.points), part.points / part.out_of);
            [
                part.part.label().into(),
                points,
                format!("{:.1}", part.out_of).into(),
            ]
        });
        blocks.push(Block::Table(Table::new(
            [text("Part"), number("Points"), number("Out of")],
            parts,
        )));
        let fixes = draft.fixes.iter().map(|fix| {
            [
                format!("+{:.1}", fix.points).into(),
                fix.action.as_str().into(),
            ]
        });
        blocks.push(Table::new([number("Gain"), text("Fix")], fixes).or("Nothing is left to fix."));
    }
    blocks.extend(draft.warnings.iter().cloned().map(Block::Warning));
    blocks
}

pub fn brief(report: &Report) -> Vec<Block> {
    let Some(brief) = &report.brief else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    if !brief.claims.is_empty() {
        blocks.push(Block::Text(format!(
            "Written by the model {} from {}. It changes no number.",
            brief.model,
            ranks(&brief.ranks)
        )));
    }
    let mut kinds: Vec<&str> = Vec::new();
    for claim in &brief.claims {
        kinds.extend(Some(claim.kind.as_str()).filter(|kind| !kinds.contains(kind)));
    }
    for kind in kinds {
        let claims = brief.claims.iter().filter(|claim| claim.kind == kind);
        let claims = claims.map(|claim| {
            (
                0,
                Cell::from(format!("{} (#{})", claim.text, claim.quote.rank))
                    .noted(quoted(&claim.quote)),
            )
        });
        blocks.extend([
            Block::Subheading(kind.into()),
            Block::List(claims.collect()),
        ]);
    }
    match &brief.error {
        Some(error) => blocks.push(Block::Warning(format!(
            "The rest of the report is whole, but the model failed: {error}"
        ))),
        None if brief.claims.is_empty() => blocks.push(Block::Text(format!(
            "The model {} made no claim that could be checked.",
            brief.model
        ))),
        None => {}
    }
    if brief.dropped > 0 {
        blocks.push(Block::Note(format!(
            "Dropped because the quotation was not in the page: {}.",
            plural(brief.dropped as usize, "claim")
        )));
    }
    let withheld: Vec<u32> = report
        .pages
        .iter()
        .filter(|page| page.withheld)
        .map(|page| page.rank)
        .collect();
    blocks.extend((!withheld.is_empty()).then(|| {
        Block::Text(format!(
            "Withheld from the model at their sites' wish: {}.",
            ranks(&withheld)
        ))
    }));
    blocks
}

//! What a model wrote.

use super::cells::quoted;
use crate::report::formats::view::{Block, Cell};
use crate::report::model::Report;
use crate::report::wording::{plural, ranks};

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
        if !kinds.contains(&claim.kind.as_str()) {
            kinds.push(&claim.kind);
        }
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
    let withheld = report.withheld();
    if !withheld.is_empty() {
        blocks.push(Block::Text(format!(
            "Withheld from the model at their sites' wish: {}.",
            ranks(&withheld)
        )));
    }
    blocks
}

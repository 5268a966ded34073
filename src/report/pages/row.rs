//! One result's line in the report.

use super::page_type::Evidence;
use super::selection::Selection;
use crate::outcome::{Cause, Outcome};
use crate::report::corpus::{SourcePage, excerpt};
use crate::report::input::Ranked;
use crate::report::model::PageRow;

/// Describes a result, and offers its page to the comparison set.
pub fn page_row<'a>(
    result: &Ranked,
    source: Option<&'a SourcePage>,
    selection: &mut Selection<'a>,
) -> PageRow {
    let page = &result.page;
    let withheld = page.outcome() == Outcome::Reserved
        || page.content().is_some_and(|sealed| !sealed.may().model);
    let document = source.and_then(SourcePage::document);
    let own_title = document
        .filter(|document| document.stub.is_none())
        .and_then(|document| document.title.as_ref());
    let title = own_title
        .or(result.title.as_ref())
        .filter(|_| !withheld)
        .map(|title| excerpt(title));
    let details = source.map(SourcePage::details);
    let evidence = Evidence::new(page.final_url(), title.as_deref(), details.as_ref(), source);
    let page_type = evidence.page_type();
    let intent = evidence.intent(page_type);
    let left_out = source.and_then(|source| selection.consider(source, intent));
    PageRow {
        rank: result.rank,
        url: page.url().into(),
        final_url: page.final_url().into(),
        outcome: page.outcome(),
        cause: page.cause.as_ref().map(Cause::code),
        reason: page.reason(),
        cache: page.cache,
        title,
        description: document
            .and_then(|document| document.description.as_deref())
            .map(excerpt),
        page_type,
        intent,
        language: source
            .and_then(|source| source.language)
            .map(|language| language.code().into()),
        words: source.map(|source| source.length),
        details,
        signals: page
            .content()
            .iter()
            .flat_map(|sealed| sealed.preferences())
            .map(|stated| stated.as_str().into())
            .collect(),
        withheld,
        compared: source.is_some() && left_out.is_none(),
        left_out,
        very_long: false,
        score: None,
        headings: source.map(SourcePage::heading_tree).unwrap_or_default(),
    }
}

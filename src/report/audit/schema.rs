//! The schema.org types that say what a page is.

use std::cmp::Reverse;

use super::finding::{Finding, NOT_IN_DRAFT, UNKNOWN};
use super::sides::{Share, Sides};
use crate::report::wording::listed;

/// The types worth adding, each with those that do as well. Parts, such as `Offer`, and the types
/// that describe a whole site are not among them.
const KINDS: [&[&str]; 16] = [
    &["Article", "BlogPosting", "NewsArticle", "TechArticle"],
    &["Product", "ProductGroup"],
    &["Book"],
    &["CollectionPage"],
    &["Course"],
    &["DiscussionForumPosting", "QAPage"],
    &["Event"],
    &["FAQPage"],
    &["HowTo"],
    &["ItemList"],
    &["JobPosting"],
    &["LocalBusiness"],
    &["Recipe"],
    &["Service"],
    &["SoftwareApplication"],
    &["VideoObject"],
];
/// How many of the ranking pages' types are shown.
const SHOWN: usize = 3;

pub fn schema(sides: &Sides) -> Finding {
    let share = |kind: &[&str]| {
        sides.share(|_, page| {
            page.schema_types
                .iter()
                .any(|name| kind.contains(&name.as_str()))
        })
    };
    let mut used: Vec<(&[&str], Share)> = KINDS.iter().map(|kind| (*kind, share(kind))).collect();
    used.retain(|(_, share)| share.count > 0);
    used.sort_by_key(|(_, share)| Reverse(share.count));
    let shown = used.iter().take(SHOWN);
    let theirs = match sides.theirs().next() {
        None => UNKNOWN.into(),
        Some(_) => or_none(listed(
            shown.map(|(kind, share)| format!("{} ({share})", kind[0])),
        )),
    };
    if !sides.is_whole_page() {
        return Finding::new(NOT_IN_DRAFT, theirs);
    }

    let is_ours = |name: &&&str| sides.ours.schema_types.contains(name);
    let ours: Vec<_> = KINDS.into_iter().flatten().filter(is_ours).collect();
    let lacking: Vec<&str> = used
        .iter()
        .filter(|(kind, share)| share.is_usual() && !kind.iter().any(|name| is_ours(&name)))
        .map(|(kind, _)| kind[0])
        .collect();
    let finding = Finding::new(or_none(listed(&ours)), theirs);
    let advice = format!(
        "Add {} markup, as the ranking pages do.",
        lacking.join(" and ")
    );
    if lacking.is_empty() {
        finding.good()
    } else if ours.is_empty() {
        finding.missing(advice)
    } else {
        finding.weak(advice)
    }
}

fn or_none(types: String) -> String {
    if types.is_empty() {
        "none".into()
    } else {
        types
    }
}

//! The audit: the user's page beside the ranking pages, in all that the score does not look at.
//!
//! **Ours** is the user's page as a [`Measure`], which has no words, so a page that reserves its
//! text is audited like any other. **Theirs** is the compared pages as the stored report has them,
//! so the audit needs neither the pages nor their quotations.

mod counts;
mod dates;
mod finding;
mod labels;
mod schema;
mod sides;

use super::corpus::text_of;
use super::input::Draft;
use super::model::{Check, CheckSubject, Report};
use crate::consent::Measure;
use crate::language::{Lexicon, Stems};
use finding::Finding;
use sides::Sides;

type Rule = fn(&Sides) -> Finding;

const RULES: [(CheckSubject, Rule); 10] = [
    (CheckSubject::Title, labels::title),
    (CheckSubject::Description, labels::description),
    (CheckSubject::H1, labels::h1),
    (CheckSubject::Year, dates::year),
    (CheckSubject::Dates, dates::dates),
    (CheckSubject::Images, counts::images),
    (CheckSubject::Lists, counts::lists),
    (CheckSubject::Tables, counts::tables),
    (CheckSubject::Links, counts::links),
    (CheckSubject::Schema, schema::schema),
];

/// One check for each subject, or none if the user's page could not be read.
pub fn audit(report: &Report, draft: &Draft) -> Vec<Check> {
    let mut lexicon = Lexicon::new(report.counted_in());
    let ours = match draft {
        Draft::Written(document) => Measure::of(document, &mut lexicon),
        Draft::Published(page) => match text_of(page) {
            Some(sealed) => sealed.measure(&mut lexicon),
            None => return Vec::new(),
        },
    };
    let sides = Sides {
        ours,
        report,
        keyword: Stems::plain(&report.keyword, &mut lexicon),
    };
    RULES
        .iter()
        .map(|(subject, rule)| rule(&sides).about(*subject))
        .collect()
}

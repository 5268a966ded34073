//! The ranges of length, headings, images, lists and tables.

use crate::report::corpus::SourcePage;
use crate::report::model::{Spread, Structure};

pub fn structure(set: &[&SourcePage]) -> Option<Structure> {
    let spread = |value: fn(&SourcePage) -> u32| Spread::of(set.iter().map(|source| value(source)));
    Some(Structure {
        words: spread(|source| source.length)?,
        headings: spread(|source| source.heading_count(2) + source.heading_count(3))?,
        images: spread(|source| source.measure.images)?,
        lists: spread(|source| source.measure.lists)?,
        tables: spread(|source| source.measure.tables)?,
    })
}

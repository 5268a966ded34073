//! Which names a text says something about.

use super::reading::Reading;
use crate::report::model::Coverage;
use crate::report::names::Mention;

/// A sentence with more names than this only lists them.
const MOST_NAMES: usize = 4;

/// For each of `count` names: covered in a statement or in a heading over one, and mentioned in a
/// statement that lists many.
pub fn names_covered(count: usize, mentions: &[Mention], reading: &Reading) -> Vec<Coverage> {
    let mut found = vec![Coverage::Missing; count];
    for together in mentions.chunk_by(|a, b| a.sentence == b.sentence) {
        if !reading.earns(together[0].words.start) {
            continue;
        }
        let coverage = if together.len() > MOST_NAMES {
            Coverage::Mentioned
        } else {
            Coverage::Covered
        };
        for mention in together {
            found[mention.name] = found[mention.name].or_better(coverage);
        }
    }
    found
}

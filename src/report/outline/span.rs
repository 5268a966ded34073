//! Headings that are a stretch of time or distance, as in a schedule: "6–9 months before".
//! Their words are all alike and vectors know no numbers, so the numbers decide.

use crate::language::Role;
use crate::report::headlines::{Headline, lead};

/// Digits in the longest plain number of a span. A longer one is a year.
const LONGEST_NUMBER: usize = 3;
/// The chance that two headings of the very same span are one section.
const SAME_SPAN: f32 = 0.9;

#[derive(Clone, Copy)]
pub struct Span {
    low: f32,
    high: f32,
    /// The stem of the word after the numbers.
    unit: u64,
}

impl Span {
    /// `None` unless the line's lead is numbers and their unit, with at most the subject besides.
    pub fn of(line: &Headline) -> Option<Self> {
        let end = lead(line.text).len();
        let mut numbers = Vec::new();
        let mut unit = None;
        for word in line.words.iter().filter(|word| word.bytes.end <= end) {
            let written = &line.text[word.bytes.clone()];
            if word.entry.role == Role::Number {
                let is_year = written.len() > LONGEST_NUMBER && !written.contains([',', '.']);
                numbers.push(
                    written
                        .replace([',', '.'], "")
                        .parse::<f32>()
                        .ok()
                        .filter(|_| !is_year)?,
                );
            } else if word.entry.role == Role::Content && !numbers.is_empty() {
                unit = unit.or(Some(word.entry));
            }
        }
        // A stock word follows a count, as in "10 tips".
        let unit = unit.filter(|unit| !unit.stock)?.stem;
        let is_bare = line
            .telling()
            .all(|key| !key.is_in_lead || key.is_stock || key.stem == unit);
        is_bare.then_some(Self {
            low: numbers.iter().copied().reduce(f32::min)?,
            high: numbers.iter().copied().reduce(f32::max)?,
            unit,
        })
    }

    /// The chance that two headings are one section, given what their words `suggest`.
    pub fn chance(self, other: Self, suggest: f32) -> f32 {
        let shared = self.high.min(other.high) - self.low.max(other.low);
        if self.unit != other.unit || shared < 0.0 {
            return 0.0;
        }
        let whole = self.high.max(other.high) - self.low.min(other.low);
        let overlap = (shared + 1.0) / (whole + 1.0);
        (suggest * (1.0 + overlap) / 2.0).max(SAME_SPAN * overlap)
    }
}

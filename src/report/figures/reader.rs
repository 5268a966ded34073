//! Finding amounts in a text: a number or a range, with a unit before or after it.

use std::ops::{Range, RangeInclusive};

use super::amount::Amount;
use super::number::{Number, NumberReader, roman};
use super::token::{Phrases, Token, tokens};
use super::unit::{Kind, Unit};
use crate::language::{Language, WordList};

const UNITS: WordList = WordList::named("figure.unit");
const UNITS_BEFORE: WordList = WordList::named("figure.unit-before");
const PERIODS: WordList = WordList::named("figure.period");
const RANGES: WordList = WordList::named("figure.range");
const BETWEEN: WordList = WordList::named("figure.between");
const AND: WordList = WordList::named("figure.and");
const JOINERS: WordList = WordList::named("figure.joiner");

/// Plain numbers that are taken for years.
const YEARS: RangeInclusive<f64> = 1001.0..=2099.0;
const DAYS: RangeInclusive<f64> = 1.0..=31.0;
const CENTURIES: RangeInclusive<f64> = 1.0..=22.0;
/// A smaller number without a unit is no figure, and may be a name, as "4K" is.
const SMALLEST_COUNT: f64 = 10_000.0;
/// Tokens that may stand between a price and its period, as in "$8 per active user per month".
const PERIOD_REACH: usize = 5;
/// Joiners between a number and its unit, as in "15th-century".
const MOST_JOINERS: usize = 2;

/// Reads the figures of one language.
pub struct FigureReader {
    numbers: NumberReader,
    units: Phrases<Unit>,
    units_before: Phrases<Unit>,
    periods: Phrases<Unit>,
    ranges: Phrases<()>,
    between: Phrases<()>,
    and: Phrases<()>,
    joiners: Phrases<()>,
}

/// One number with the unit that is written beside it: an amount, or one end of a range.
#[derive(Clone, Copy)]
struct Bound {
    number: Number,
    unit: Option<Unit>,
    end: usize,
}

impl FigureReader {
    pub fn new(language: Language) -> Self {
        Self {
            numbers: NumberReader::new(language),
            units: Phrases::listed(UNITS, language, Unit::named),
            units_before: Phrases::listed(UNITS_BEFORE, language, Unit::named),
            periods: Phrases::listed(PERIODS, language, Unit::named),
            ranges: Phrases::listed(RANGES, language, |_| Some(())),
            between: Phrases::listed(BETWEEN, language, |_| Some(())),
            and: Phrases::listed(AND, language, |_| Some(())),
            joiners: Phrases::listed(JOINERS, language, |_| Some(())),
        }
    }

    /// Each amount of `text` in order, with its bytes.
    pub fn read(&self, text: &str) -> Vec<(Amount, Range<usize>)> {
        let tokens = tokens(text);
        let mut found = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let Some(first) = self.bound(text, &tokens, at) else {
                at += 1;
                continue;
            };
            let last = self.range_end(text, &tokens, at, &first).unwrap_or(first);
            let amount = amount(&first, &last).filter(|_| !ends_a_code(&tokens, at));
            if let Some(amount) = amount {
                let amount = self.completed(amount, &tokens, at..last.end);
                found.push((
                    amount,
                    tokens[at].bytes.start..tokens[last.end - 1].bytes.end,
                ));
            }
            at = last.end;
        }
        found
    }

    /// `amount`, which stands at `place`, with what the signs and words around it add.
    fn completed(&self, mut amount: Amount, tokens: &[Token], place: Range<usize>) -> Amount {
        match amount.unit.kind {
            Kind::Money => amount.per = self.period(tokens, place.end),
            Kind::Year if is_plural(tokens, place.end) => {
                let is_century = amount.high % 100.0 == 0.0 && amount.high < 2000.0;
                amount.high += if is_century { 99.0 } else { 9.0 };
            }
            Kind::Temperature if follows_minus(tokens, place.start) => {
                if amount.low == amount.high {
                    amount.high = -amount.high;
                }
                amount.low = -amount.low;
            }
            _ => {}
        }
        amount
    }

    fn bound(&self, text: &str, tokens: &[Token], at: usize) -> Option<Bound> {
        // The English month, unlike the verb, has a capital.
        let is_verb = |at: usize| {
            tokens
                .get(at)
                .is_some_and(|t| &text[t.bytes.clone()] == "may")
        };
        let before = self.units_before.at(tokens, at).filter(|_| !is_verb(at));
        let start = before.map_or(at, |(_, start)| start);
        let before = before.map(|(unit, _)| unit);
        let number = self
            .numbers
            .at(tokens, start)
            .or_else(|| self.century(tokens, start, before))?;
        let after = self
            .unit_after(tokens, number.end)
            .filter(|_| !is_verb(number.end));
        let (unit, end) = match (before, after) {
            (Some(before), Some((after, end))) if before == after => (Some(before), end),
            (None, Some((after, end))) => (Some(after), end),
            _ => (before, self.after_ordinal(tokens, number.end)),
        };
        Some(Bound { number, unit, end })
    }

    /// Roman numerals count only beside the word for a century.
    fn century(&self, tokens: &[Token], at: usize, before: Option<Unit>) -> Option<Number> {
        let value = roman(tokens.get(at)?)?;
        let unit = before.or_else(|| Some(self.units.at(tokens, at + 1)?.0))?;
        (unit.kind == Kind::Century).then_some(Number {
            value,
            scale: 1.0,
            is_plain: false,
            end: at + 1,
        })
    }

    fn unit_after(&self, tokens: &[Token], mut at: usize) -> Option<(Unit, usize)> {
        // An ordinal, as in "3rd year" and "15. Jahrhundert", can only be a date.
        let mut is_ordinal = false;
        for _ in 0..=MOST_JOINERS {
            if let Some((unit, end)) = self.units.at(tokens, at) {
                let is_date = matches!(unit.kind, Kind::Century | Kind::Month);
                // A "foot-candle" is no foot.
                let opens_compound = !tokens[at].is_attached
                    && matches!(tokens.get(end..end + 2), Some([dash, next]) if dash.text == "-" && next.is_attached && next.is_word());
                return (is_date || !(is_ordinal || opens_compound)).then_some((unit, end));
            }
            let token = tokens.get(at)?;
            is_ordinal |= token.is_attached && (token.is_word() || token.text == ".");
            (_, at) = self.joiners.at(tokens, at)?;
        }
        None
    }

    /// The place after an ending such as "th", if one stands at `at`.
    fn after_ordinal(&self, tokens: &[Token], at: usize) -> usize {
        let is_ending = tokens.get(at).is_some_and(|t| t.is_attached && t.is_word());
        let joiner = self.joiners.at(tokens, at).filter(|_| is_ending);
        joiner.map_or(at, |(_, end)| end)
    }

    /// The second number of "10–12%", "$10 to $12" or "between 10 and 12". `first` is at `start`.
    fn range_end(
        &self,
        text: &str,
        tokens: &[Token],
        start: usize,
        first: &Bound,
    ) -> Option<Bound> {
        // "And" makes a range only after "between", which an article may follow.
        let is_between =
            (start.saturating_sub(2)..start).any(|at| self.between.at(tokens, at).is_some());
        let and = self.and.at(tokens, first.end).filter(|_| is_between);
        let (_, at) = self.ranges.at(tokens, first.end).or(and)?;
        let last = self.bound(text, tokens, at)?;
        let is_alike = match (first.unit, last.unit) {
            (Some(own), Some(theirs)) => own == theirs && first.scaled() < last.scaled(),
            (Some(own), None) => {
                matches!(own.kind, Kind::Money | Kind::Month) && first.number.value < last.scaled()
            }
            (None, _) => first.number.value < last.scaled() || tokens[first.end].text == "-",
        };
        is_alike.then_some(last)
    }

    fn period(&self, tokens: &[Token], end: usize) -> Option<Unit> {
        for at in end..tokens.len().min(end + PERIOD_REACH + 1) {
            if let Some((period, _)) = self.periods.at(tokens, at) {
                return Some(period);
            }
            if tokens[at].is_digits() || [".", ";"].contains(&tokens[at].text.as_str()) {
                break;
            }
        }
        None
    }
}

impl Bound {
    fn scaled(&self) -> f64 {
        self.number.value * self.number.scale
    }

    fn could_be_year(&self) -> bool {
        self.number.is_plain && YEARS.contains(&self.number.value)
    }
}

/// The amount from `first` to `last`, which are the same unless it is a range.
fn amount(first: &Bound, last: &Bound) -> Option<Amount> {
    let high = last.scaled();
    // In "2 to 3 million" both numbers have the scale.
    let shares_scale = first.number.scale == 1.0 && first.number.value < last.number.value;
    let low = first.scaled() * if shares_scale { last.number.scale } else { 1.0 };
    let are_years = first.could_be_year() && last.could_be_year();
    let unit = match first.unit.or(last.unit) {
        // "March 2020", and "2020年", which is the year and not so many years.
        Some(unit) if are_years && (unit.kind == Kind::Month || unit.name == "years") => Unit::YEAR,
        Some(unit) => unit,
        None if are_years => Unit::YEAR,
        None if low >= SMALLEST_COUNT && !last.number.is_plain => Unit::COUNT,
        None => return None,
    };
    let is_within = |range: RangeInclusive<f64>| {
        range.contains(&low) && range.contains(&high) && low.fract() + high.fract() == 0.0
    };
    let is_possible = match unit.kind {
        Kind::Month => is_within(DAYS),
        Kind::Century => is_within(CENTURIES),
        Kind::Year => is_within(1.0..=*YEARS.end()),
        _ => true,
    };
    (is_possible && low <= high).then_some(Amount {
        low,
        high,
        unit,
        per: None,
    })
}

/// Whether the number at `at` is the end of something else, as in "H2", "f/8" and "10:30". A dollar
/// sign after letters, as in "S$80", is a currency that the list does not have.
fn ends_a_code(tokens: &[Token], at: usize) -> bool {
    let first = &tokens[at];
    if !first.is_attached || !(first.is_digits() || first.text == "$") {
        return false;
    }
    let before = &tokens[at - 1];
    let is_tied =
        first.is_digits() && before.is_attached && ["/", ":", "_"].contains(&before.text.as_str());
    before.is_word() || (is_tied && (tokens[at - 2].is_digits() || tokens[at - 2].is_word()))
}

/// Whether the "s" of "the 1650s" stands at `at`.
fn is_plural(tokens: &[Token], at: usize) -> bool {
    tokens
        .get(at)
        .is_some_and(|token| token.is_attached && token.text == "s")
}

fn follows_minus(tokens: &[Token], at: usize) -> bool {
    tokens[at].is_attached && tokens[at - 1].text == "-" && !tokens[at - 1].is_attached
}

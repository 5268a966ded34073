//! A number or a range with its unit: how it prints, and when two agree.

use std::fmt;

use super::unit::{Kind, Unit};

/// How far a conversion may be rounded: 6 feet are 1.8 m.
const ROUNDING: f64 = 0.04;
const SCALES: [(f64, &str); 3] = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) unit: Unit,
    /// The time that a price pays for.
    pub(super) per: Option<Unit>,
}

impl Amount {
    /// Whether the two can be the same figure: they overlap, in any units of one kind.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let Some(mut factor) = self.unit.in_terms_of(other.unit) else {
            return false;
        };
        if let (Some(own), Some(theirs)) = (self.per, other.per) {
            factor *= theirs.in_terms_of(own).unwrap_or(1.0);
        }
        let slack = if factor == 1.0 { 0.0 } else { ROUNDING };
        self.low * factor * (1.0 - slack) <= other.high
            && other.low <= self.high * factor * (1.0 + slack)
    }

    /// Whether the two are in one unit, and for the same time if they are prices.
    pub fn is_measured_like(&self, other: &Self) -> bool {
        self.unit == other.unit && self.per == other.per
    }

    /// Whether the two cannot both be right, if they measure one thing. The end of one century and
    /// the start of the next are the same time.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let are_adjacent = self.low <= other.high + 1.0 && other.low <= self.high + 1.0;
        self.unit != Unit::COUNT
            && self.is_measured_like(other)
            && !self.agrees_with(other)
            && !(self.unit.kind == Kind::Century && are_adjacent)
    }

    /// Whether this is a price for each month or the like.
    pub fn is_recurring(&self) -> bool {
        self.per.is_some()
    }

    /// Whether the unit is a plain noun, such as "users".
    pub fn counts_things(&self) -> bool {
        self.unit.kind == Kind::Other
    }

    fn range(&self, written: impl Fn(f64) -> String) -> String {
        if self.low == self.high {
            written(self.low)
        } else {
            format!("{}–{}", written(self.low), written(self.high))
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.unit.name;
        let numbers = self.range(grouped);
        match self.unit.kind {
            Kind::Money if name.is_ascii() && !name.ends_with('$') => {
                write!(f, "{} {name}", self.range(price))?;
            }
            Kind::Money => write!(f, "{name}{}", self.range(price))?,
            Kind::Year if self.low >= 1000.0 => {
                f.write_str(&self.range(|year| year.to_string()))?
            }
            Kind::Century => write!(f, "{} {name}", self.range(ordinal))?,
            Kind::Sign | Kind::Temperature => write!(f, "{numbers}{name}")?,
            _ if self.high == 1.0 => write!(f, "{numbers} {}", self.unit.singular())?,
            _ => write!(f, "{numbers} {name}")?,
        }
        self.per
            .map_or(Ok(()), |time| write!(f, "/{}", time.singular()))
    }
}

/// As in "1,234.5" and "2.25 billion".
fn grouped(number: f64) -> String {
    if let Some((size, name)) = SCALES.into_iter().find(|(size, _)| number >= *size) {
        return format!("{} {name}", grouped(number / size));
    }
    let plain = format!("{:.3}", number.abs());
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let mut written = String::from(if number < 0.0 { "-" } else { "" });
    for (at, digit) in whole.char_indices() {
        if at > 0 && (whole.len() - at).is_multiple_of(3) {
            written.push(',');
        }
        written.push(digit);
    }
    match fraction.trim_end_matches('0') {
        "" => written,
        fraction => format!("{written}.{fraction}"),
    }
}

/// "7.50", never "7.5".
fn price(number: f64) -> String {
    let written = grouped(number);
    let has_one_decimal = written
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.len() == 1);
    if has_one_decimal {
        written + "0"
    } else {
        written
    }
}

fn ordinal(number: f64) -> String {
    let ending = match number as u32 {
        1 | 21 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

//! One number, in digits or words: "1.234,56", "1 000", "eight", "2.5 million", "1/2".

use super::token::{Phrases, Token};
use crate::language::{Language, WordList};

const WORDS: WordList = WordList::named("figure.number");
const SCALES: WordList = WordList::named("figure.scale");

/// Longer runs of digits are codes and telephone numbers.
const MOST_DIGITS: usize = 12;
const FRACTIONS: [(&str, f64); 3] = [("½", 0.5), ("¼", 0.25), ("¾", 0.75)];
const DENOMINATORS: [&str; 4] = ["2", "3", "4", "8"];

#[derive(Clone, Copy)]
pub struct Number {
    /// Without its scale.
    pub value: f64,
    /// A million, if that word follows; else 1.
    pub scale: f64,
    /// Written in digits alone, as a year is.
    pub is_plain: bool,
    /// The place of the token after it.
    pub end: usize,
}

pub struct NumberReader {
    words: Phrases<f64>,
    scales: Phrases<f64>,
    decimal_mark: char,
}

impl NumberReader {
    pub fn new(language: Language) -> Self {
        let has_point = matches!(
            language.code(),
            "en" | "zh" | "ja" | "ko" | "hi" | "th" | "he"
        );
        Self {
            words: Phrases::listed(WORDS, language, |value| value.parse().ok()),
            scales: Phrases::listed(SCALES, language, |value| value.parse().ok()),
            decimal_mark: if has_point { '.' } else { ',' },
        }
    }

    pub fn at(&self, tokens: &[Token], at: usize) -> Option<Number> {
        let first = tokens.get(at)?;
        let (value, end) = if let Some(fraction) = fraction(tokens, at) {
            fraction
        } else if first.is_digits() {
            let (whole, end) = self.digits(tokens, at)?;
            fraction(tokens, end).map_or((whole, end), |(part, end)| (whole + part, end))
        } else {
            self.words.at(tokens, at)?
        };
        let (scale, end) = self.scales.at(tokens, end).unwrap_or((1.0, end));
        Some(Number {
            value,
            scale,
            is_plain: end == at + 1 && first.text.bytes().all(|c| c.is_ascii_digit()),
            end,
        })
    }

    /// Where a comma marks decimals, spaces may group thousands.
    fn digits(&self, tokens: &[Token], at: usize) -> Option<(f64, usize)> {
        let mut written = tokens[at].text.clone();
        let mut end = at + 1;
        let is_group = |token: &&Token| {
            let whole = token.text.split(',').next().unwrap_or_default();
            whole.len() == 3 && whole.bytes().all(|c| c.is_ascii_digit())
        };
        if self.decimal_mark == ',' && written.len() <= 3 {
            while let Some(group) = tokens.get(end).filter(is_group) {
                if written.contains([',', '.']) || written.len() > MOST_DIGITS {
                    break;
                }
                written.push_str(&group.text);
                end += 1;
            }
        }
        Some((self.value(&written)?, end))
    }

    /// `None` for a version or a date, such as "1.2.3".
    fn value(&self, written: &str) -> Option<f64> {
        let (whole, decimals) = match written.rfind(['.', ',']) {
            Some(at) if self.marks_decimals(written, at) => (&written[..at], &written[at + 1..]),
            _ => (written, "0"),
        };
        let groups: Vec<&str> = whole.split(['.', ',']).collect();
        let digits = groups.concat();
        let is_grouped_well = groups[1..].iter().all(|group| group.len() == 3);
        if !is_grouped_well || digits.len() > MOST_DIGITS {
            return None;
        }
        format!("{digits}.{decimals}").parse().ok()
    }

    /// Whether the last separator, at `at`, is a decimal mark. Only "1,234" needs the language.
    fn marks_decimals(&self, written: &str, at: usize) -> bool {
        let mark = char::from(written.as_bytes()[at]);
        let before = &written[..at];
        let could_group = written.len() - at == 4 && before.len() <= 3 && before != "0";
        !before.contains(mark) && (!could_group || mark == self.decimal_mark)
    }
}

/// "½" or "3/4", but not "24/7".
fn fraction(tokens: &[Token], at: usize) -> Option<(f64, usize)> {
    let first = &tokens.get(at)?.text;
    if let Some((_, value)) = FRACTIONS.iter().find(|(sign, _)| sign == first) {
        return Some((*value, at + 1));
    }
    let [_, slash, below] = tokens.get(at..at + 3)? else {
        return None;
    };
    if slash.text != "/" || !DENOMINATORS.contains(&below.text.as_str()) {
        return None;
    }
    let value = f64::from(first.parse::<u8>().ok()?) / below.text.parse::<f64>().ok()?;
    (value < 1.0).then_some((value, at + 3))
}

/// A century as the Romance languages and Russian write it, such as "XVII".
pub fn roman(token: &Token) -> Option<f64> {
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    // French adds an ending: "XVe".
    let numeral = token.text.trim_end_matches(['e', 'è', 'm']);
    let rest = numeral.trim_start_matches('x');
    let value = 10 * (numeral.len() - rest.len()) + ONES.iter().position(|one| *one == rest)?;
    (value > 0).then_some(value as f64)
}

//! Runs of capitalised words, and the stretches of them that could be names.

use std::ops::Range;

use super::capitals::Capitals;
use super::cues::Cues;
use super::text::{Position, Text};
use crate::language::{Casing, Role, without_suffix};

/// Words in the longest name.
pub const LONGEST_NAME: usize = 6;
/// Stretches taken from one page. Only one that is nearly all capitals has more.
const MOST_STRETCHES: usize = 8_000;
/// Small words in a row within a name: "Lord of the Rings".
const MOST_CONNECTORS: usize = 2;
/// A number in a name has at most this many digits: "ISO 27001".
const MOST_DIGITS: usize = 5;

/// Words that could be a name.
pub struct Stretch {
    pub words: Range<usize>,
    /// No other capitalised word touches it, as "Google" touches "Drive".
    pub is_whole: bool,
    /// It has a capital that only a name would have there.
    pub is_running: bool,
}

pub struct Runs<'a> {
    pub text: &'a Text<'a>,
    pub capitals: &'a Capitals,
    pub cues: &'a Cues,
}

impl Runs<'_> {
    /// In order of their first word, and then shortest first.
    pub fn stretches(&self) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for (start, word) in self.text.words.iter().enumerate() {
            if stretches.len() >= MOST_STRETCHES {
                break;
            }
            if !word.repeated && self.can_start(start) {
                self.add_stretches_from(start, &mut stretches);
            }
        }
        stretches
    }

    fn add_stretches_from(&self, start: usize, stretches: &mut Vec<Stretch>) {
        if self.is_marked(start) && !self.is_function_word(start) {
            stretches.push(self.stretch(start, start));
        }
        let mut connectors = 0;
        for last in (start + 1..start + LONGEST_NAME).take_while(|&at| self.is_tied(at)) {
            if self.is_marked(last) || self.is_model_number(last) {
                connectors = 0;
                // "Debian GNU" of "Debian GNU/Linux" is cut short.
                if !self.is_function_word(last) && self.text.gap_before(last + 1) != "/" {
                    stretches.push(self.stretch(start, last));
                }
            } else {
                connectors += 1;
                let word = &self.text.words[last].entry;
                if connectors > MOST_CONNECTORS || !self.cues.connectors.has(word) {
                    return;
                }
            }
        }
    }

    fn stretch(&self, start: usize, last: usize) -> Stretch {
        Stretch {
            words: start..last + 1,
            is_whole: self.begins_run(start) && self.ends_run(last),
            // A second word's capital counts even after an opening one, but not in "Unlike Slack".
            is_running: self.text.positions[last] == Position::Running
                && !self.is_mere_opening(start),
        }
    }

    fn is_marked(&self, at: usize) -> bool {
        at < self.text.words.len() && self.capitals.marks(self.text, at)
    }

    /// A capitalised word, or a digit before one in running text: "7 Wonders".
    fn can_start(&self, at: usize) -> bool {
        let word = &self.text.words[at];
        if word.entry.role == Role::Number {
            return word.bytes.len() == 1
                && self.text.positions[at] == Position::Running
                && self.is_marked(at + 1);
        }
        self.is_marked(at) && (!self.is_function_word(at) || self.is_prefix(at))
    }

    /// A function word that running text capitalises: "São Paulo", "La Paz".
    fn is_prefix(&self, at: usize) -> bool {
        let word = &self.text.words[at].entry;
        let has_own_capital = match self.text.positions[at] {
            Position::Running => true,
            Position::Opening => {
                word.casing == Casing::Initial && self.capitals.capital_uses(word) > 0
            }
            Position::Title => false,
        };
        has_own_capital && !self.cues.never.has(word)
    }

    fn is_mere_opening(&self, at: usize) -> bool {
        self.text.positions[at] == Position::Opening
            && self.capitals.is_ordinary(&self.text.words[at].entry)
    }

    /// "The" and "I" are, and "US" is not.
    fn is_function_word(&self, at: usize) -> bool {
        let word = &self.text.words[at].entry;
        let is_acronym = word.casing == Casing::Upper
            && without_suffix(self.text.spelling(at..at + 1)).len() > 1;
        word.role == Role::Function && word.casing != Casing::None && !is_acronym
    }

    /// A whole number after a capitalised word, unless it is a year or a setting ("ISO 400").
    fn is_model_number(&self, at: usize) -> bool {
        let digits = self.text.spelling(at..at + 1);
        let is_year = digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20"));
        let is_setting =
            digits.ends_with("00") && self.text.words[at - 1].entry.casing == Casing::Upper;
        digits.len() <= MOST_DIGITS
            && digits.bytes().all(|digit| digit.is_ascii_digit())
            && !is_year
            && !is_setting
            && self.is_marked(at - 1)
    }

    /// Whether the word at `at` can be in one name with the word before.
    fn is_tied(&self, at: usize) -> bool {
        let Some(word) = self.text.words.get(at).filter(|_| at > 0) else {
            return false;
        };
        if self.text.gap_before(at) == " & " || self.text.follows_inner_stop(at) {
            let before = &self.text.words[at - 1];
            return before.entry.casing.has_capital() && word.entry.casing.has_capital();
        }
        !word.is_after_punctuation()
    }

    fn begins_run(&self, at: usize) -> bool {
        if !self.is_tied(at) || !self.is_marked(at - 1) || !self.can_start(at - 1) {
            return true;
        }
        // "Try HubSpot" and "Zoho's Bigin"
        self.is_mere_opening(at - 1) || self.is_possessive(at - 1)
    }

    fn ends_run(&self, at: usize) -> bool {
        !self.is_tied(at + 1)
            || !self.is_marked(at + 1)
            || self.is_function_word(at + 1)
            || self.is_possessive(at)
    }

    fn is_possessive(&self, at: usize) -> bool {
        let word = self.text.spelling(at..at + 1);
        without_suffix(word).len() < word.len()
    }
}

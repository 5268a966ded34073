//! Runs of capitalised words, and the stretches of them that could be names.

use std::ops::Range;

use super::capitals::Capitals;
use super::cues::Cues;
use super::text::{Position, Text};
use crate::language::{Casing, Role, without_suffix};

/// Words in the longest name.
pub const LONGEST_NAME: usize = 6;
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
        for start in 0..self.text.words.len() {
            if self.text.words[start].repeated || !self.can_start(start) {
                continue;
            }
            let mut connectors = 0;
            let limit = self.text.words.len().min(start + LONGEST_NAME);
            for last in start..limit {
                if last > start && !self.is_tied(last) {
                    break;
                }
                if self.is_marked(last) || (last > start && self.is_model_number(last)) {
                    connectors = 0;
                    // Half of "GNU/Linux" ends no longer name.
                    let is_cut = last > start && self.text.gap_before(last + 1) == "/";
                    if !self.is_function_word(last) && !is_cut {
                        stretches.push(Stretch {
                            words: start..last + 1,
                            is_whole: self.begins_run(start) && self.ends_run(last),
                            is_running: self.is_running(start, last),
                        });
                    }
                } else if last > start {
                    connectors += 1;
                    let word = &self.text.words[last].entry;
                    if connectors > MOST_CONNECTORS || !self.cues.connectors.has(word) {
                        break;
                    }
                }
            }
        }
        stretches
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
        self.is_marked(at) && !self.is_function_word(at)
    }

    /// A second word's capital counts even where the first opens a sentence, but not in "Unlike Slack".
    fn is_running(&self, start: usize, last: usize) -> bool {
        self.text.positions[last] == Position::Running && !self.is_mere_opening(start)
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
        let before = &self.text.words[at - 1];
        match self.text.gap_before(at) {
            // "Johnson & Johnson", "Rocket.Chat"
            " & " | "." => before.entry.casing.has_capital() && word.entry.casing.has_capital(),
            // "St. Louis", "John F. Kennedy"
            ". " => before.entry.casing.has_capital() && self.is_abbreviation(at - 1),
            _ => !word.is_after_punctuation(),
        }
    }

    fn is_abbreviation(&self, at: usize) -> bool {
        let word = self.text.spelling(at..at + 1);
        matches!(word, "St" | "Mt" | "Ft") || (word.len() == 1 && word != "I")
    }

    fn begins_run(&self, at: usize) -> bool {
        if !self.is_tied(at) || !self.is_marked(at - 1) || self.is_function_word(at - 1) {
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

//! What a title or an address promises, told from its words.

use std::ops::RangeInclusive;

use crate::language::WordList;

const BEST: WordList = WordList::named("title.best");
const HOW_TO: WordList = WordList::named("title.how-to");
/// The numbers that could count the items of a list.
const ITEM_COUNTS: RangeInclusive<u32> = 3..=150;

/// A title or an address in lower case.
pub struct Cues(String);

impl Cues {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
    }

    /// Whether it has a word of the list, in any language.
    pub fn has(&self, cues: WordList) -> bool {
        cues.in_every_language().any(|cue| self.has_word(cue))
    }

    /// Chinese and Japanese are written without spaces, so their words match inside a run.
    pub fn has_word(&self, cue: &str) -> bool {
        let is_unspaced = cue.starts_with(|c| c >= '\u{3000}');
        if is_unspaced {
            self.0.contains(cue)
        } else {
            self.words().any(|word| word == cue)
        }
    }

    pub fn says_best(&self) -> bool {
        self.has(BEST)
    }

    pub fn says_how(&self) -> bool {
        self.has(HOW_TO)
    }

    /// Whether a number that could count a list's items is among its first `words`.
    pub fn has_count(&self, words: usize) -> bool {
        self.words().take(words).any(|word| {
            word.parse()
                .is_ok_and(|count: u32| ITEM_COUNTS.contains(&count))
        })
    }

    pub fn has_year(&self) -> bool {
        self.0
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4 && digits.starts_with("20"))
    }
}

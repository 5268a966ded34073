//! What a title or an address promises, told from its words.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::consent::latest_year;
use crate::language::{Language, WordList};

const BEST: WordList = WordList::named("title.best");
const HOW: WordList = WordList::named("title.how-to");
const STEPS: WordList = WordList::named("title.steps");
/// The numbers that could count the items of a list.
const ITEM_COUNTS: RangeInclusive<u32> = 3..=150;
/// What parts a title into clauses.
const CLAUSE_ENDS: [char; 11] = [':', '|', '–', '—', '?', '!', '.', ',', '(', '：', '｜'];

/// A title or a part of an address, in one language.
pub struct Cues {
    /// Its words in lower case, each between spaces, with `^` before the first of a clause.
    marked: String,
    language: Language,
}

impl Cues {
    pub fn of(text: &str, language: Language) -> Self {
        // Neither "6.2" nor "1,500" ends a clause, or counts a list's items.
        static IN_NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("([0-9])[.,]([0-9])").expect("the pattern is valid"));
        let text = text.to_lowercase().replace(" - ", "|");
        let mut marked = String::from(" ");
        for clause in IN_NUMBER.replace_all(&text, "${1}x$2").split(CLAUSE_ENDS) {
            marked.push_str("^ ");
            let words = clause.split(|c: char| !c.is_alphanumeric());
            for word in words.filter(|word| !word.is_empty()) {
                marked.push_str(word);
                marked.push(' ');
            }
        }
        Self { marked, language }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.marked.split_whitespace().filter(|word| *word != "^")
    }

    /// Whether it has a cue of the list in its own language.
    pub fn has(&self, cues: WordList) -> bool {
        cues.in_language(self.language).any(|cue| self.has_cue(cue))
    }

    /// The same, or an English one: sites of every language name their folders in English.
    pub fn has_in_address(&self, cues: WordList) -> bool {
        let mut english = cues.in_language(Language::default());
        self.has(cues) || english.any(|cue| self.has_cue(cue))
    }

    /// Hyphens join a cue's words, and one that starts with `^` must open a clause. Chinese and
    /// Japanese are written without spaces, so their cues match inside a run.
    fn has_cue(&self, cue: &str) -> bool {
        if cue.starts_with(|c| c >= '\u{3000}') {
            self.marked.contains(cue)
        } else {
            let words = cue.replace('-', " ").replace('^', "^ ");
            self.marked.contains(&format!(" {words} "))
        }
    }

    pub fn says_best(&self) -> bool {
        self.has(BEST)
    }

    pub fn says_how(&self) -> bool {
        self.has(HOW)
    }

    /// "How to bake" promises steps, and "How yeast works" does not.
    pub fn promises_steps(&self) -> bool {
        self.has(STEPS)
    }

    /// Whether a number that could count a list's items is among its first `words`.
    pub fn has_count(&self, words: usize) -> bool {
        self.words().take(words).any(|word| {
            word.parse()
                .is_ok_and(|count: u32| ITEM_COUNTS.contains(&count))
        })
    }

    pub fn has_year(&self) -> bool {
        latest_year(&self.marked).is_some()
    }
}

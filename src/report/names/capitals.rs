//! Which words the pages mark as names, and how they write each word elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cues::Cues;
use super::nouns::common_nouns;
use super::sites::Sites;
use super::text::{Position, Text};
use crate::language::{Casing, Language, Lexicon, LexiconEntry, Role};

/// The endings of a name that is also an address, and may be all in small letters: "monday.com".
const DOMAINS: [&str; 6] = [".com", ".io", ".org", ".net", ".ai", ".co"];
/// A word this common in the language is ordinary unless running text gives it a capital.
const EVERYDAY_ZIPF: f32 = 4.0;
/// An English word of this frequency is no coinage.
const KNOWN_ZIPF: f32 = 3.5;

pub struct Capitals {
    /// Uses in small letters, by stem.
    small: FxHashMap<u64, u32>,
    /// Uses with a capital in running text, by stem.
    capital: FxHashMap<u64, u32>,
    /// Forms whose capital means nothing: German nouns, and quoted English labels.
    nouns: FxHashSet<u64>,
    /// Forms that are names in a script without capitals.
    uncased: FxHashSet<u64>,
    /// The sites that set each spelling as code.
    code: FxHashMap<String, Sites>,
}

impl Capitals {
    pub fn of(texts: &[Text], cues: &Cues, lexicon: &mut Lexicon) -> Self {
        let mut capitals = Self {
            small: FxHashMap::default(),
            capital: FxHashMap::default(),
            nouns: common_nouns(texts, cues, lexicon),
            uncased: FxHashSet::default(),
            code: FxHashMap::default(),
        };
        for text in texts {
            for &span in &text.code {
                capitals
                    .code
                    .entry(span.into())
                    .or_default()
                    .insert(text.site);
            }
            for (at, word) in text.words.iter().enumerate() {
                let entry = &word.entry;
                match entry.casing {
                    Casing::Lower => *capitals.small.entry(entry.stem).or_default() += 1,
                    Casing::None if is_cued(text, at, cues) => {
                        capitals.uncased.insert(entry.form);
                    }
                    Casing::None => {}
                    _ if text.positions[at] == Position::Running => {
                        *capitals.capital.entry(entry.stem).or_default() += 1;
                    }
                    _ => {}
                }
            }
        }
        capitals.nouns.extend(english_inflections(texts, lexicon));
        capitals
    }

    /// Whether the word at `at` is written as a name, or part of one, would be.
    pub fn marks(&self, text: &Text, at: usize) -> bool {
        let word = &text.words[at].entry;
        match word.casing {
            Casing::None => self.is_uncased_name(word),
            Casing::Lower => domain_label(text.spelling(at..at + 1)).is_some(),
            Casing::Initial => !self.nouns.contains(&word.form),
            Casing::Mixed | Casing::Upper => true,
        }
    }

    /// Whether a capital on this word at the start of a sentence is owed to that place alone.
    pub fn is_ordinary(&self, word: &LexiconEntry) -> bool {
        let capital = self.capital_uses(word);
        word.casing == Casing::Initial
            && (word.role == Role::Function
                || self.small_uses(word) > capital
                || (capital == 0 && word.zipf >= EVERYDAY_ZIPF))
    }

    pub fn is_uncased_name(&self, word: &LexiconEntry) -> bool {
        self.uncased.contains(&word.form)
    }

    /// Whether half of the `sites` that use a spelling, or more, set it as code.
    pub fn is_code(&self, spelling: &str, sites: Sites) -> bool {
        let as_code = self.code.get(spelling);
        as_code.is_some_and(|as_code| 2 * as_code.count() >= sites.count())
    }

    /// Uses with a capital in running text, in any inflection.
    pub fn capital_uses(&self, word: &LexiconEntry) -> u32 {
        self.capital.get(&word.stem).copied().unwrap_or(0)
    }

    /// Uses in small letters, in any inflection.
    pub fn small_uses(&self, word: &LexiconEntry) -> u32 {
        self.small.get(&word.stem).copied().unwrap_or(0)
    }
}

/// "monday" of "monday.com".
pub fn domain_label(word: &str) -> Option<&str> {
    DOMAINS.iter().find_map(|ending| word.strip_suffix(ending))
}

/// English words in "-s" that the pages' own language does not know. Technical pages quote such
/// fields and buttons with their capitals: "Recommends", "Settings".
fn english_inflections(texts: &[Text], lexicon: &Lexicon) -> Vec<u64> {
    if lexicon.language() == Language::default() {
        return Vec::new();
    }
    let mut english = Lexicon::new(Language::default());
    let mut is_english = |word: &str| english.entry(word).zipf >= KNOWN_ZIPF;
    let mut forms = Vec::new();
    for text in texts {
        for (at, word) in text.words.iter().enumerate() {
            let spelling = text.spelling(at..at + 1);
            let follows_name = text
                .word_before(at)
                .is_some_and(|before| before.entry.casing.has_capital());
            if word.entry.casing == Casing::Initial
                && word.entry.is_rare()
                && !follows_name
                && spelling.strip_suffix('s').is_some_and(&mut is_english)
                && is_english(spelling)
            {
                forms.push(word.entry.form);
            }
        }
    }
    forms
}

/// A listed place, or katakana before a word such as 社 ("company") or 氏 ("Mr").
fn is_cued(text: &Text, at: usize, cues: &Cues) -> bool {
    let is_marked = text
        .words
        .get(at + 1)
        .is_some_and(|next| !next.is_after_punctuation() && cues.markers.has(&next.entry));
    let is_katakana = |letter| matches!(letter, 'ァ'..='ヺ' | 'ー');
    cues.places.has(&text.words[at].entry)
        || (is_marked && text.spelling(at..at + 1).chars().all(is_katakana))
}

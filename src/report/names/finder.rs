//! Finding a report's names in any text, from their stored spellings alone.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::language::{Casing, Lexicon, Stems, Word, phrase_key};
use crate::report::model::Name;

/// One use of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The name's index in the list that the finder was made from.
    pub name: usize,
    /// Its place in [`Stems::words`].
    pub words: Range<usize>,
    /// The index in [`Stems::sentences`] of the sentence where it starts.
    pub sentence: usize,
}

/// Finds names in any spelling, with any suffix, and in small letters where that is unambiguous.
pub struct NameFinder {
    /// By the key of their words.
    spellings: FxHashMap<u64, Spelling>,
    /// The words in the longest spelling that starts with each word.
    longest: FxHashMap<u64, usize>,
}

struct Spelling {
    name: usize,
    words: Vec<Word>,
}

impl NameFinder {
    pub fn new(names: &[Name], lexicon: &mut Lexicon) -> Self {
        let mut finder = Self {
            spellings: FxHashMap::default(),
            longest: FxHashMap::default(),
        };
        for (name, entry) in names.iter().enumerate() {
            for text in entry.spellings() {
                finder.add(name, text, lexicon);
                // "Rocket.Chat" is also typed "RocketChat", and "ISO 27001" "ISO27001".
                finder.add(name, &text.replace([' ', '-', '.'], ""), lexicon);
            }
        }
        finder
    }

    fn add(&mut self, name: usize, text: &str, lexicon: &mut Lexicon) {
        let words = Stems::plain(text, lexicon).words;
        let Some(first) = words.first() else {
            return;
        };
        let longest = self.longest.entry(first.entry.name).or_default();
        *longest = words.len().max(*longest);
        let known = self.spellings.entry(key_of(&words));
        let spelling = known.or_insert_with(|| Spelling {
            name,
            words: words.clone(),
        });
        // Of "NVIDIA" and "Nvidia", keep the one that asks for fewer capitals.
        if spelling.name == name && spelling.words[0].entry.casing == Casing::Upper {
            spelling.words = words;
        }
    }

    /// Every use of a name in `text`, in order, repeated passages included. The longest name wins,
    /// so "Google Drive" is no use of "Google" if both are listed.
    pub fn mentions(&self, text: &Stems) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut next = 0;
        for (sentence, place) in text.sentences.iter().enumerate() {
            next = next.max(place.words.start);
            while next < place.words.end {
                let Some(spelling) = self.longest_at_start(&text.words[next..]) else {
                    next += 1;
                    continue;
                };
                let words = next..next + spelling.words.len();
                next = words.end;
                mentions.push(Mention {
                    name: spelling.name,
                    words,
                    sentence,
                });
            }
        }
        mentions
    }

    /// The index of the name that `phrase` is exactly, in capitals or not.
    pub fn name_of(&self, phrase: &[Word]) -> Option<usize> {
        self.spelling_of(phrase).map(|spelling| spelling.name)
    }

    fn longest_at_start(&self, words: &[Word]) -> Option<&Spelling> {
        let longest = words.len().min(*self.longest.get(&words[0].entry.name)?);
        let lengths = (1..=longest).rev();
        lengths
            .filter_map(|length| self.spelling_of(&words[..length]))
            .find(|spelling| spelling.allows_case(&words[0]))
    }

    fn spelling_of(&self, phrase: &[Word]) -> Option<&Spelling> {
        let spelling = self.spellings.get(&key_of(phrase))?;
        let mut pairs = spelling.words.iter().zip(phrase);
        let is_broken =
            pairs.any(|(own, word)| word.is_after_punctuation() && !own.is_after_punctuation());
        (!is_broken).then_some(spelling)
    }
}

/// What all spellings of a name with these words share.
pub(super) fn key_of(words: &[Word]) -> u64 {
    phrase_key(words.iter().map(|word| word.entry.name))
}

impl Spelling {
    /// A name of one everyday word needs its capitals: "US" is not "us", nor "Zoom" "zoom".
    fn allows_case(&self, word: &Word) -> bool {
        let [own] = &self.words[..] else {
            return true;
        };
        match own.entry.casing {
            _ if own.entry.is_rare() => true,
            Casing::Upper => word.entry.casing == Casing::Upper,
            Casing::Initial | Casing::Mixed => word.entry.casing.has_capital(),
            Casing::None | Casing::Lower => true,
        }
    }
}

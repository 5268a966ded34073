//! Finding a report's names in any text, from their stored spellings alone.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::language::{Casing, Lexicon, Stems, Word};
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
    /// By the key of the first word, longest first.
    spellings: FxHashMap<u64, Vec<Spelling>>,
}

struct Spelling {
    name: usize,
    words: Vec<Word>,
}

impl NameFinder {
    pub fn new(names: &[Name], lexicon: &mut Lexicon) -> Self {
        let mut spellings = FxHashMap::<u64, Vec<Spelling>>::default();
        for (name, entry) in names.iter().enumerate() {
            for text in entry.spellings() {
                // "Rocket.Chat" is also typed "RocketChat", and "ISO 27001" "ISO27001".
                let closed = text.replace([' ', '-', '.'], "");
                for text in [text, &closed] {
                    let words = Stems::plain(text, lexicon).words;
                    if let Some(first) = words.first() {
                        let alike = spellings.entry(first.entry.name).or_default();
                        alike.push(Spelling { name, words });
                    }
                }
            }
        }
        for alike in spellings.values_mut() {
            alike.sort_by_key(|spelling| Reverse(spelling.words.len()));
        }
        Self { spellings }
    }

    /// Every use of a name in `text`, in order, repeated passages included. The longest name wins,
    /// so "Google Drive" is no use of "Google" if both are listed.
    pub fn mentions(&self, text: &Stems) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut next = 0;
        for (sentence, place) in text.sentences.iter().enumerate() {
            next = next.max(place.words.start);
            while next < place.words.end {
                let rest = &text.words[next..];
                let mut spellings = self.spellings_that_open(rest);
                let Some(spelling) = spellings.find(|found| found.allows_case(&rest[0])) else {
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

    /// Whether `phrase` is exactly one of the names, in capitals or not.
    pub fn is_name(&self, phrase: &[Word]) -> bool {
        self.name_of(phrase).is_some()
    }

    /// The index of the name that `phrase` is.
    pub(super) fn name_of(&self, phrase: &[Word]) -> Option<usize> {
        self.spellings_that_open(phrase)
            .find(|spelling| spelling.words.len() == phrase.len())
            .map(|spelling| spelling.name)
    }

    fn spellings_that_open(&self, words: &[Word]) -> impl Iterator<Item = &Spelling> {
        let alike = words
            .first()
            .and_then(|first| self.spellings.get(&first.entry.name));
        alike.into_iter().flatten().filter(|own| own.opens(words))
    }
}

impl Spelling {
    fn opens(&self, words: &[Word]) -> bool {
        let is_same = |(own, word): (&Word, &Word)| {
            own.entry.name == word.entry.name
                && (own.is_after_punctuation() || !word.is_after_punctuation())
        };
        words.len() >= self.words.len() && self.words.iter().zip(words).all(is_same)
    }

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

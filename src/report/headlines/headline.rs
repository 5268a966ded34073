//! A heading or a question, reduced to its telling words.

use std::ops::Range;

use super::cues::Tone;
use crate::language::meaning::Packed;
use crate::language::{Role, Word};
use crate::report::corpus::SourcePage;
use crate::report::quote::Quote;

/// One word of a line that carries meaning.
pub struct Key {
    pub stem: u64,
    pub spelling: String,
    /// Its place in the line's text.
    pub bytes: Range<usize>,
    pub weight: f32,
    pub meaning: Packed,
    /// How many sites use the word anywhere.
    pub sites: usize,
    /// The word stands in brackets, as another name does.
    pub is_bracketed: bool,
    /// The word stands before any colon, dash or bracket.
    pub is_in_lead: bool,
    pub is_name: bool,
    pub is_stock: bool,
    /// The word is such as "best" or "top".
    pub is_praise: bool,
    pub is_in_keyword: bool,
    /// The word names the subject as a whole, and so hardly tells one line from another.
    pub is_subject: bool,
}

/// A heading or a question.
pub struct Headline<'a> {
    /// Without numbering and stray marks.
    pub text: &'a str,
    /// `None` for a question of the search engine's.
    pub source: Option<&'a SourcePage>,
    /// All its words, with their places in `text`.
    pub words: Vec<Word>,
    pub keys: Vec<Key>,
    pub weight: f32,
    /// What the keys mean together, each by its weight.
    pub meaning: Packed,
    pub tone: Tone,
    /// It has every word of the keyword, and is no question.
    pub repeats_keyword: bool,
    /// It was numbered as one of a list, and not as a part of a book.
    pub is_numbered: bool,
    pub is_question: bool,
    /// One bit for each key, to dismiss most pairs of lines at once.
    pub(super) bits: u64,
}

/// Whether words head a page's comments, sources or further reading.
pub fn is_furniture(words: &[Word]) -> bool {
    let mut content = words
        .iter()
        .filter(|word| word.entry.role == Role::Content)
        .peekable();
    content.peek().is_some() && content.all(|word| word.entry.furniture)
}

impl Headline<'_> {
    pub fn rank(&self) -> Option<u32> {
        self.source.map(|source| source.rank)
    }

    pub fn quote(&self) -> Option<Quote> {
        self.source?.quote(self.text)
    }

    pub fn key(&self, stem: u64) -> Option<&Key> {
        self.keys.iter().find(|key| key.stem == stem)
    }

    /// The keys that say more than the subject.
    pub fn telling(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(|key| !key.is_subject)
    }

    pub fn names_subject(&self) -> bool {
        self.keys.iter().any(|key| key.is_subject)
    }

    /// The stem of its first word, if that is a function word such as "why".
    pub fn opener(&self) -> Option<u64> {
        let first = self.words.first()?.entry;
        (first.role == Role::Function).then_some(first.stem)
    }

    /// The share of its weight that is in the keys that are `wanted`.
    pub fn share(&self, wanted: impl Fn(&Key) -> bool) -> f32 {
        let keys = self.keys.iter().filter(|key| wanted(key));
        keys.map(|key| key.weight).sum::<f32>() / self.weight
    }

    /// The weight that two lines have in common.
    pub fn shared_weight(&self, other: &Self) -> f32 {
        if self.bits & other.bits == 0 {
            return 0.0;
        }
        let shared = |key: &Key| Some((key.weight * other.key(key.stem)?.weight).sqrt());
        self.keys.iter().filter_map(shared).sum()
    }

    /// That weight over the geometric mean of their own, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.shared_weight(other) / (self.weight * other.weight).sqrt()
    }

    /// How much of this line the other says, in any words, from 0 to 1. Each key counts by how near
    /// the other's nearest is. A name is only ever near itself.
    pub fn said_by(&self, other: &Self) -> f32 {
        let nearest = |key: &Key| {
            if other.key(key.stem).is_some() {
                return 1.0;
            }
            let words = other.keys.iter().filter(|own| !own.is_name && !key.is_name);
            let cosines = words.map(|own| own.meaning.cosine(&key.meaning));
            cosines.fold(0.0, f32::max)
        };
        let weighed = self.keys.iter().map(|key| key.weight * nearest(key));
        weighed.sum::<f32>() / self.weight
    }
}

//! A heading or a question, reduced to its telling words.

use crate::language::{Lexicon, Role, Stems, Word};
use crate::report::corpus::{SourcePage, Vocabulary};

/// The likeness above which two lines have nearly the same words.
const NEARLY_SAME: f32 = 0.72;
/// How much a word counts after a colon or a bracket, where a line only elaborates.
const ASIDE: f32 = 0.5;
/// The weight of "what" or "why" in a question that otherwise only names the subject.
const QUESTION_WORD: f32 = 3.0;
/// Digits in the longest number that counts the items of a list.
const LONGEST_NUMBERING: usize = 3;
/// The weight that two lines must have in common, unless their words are nearly the same.
const LEAST_SHARED: f32 = 2.5;
/// Bytes of a line that are looked at.
const LONGEST: usize = 300;

/// One telling word of a line.
pub struct Key {
    pub stem: u64,
    pub spelling: String,
    pub weight: f32,
    /// The word stands in brackets, as another name does.
    pub is_bracketed: bool,
}

/// A heading or a question.
pub struct Headline<'a> {
    pub text: &'a str,
    /// `None` for a question of the search engine's.
    pub source: Option<&'a SourcePage>,
    pub keys: Vec<Key>,
    pub weight: f32,
    /// The line has a word that names the subject as a whole.
    pub names_subject: bool,
    /// The line opens like a call to action: "Need help?", "Ready to start?".
    pub is_pitch: bool,
    /// The line opens like "Join 5,000 readers".
    pub opens_as_furniture: bool,
    /// One bit for each key, to dismiss most pairs of lines at once.
    bits: u64,
}

pub fn is_question(text: &str) -> bool {
    text.contains('¿')
        || text
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？؟".contains(c))
            .ends_with(['?', '？', '؟'])
}

/// Whether words head a page's comments, sources or further reading.
pub fn is_furniture(words: &[Word]) -> bool {
    let mut content = words
        .iter()
        .filter(|word| word.entry.role == Role::Content)
        .peekable();
    content.peek().is_some() && content.all(|word| word.entry.furniture)
}

impl<'a> Headline<'a> {
    /// `None` for page furniture, and for a line with nothing to it.
    pub fn new(
        text: &'a str,
        source: Option<&'a SourcePage>,
        vocabulary: &Vocabulary,
        lexicon: &mut Lexicon,
    ) -> Option<Self> {
        let text = without_numbering(text);
        let stems = Stems::plain(&text[..text.floor_char_boundary(LONGEST)], lexicon);
        if is_furniture(&stems.words) {
            return None;
        }
        let mut keys: Vec<Key> = Vec::new();
        for (word, weight) in telling_words(text, &stems, vocabulary) {
            if keys.iter().all(|key| key.stem != word.entry.stem) {
                let is_bracketed = text[..word.bytes.start].contains(['(', '（']);
                keys.push(Key {
                    stem: word.entry.stem,
                    spelling: lexicon.fold(&text[word.bytes.clone()]),
                    weight,
                    is_bracketed,
                });
            }
        }
        let bits = keys
            .iter()
            .fold(0, |bits, key| bits | 1 << (key.stem >> 20 & 63));
        let names_subject = stems
            .content()
            .any(|word| vocabulary.is_subject(&word.entry));
        let is_pitch = stems.words.first().is_some_and(|word| word.entry.stock);
        let opens_as_furniture = stems.words.first().is_some_and(|word| word.entry.furniture);
        let weight = keys.iter().map(|key| key.weight).sum();
        (!keys.is_empty()).then_some(Self {
            text,
            source,
            keys,
            weight,
            names_subject,
            is_pitch,
            opens_as_furniture,
            bits,
        })
    }

    pub fn rank(&self) -> Option<u32> {
        self.source.map(|source| source.rank)
    }

    pub fn key(&self, stem: u64) -> Option<&Key> {
        self.keys.iter().find(|key| key.stem == stem)
    }

    /// The share of its weight that is in these words.
    pub fn share_in(&self, keys: &[&Key]) -> f32 {
        keys.iter()
            .filter_map(|key| self.key(key.stem))
            .map(|key| key.weight)
            .sum::<f32>()
            / self.weight
    }

    /// The weight that two lines share over the geometric mean of their weights, if it is over
    /// `alike`.
    pub fn likeness(&self, other: &Self, alike: f32) -> Option<f32> {
        if self.bits & other.bits == 0 {
            return None;
        }
        let shared: f32 = self
            .keys
            .iter()
            .filter_map(|key| Some((key.weight * other.key(key.stem)?.weight).sqrt()))
            .sum();
        let share = shared / (self.weight * other.weight).sqrt();
        (share > alike && (shared >= LEAST_SHARED || share > NEARLY_SAME)).then_some(share)
    }
}

fn telling_words<'a>(
    text: &str,
    stems: &'a Stems,
    vocabulary: &Vocabulary,
) -> Vec<(&'a Word, f32)> {
    let aside = text
        .find([':', '(', '—', '–', '：', '（'])
        .unwrap_or(text.len());
    let weighed = |word: &'a Word| {
        (
            word,
            vocabulary.salience(&word.entry) * if word.bytes.start < aside { 1.0 } else { ASIDE },
        )
    };
    let words: Vec<_> = stems
        .content()
        .filter(|word| !vocabulary.is_subject(&word.entry))
        .map(weighed)
        .collect();
    if !words.is_empty() || !is_question(text) || stems.content().next().is_none() {
        return words;
    }
    // "What is KEYWORD?" is a section, and mainly its first word tells it from "Why KEYWORD?".
    let function = stems
        .words
        .iter()
        .filter(|word| word.entry.role == Role::Function)
        .take(1);
    function
        .map(|word| (word, QUESTION_WORD))
        .chain(stems.content().last().map(|word| (word, 1.0)))
        .collect()
}

/// Without a leading emoji, "3.", "#3", "3)" or "Step 3:", or a last colon.
fn without_numbering(text: &str) -> &str {
    let text =
        text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"#¿¡\"“«‘'($€£".contains(c));
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || ":：".contains(c));
    let Some(digit) = text.find(|c: char| c.is_ascii_digit()) else {
        return text;
    };
    let label = text[..digit].trim_end_matches(['#', ' ']);
    let rest = &text[digit..];
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_marked = after
        .trim_start()
        .starts_with(['.', ')', ':', '-', '–', '—', '、', '|'])
        || text[..digit].contains('#');
    let stripped = after.trim_start_matches(|c: char| c.is_whitespace() || ".):-–—、|".contains(c));
    // "10-minute meals", "2.5 litres" and "B12: sources" have numbers of their own.
    let is_apart = after.len() - stripped.len() > 1
        || (!after.starts_with('-') && !stripped.starts_with(|c: char| c.is_ascii_digit()));
    let is_label = label.is_empty() || (label.len() < digit && !label.contains(' '));
    let is_numbering = is_marked
        && is_apart
        && is_label
        && rest.len() - after.len() <= LONGEST_NUMBERING
        && !stripped.is_empty();
    if is_numbering { stripped } else { text }
}

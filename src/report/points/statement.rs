//! The sentences that could make a point.

use rustc_hash::FxHashMap;

use super::clarity::Clarity;
use crate::language::meaning::{Meanings, Packed};
use crate::language::{Lexicon, Role, Word};
use crate::report::corpus::{SourcePage, Theme, Vocabulary};

/// Statements of the whole set, in equal shares. The search for agreement is quadratic in them.
const MOST_STATEMENTS: usize = 9000;
const FEWEST_CONTENT_WORDS: usize = 3;
/// A longer sentence says too many things to agree with any one.
const MOST_WORDS: usize = 70;

pub struct Statement<'a> {
    pub page: &'a SourcePage,
    pub text: &'a str,
    pub words: &'a [Word],
    /// With the theme taken off.
    pub meaning: Packed,
    /// The stems that tell it from other sentences on the topic, in order of stem, with their weights.
    pub telling: Vec<(u64, f32)>,
    /// How well it reads alone, from 0 to 1. `None` if it cannot be quoted.
    pub clarity: Option<f32>,
}

pub fn gather<'a>(
    set: &[&'a SourcePage],
    theme: &Theme,
    vocabulary: &Vocabulary,
    lexicon: &mut Lexicon,
) -> Vec<Statement<'a>> {
    let clarity = Clarity::new(lexicon);
    let mut statements = Vec::new();
    for &page in set {
        let (Some(prose), Some(meaning)) = (page.prose(), &page.meaning) else {
            continue;
        };
        let most = statements.len() + MOST_STATEMENTS / set.len();
        for (sentence, vector) in page.stems().sentences.iter().zip(&meaning.sentences) {
            let words = &page.stems().words[sentence.words.clone()];
            let mut telling = FxHashMap::default();
            for word in words.iter().filter(|word| word.entry.role == Role::Content) {
                if !vocabulary.is_in_keyword(&word.entry) && !word.entry.stock {
                    telling.insert(word.entry.stem, Meanings::weight(word.entry.zipf));
                }
            }
            let is_statement = sentence.heading.is_none()
                && !words[0].repeated
                && words.len() <= MOST_WORDS
                && telling.len() >= FEWEST_CONTENT_WORDS;
            if !is_statement || statements.len() == most {
                continue;
            }
            let mut telling: Vec<_> = telling.into_iter().collect();
            telling.sort_by_key(|(stem, _)| *stem);
            let text = prose[sentence.bytes.clone()].trim();
            statements.push(Statement {
                page,
                text,
                words,
                meaning: Packed::of(&theme.taken_off(vector)),
                telling,
                clarity: clarity.of(text, words),
            });
        }
    }
    statements
}

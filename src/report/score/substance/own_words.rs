//! What a text says in its own words, which are those that the report did not hand to its writer.
//!
//! Anyone can put the listed words into a text. Writing shows in the others: there are some, and
//! they are about the topic too.

use crate::language::meaning::{Meanings, Vector};
use crate::language::{Lexicon, Role, Word};
use crate::report::score::text::Text;

/// Where the report lists this share of the pages' own telling words, a draft may have no others.
const NEARLY_ALL: f32 = 0.85;
/// In listed words that have too few others beside them.
pub const LACK_PRICE: f32 = 3.0;
/// In writing on a topic, own words have a mean cosine with its theme of 0.08 to 0.16. Words that
/// were picked with no thought of it have about 0.02.
const LEAST_NEARNESS: f32 = 0.055;
/// In cosines short of that.
pub const STRAY_PRICE: f32 = 0.5;

fn is_telling(word: &Word) -> bool {
    word.entry.role == Role::Content && !word.entry.stock
}

/// How many of the telling words in these places are listed, and how many there are.
pub fn listed_and_all(
    text: Text,
    words: impl Iterator<Item = usize>,
    listed: &[bool],
) -> (usize, usize) {
    let telling: Vec<usize> = words
        .filter(|&at| is_telling(&text.stems.words[at]))
        .collect();
    let count = telling.iter().filter(|&&at| listed[at]).count();
    (count, telling.len())
}

/// For each of the sentences at `places`, how far it lacks own words. A text may lie three
/// quarters of the way from the `usual` share of listed words to all.
pub fn lack(text: Text, places: &[usize], listed: &[bool], usual: f32) -> Vec<f32> {
    let allowed = if usual < NEARLY_ALL {
        (usual + 3.0) / 4.0
    } else {
        1.0
    };
    let of_sentence = |&at: &usize| {
        let (count, all) = listed_and_all(text, text.sentences()[at].words.clone(), listed);
        count as f32 - allowed * all as f32
    };
    places.iter().map(of_sentence).collect()
}

/// For each of the sentences at `places`, how far its own words stray from the `theme`.
pub fn straying(
    text: Text,
    places: &[usize],
    listed: &[bool],
    theme: &Vector,
    meanings: &mut Meanings,
    lexicon: &mut Lexicon,
) -> Vec<f32> {
    let direction = theme.normalised();
    let mut evidence = Vec::new();
    for &at in places {
        let mut short = 0.0;
        for place in text.sentences()[at].words.clone() {
            let word = &text.stems.words[place];
            if word.entry.role == Role::Content && !listed[place] {
                let vector = meanings.word(text.spelling(word), lexicon);
                short += LEAST_NEARNESS - vector.dot(&direction);
            }
        }
        evidence.push(short);
    }
    evidence
}

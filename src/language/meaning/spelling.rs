//! A vector for any spelling: the table's own, an inflection's, or one made of the word's pieces and its letters.

use super::table::{self, Row};
use super::{DIMENSIONS, Vector};
use crate::language::split::is_ideograph;

/// Two words are taken for inflections if they share a root and the rest of each is an ending.
struct Likeness {
    shortest_root: usize,
    longest_ending: usize,
}

/// The table leaves out words that have an inflection this close with the same meaning.
const CLOSE: Likeness = Likeness {
    shortest_root: 5,
    longest_ending: 2,
};
/// A long root is seldom shared by chance, so it may have the long endings of verbs and cases.
const LOOSE: Likeness = Likeness {
    shortest_root: 7,
    longest_ending: 4,
};
/// The table's words with one root that are tried as its inflections.
const MOST_INFLECTIONS: usize = 64;
/// Shorter runs of letters are some language's word by chance.
const SHORTEST_PIECE: usize = 4;
/// No word in the table has more letters.
const LONGEST_PIECE: usize = 24;
/// What a compound's own spelling weighs beside its pieces, which weigh 1 if they cover all of it.
const SPELLING_WEIGHT: f32 = 0.5;

/// The unit vector of a folded word, or zero if the word means nothing by itself.
pub fn vector(word: &str) -> Vector {
    let word = word.strip_suffix("'s").unwrap_or(word);
    if !has_meaning(word) {
        return Vector::ZERO;
    }
    let row = table::find(word)
        .or_else(|| inflection(word, &CLOSE))
        .or_else(|| inflection(word, &LOOSE));
    match row {
        Some(row) => row.vector(),
        None => compound(word),
    }
}

/// Numbers have none, nor have elided articles ("l'") and Japanese particles and endings, which are in hiragana.
fn has_meaning(word: &str) -> bool {
    let is_hiragana = word.chars().all(|letter| matches!(letter, 'ぁ'..='ゟ'));
    word.contains(char::is_alphabetic) && !word.ends_with('\'') && !is_hiragana
}

/// Of the table's words that differ from `word` only in their ending, the shortest with the longest root.
fn inflection(word: &str, likeness: &Likeness) -> Option<Row> {
    let mut roots = prefixes(word, likeness.shortest_root).take(likeness.longest_ending + 1);
    roots.find_map(|root| {
        let (row, _) = table::starting_with(root)
            .take(MOST_INFLECTIONS)
            .map(|(row, ending)| (row, ending.chars().count()))
            .filter(|&(_, letters)| letters <= likeness.longest_ending)
            .min_by_key(|&(_, letters)| letters)?;
        Some(row)
    })
}

/// The known pieces of a word, from the left, with its spelling. The less the pieces cover, the more likely they are
/// chance, so their weight falls with the square of their share.
fn compound(word: &str) -> Vector {
    let mut pieces = Vector::ZERO;
    let mut covered = 0;
    let mut rest = word;
    while let Some(first) = rest.chars().next() {
        match first_piece(rest) {
            Some((row, length)) => {
                pieces.add_scaled(&row.vector(), length as f32);
                covered += length;
                rest = &rest[length..];
            }
            None => rest = &rest[first.len_utf8()..],
        }
    }
    let share = covered as f32 / word.len() as f32;
    let mut sum = pieces.normalised().scaled(share * share);
    sum.add_scaled(&arbitrary(word), SPELLING_WEIGHT);
    sum.normalised()
}

/// The longest word of the table that `text` starts with, and its length in bytes.
fn first_piece(text: &str) -> Option<(Row, usize)> {
    let is_chinese = text.starts_with(|letter| is_ideograph(letter) && !is_kana(letter));
    let shortest = if is_chinese { 1 } else { SHORTEST_PIECE };
    let beyond = text.char_indices().nth(LONGEST_PIECE);
    let head = beyond.map_or(text, |(end, _)| &text[..end]);
    prefixes(head, shortest).find_map(|piece| Some((table::find(piece)?, piece.len())))
}

fn is_kana(letter: char) -> bool {
    matches!(letter, 'ぁ'..='ヿ')
}

/// The beginnings of `text` that have `shortest` letters or more, longest first.
fn prefixes(text: &str, shortest: usize) -> impl Iterator<Item = &str> {
    let count = (text.chars().count() + 1).saturating_sub(shortest);
    let letters = text.char_indices().rev().take(count);
    letters.map(|(at, letter)| &text[..at + letter.len_utf8()])
}

/// A unit vector that only this spelling has, so that an unknown name is near itself and nothing else.
/// Its signs are the bits of the word's 128-bit FNV-1a hash, stirred so that each depends on every letter.
fn arbitrary(word: &str) -> Vector {
    const BASIS: u128 = 0x6C62_272E_07BB_0142_62B8_2175_6295_C58D;
    const PRIME: u128 = 0x0100_0000_0000_0000_0000_013B;
    let mut bits = word.bytes().fold(BASIS, |hash, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(PRIME)
    });
    for _ in 0..3 {
        bits = (bits ^ (bits >> 64)).wrapping_mul(BASIS);
    }
    let signs: [f32; DIMENSIONS] =
        std::array::from_fn(|bit| if (bits >> bit) & 1 == 1 { 1.0 } else { -1.0 });
    Vector(signs).normalised()
}

//! Sentences made from a template: the same frame again, with other listed words in its slots.

use rustc_hash::FxHashSet;

use crate::language::{Role, phrase_key};
use crate::report::score::runs::marked;
use crate::report::score::text::Text;

/// Stands for any row of listed words and numbers.
const SLOT: u64 = 0;
/// Frames are compared in pieces of this many words and slots.
const PIECE: usize = 3;
/// Prose reuses some pieces ("one of the"), but not this share of a sentence's words.
const USUAL_REUSE: f32 = 0.55;
/// In words beyond that share, so that a few parallel sentences go unmarked.
pub const PRICE: f32 = 6.0;
/// A text is largely templates if more than one sentence in this many is.
const TEMPLATES_ONE_IN: usize = 4;

/// For each of the sentences at `places`, how many more of its words than usual stand in a piece of
/// frame that another has. The first use of a frame is not held against it, unless the text is
/// largely made of templates.
pub fn evidence(text: Text, places: &[usize], listed: &[bool]) -> Vec<f32> {
    let forwards = reuse(text, places, listed);
    let templates = marked(&forwards, PRICE)
        .into_iter()
        .filter(|is| *is)
        .count();
    if templates * TEMPLATES_ONE_IN <= places.len() {
        return forwards;
    }
    let last_first: Vec<usize> = places.iter().rev().copied().collect();
    let backwards = reuse(text, &last_first, listed).into_iter().rev();
    forwards
        .into_iter()
        .zip(backwards)
        .map(|(one, other)| one.max(other))
        .collect()
}

/// The same, counting only the frames that came before in `places`.
fn reuse(text: Text, places: &[usize], listed: &[bool]) -> Vec<f32> {
    let mut seen = FxHashSet::default();
    let mut evidence = Vec::new();
    for &at in places {
        let token = |at: usize| match text.stems.words[at].entry {
            entry if listed[at] || entry.role == Role::Number => SLOT,
            entry => entry.stem,
        };
        let mut frame: Vec<u64> = text.sentences()[at].words.clone().map(token).collect();
        frame.dedup_by(|a, b| *a == SLOT && *b == SLOT);
        let key = |piece: &[u64]| phrase_key(piece.iter().map(|token| token.wrapping_add(1)));
        let keys: Vec<u64> = frame.windows(PIECE).map(key).collect();

        let mut is_reused = vec![false; frame.len()];
        for (start, key) in keys.iter().enumerate() {
            if seen.contains(key) {
                is_reused[start..start + PIECE].fill(true);
            }
        }
        seen.extend(keys);
        let words = frame.iter().zip(is_reused).filter(|(own, _)| **own != SLOT);
        let excess = words.map(|(_, is_reused)| f32::from(is_reused) - USUAL_REUSE);
        evidence.push(excess.sum());
    }
    evidence
}

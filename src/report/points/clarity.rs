//! Whether a sentence can be quoted alone, and how well it reads.

use crate::language::{Lexicon, Word};
use crate::report::corpus::excerpt;

const FEWEST_WORDS: usize = 7;

pub struct Clarity;

impl Clarity {
    pub fn new(_: &mut Lexicon) -> Self {
        Self
    }

    pub fn of(&self, text: &str, words: &[Word]) -> Option<f32> {
        let is_whole = excerpt(text).ends_with(['.', '。']);
        (is_whole && words.len() >= FEWEST_WORDS).then_some(1.0)
    }
}

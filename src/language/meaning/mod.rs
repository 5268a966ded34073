//! What words and sentences mean, as vectors from a built-in table. `../data/README.md` has its source.
//!
//! Each word has a [`Vector`]. A text's vector is the sum of its words', in which rare words weigh most, and texts
//! that say the same have vectors that point the same way. Word order, negation and numbers play no part.
//! [`Packed`] is a vector's direction in a form that is quick to compare and small to store.
//!
//! The table comes from a model, so only text that may reach a model may be put through it.

mod packed;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod vector;

use rustc_hash::FxHashMap;

pub use packed::Packed;
pub use table::EDITION;
pub use vector::{DIMENSIONS, Vector};

use super::{Language, Lexicon, Word};

/// A word that is used at this rate in its language has half the weight of a rare one.
const HALF_WEIGHT_RATE: f64 = 0.001;
/// The table of frequencies holds Zipf values in this many steps to a unit.
const STEPS_PER_ZIPF: f32 = 25.0;
/// The ratio of one step: ten to the power of 1/25.
const STEP_RATIO: f64 = 1.096_478_196_143_185;

/// The weight at each step of frequency, by multiplication, since `powf` differs among machines.
const WEIGHTS: [f32; 256] = {
    let mut weights = [0.0; 256];
    let mut rate = 1e-9;
    let mut step = 0;
    while step < weights.len() {
        weights[step] = (HALF_WEIGHT_RATE / (HALF_WEIGHT_RATE + rate)) as f32;
        rate *= STEP_RATIO;
        step += 1;
    }
    weights
};

/// Looks vectors up, and remembers them by hash, so that it never holds a page's words.
#[derive(Default)]
pub struct Meanings {
    seen: FxHashMap<u64, Vector>,
}

impl Meanings {
    /// Whether the table was made for `language`. In any other, texts are near mainly by the words that they share.
    pub fn covers(language: Language) -> bool {
        table::LANGUAGES.contains(&language.code())
    }

    /// What a word of frequency `zipf` adds to a text's vector: 1 for the rarest, and next to nothing for "the".
    pub fn weight(zipf: f32) -> f32 {
        let step = (zipf * STEPS_PER_ZIPF).round() as u8;
        WEIGHTS[usize::from(step)]
    }

    /// The unit vector of one word, or zero for a number or a particle.
    pub fn word(&mut self, word: &str, lexicon: &mut Lexicon) -> &Vector {
        let entry = lexicon.entry(word);
        self.look_up(word, entry.form, lexicon)
    }

    /// The unit vector of `words`, whose places are in `text`. It is zero if none of them has a vector.
    pub fn words<'a>(
        &mut self,
        words: impl IntoIterator<Item = &'a Word>,
        text: &str,
        lexicon: &Lexicon,
    ) -> Vector {
        let mut sum = Vector::ZERO;
        for word in words {
            let vector = self.look_up(&text[word.bytes.clone()], word.entry.form, lexicon);
            sum.add_scaled(vector, Self::weight(word.entry.zipf));
        }
        sum.normalised()
    }

    /// The same for a text that has not been split into words.
    pub fn text(&mut self, text: &str, lexicon: &mut Lexicon) -> Vector {
        let mut sum = Vector::ZERO;
        for bytes in lexicon.words(text) {
            let word = &text[bytes];
            let entry = lexicon.entry(word);
            let vector = self.look_up(word, entry.form, lexicon);
            sum.add_scaled(vector, Self::weight(entry.zipf));
        }
        sum.normalised()
    }

    fn look_up(&mut self, word: &str, form: u64, lexicon: &Lexicon) -> &Vector {
        self.seen
            .entry(form)
            .or_insert_with(|| spelling::vector(&lexicon.bare(word)))
    }
}

//! What the pages mean, as vectors.
//!
//! All sentences on one topic point much the same way. That way is the [`Theme`], and with it taken
//! off, two sentences are near only if they say the same thing about the topic.

use crate::language::meaning::{EDITION, Meanings, Packed, Vector};
use crate::language::{Lexicon, Stems};
use crate::report::model::StoredTheme;

/// Sentences of one page that get a vector: about 25,000 words, and 750 kB.
const MOST_SENTENCES: usize = 1500;
/// The share of the theme that is taken off a sentence. With all of it off, a sentence that states
/// the theme itself would be left with noise.
const THEME_SHARE: f32 = 0.8;
/// Steps to a unit in a stored length.
const LENGTH_STEPS: f32 = 1000.0;

/// The meaning of one open page.
pub struct PageMeaning {
    /// The unit vector of each of the first sentences and headings, in the order of
    /// [`Stems::sentences`].
    pub sentences: Vec<Vector>,
    /// Their mean, in which a repeated sentence counts once.
    pub mean: Vector,
}

impl PageMeaning {
    pub fn of(stems: &Stems, text: &str, meanings: &mut Meanings, lexicon: &Lexicon) -> Self {
        let mut sentences = Vec::new();
        let mut sum = Vector::ZERO;
        let mut counted = 0_u32;
        for sentence in stems.sentences.iter().take(MOST_SENTENCES) {
            let words = &stems.words[sentence.words.clone()];
            let vector = meanings.words(words, text, lexicon);
            if !words[0].repeated && !vector.is_zero() {
                sum.add(&vector);
                counted += 1;
            }
            sentences.push(vector);
        }
        let mean = sum.scaled(1.0 / counted.max(1) as f32);
        Self { sentences, mean }
    }
}

/// The mean meaning of some pages, each weighing the same.
#[derive(Clone, Debug)]
pub struct Theme {
    stored: StoredTheme,
    /// Made from `stored`, so that a report scores alike before and after it is stored.
    mean: Vector,
}

impl Theme {
    pub fn of<'a>(pages: impl IntoIterator<Item = &'a PageMeaning>) -> Self {
        let mean = Vector::mean(pages.into_iter().map(|page| &page.mean));
        Self::unpacked(StoredTheme {
            direction: Packed::of(&mean),
            length: (mean.length() * LENGTH_STEPS).round() as u32,
            edition: EDITION,
        })
    }

    /// `None` if another table of word vectors made it, since no vector of today compares with it.
    pub fn restored(stored: &StoredTheme) -> Option<Self> {
        (stored.edition == EDITION).then(|| Self::unpacked(stored.clone()))
    }

    pub fn stored(&self) -> StoredTheme {
        self.stored.clone()
    }

    pub fn mean(&self) -> &Vector {
        &self.mean
    }

    /// What sets a sentence apart within the theme, as a unit vector. Points are compared so.
    pub fn taken_off(&self, sentence: &Vector) -> Vector {
        sentence.without(&self.mean, THEME_SHARE)
    }

    fn unpacked(stored: StoredTheme) -> Self {
        let length = stored.length as f32 / LENGTH_STEPS;
        let mean = stored.direction.vector().scaled(length);
        Self { stored, mean }
    }
}

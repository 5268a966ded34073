//! The two lossy forms in which a page's text is kept. Both see only the stems of content words, so
//! that changing an ending, a number or a small word hides nothing.

use crate::language::{Role, Stems, Word, phrase_key};

/// Content words in a run.
pub const RUN: usize = 3;
/// With these, the filter claims about one run in 300 that it was never given.
const BITS_PER_RUN: usize = 12;
const PROBES: u64 = 6;

/// A quotation of fewer stems is too easily said again by chance.
const FEWEST_STEMS: u32 = 5;
/// A sentence holds a quotation of `LONG_QUOTATION` stems or more if it has this share of them.
const HELD_STEMS: f32 = 0.9;
const LONG_QUOTATION: u32 = 8;

/// A run of content words.
pub struct Run {
    pub key: u64,
    /// The places of its first and last word in the text.
    pub first: usize,
    pub last: usize,
}

/// The runs that are sampled, which is the same half in every text. Headings are passed over,
/// since the outline invites a writer to use them.
pub fn sampled_runs(text: &Stems) -> Vec<Run> {
    let prose = text.sentences.iter().filter(|own| own.heading.is_none());
    let places: Vec<usize> = prose
        .flat_map(|sentence| sentence.words.clone())
        .filter(|&at| text.words[at].entry.role == Role::Content && !text.words[at].repeated)
        .collect();
    let run = |places: &[usize]| Run {
        key: phrase_key(places.iter().map(|&at| text.words[at].entry.stem)),
        first: places[0],
        last: places[RUN - 1],
    };
    let runs = places.windows(RUN).map(run);
    runs.filter(|run| run.key >> 63 == 0).collect()
}

/// A Bloom filter of `keys`.
pub fn filter(keys: &[u64]) -> Vec<u8> {
    let mut filter = vec![0; (keys.len() * BITS_PER_RUN).div_ceil(8)];
    for &key in keys {
        for (byte, bit) in probes(key, filter.len()) {
            filter[byte] |= bit;
        }
    }
    filter
}

pub fn is_in_filter(filter: &[u8], key: u64) -> bool {
    !filter.is_empty() && probes(key, filter.len()).all(|(byte, bit)| filter[byte] & bit != 0)
}

fn probes(key: u64, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
    (0..PROBES).map(move |probe| {
        let hash = phrase_key([key, probe, key]);
        let place = ((hash >> 32) * (8 * bytes as u64)) >> 32;
        ((place / 8) as usize, 1 << (place % 8))
    })
}

/// The stems of a sentence, in no order. Hundreds of a language's stems share each bit.
#[derive(Clone, Copy)]
pub struct StemBits(pub u128);

impl StemBits {
    pub fn of(words: &[Word]) -> Self {
        let content = words.iter().filter(|word| word.entry.role == Role::Content);
        let bits = content.map(|word| 1 << (phrase_key([word.entry.stem]) >> 57));
        Self(bits.fold(0, |all, bit| all | bit))
    }

    pub fn can_be_echoed(self) -> bool {
        self.0.count_ones() >= FEWEST_STEMS
    }

    /// Whether this sentence is `quotation`, lightly edited, shuffled or padded. It is the first
    /// two if the share `same` of the stems of both is in both.
    pub fn echoes(self, quotation: Self, same: f32) -> bool {
        let own = self.0.count_ones();
        let quoted = quotation.0.count_ones();
        let shared = (self.0 & quotation.0).count_ones();
        let is_same = 2.0 * shared as f32 >= same * (own + quoted) as f32;
        // A very long sentence sets so many bits that it would hold anything.
        let is_held = quoted >= LONG_QUOTATION
            && own <= 3 * quoted
            && shared as f32 >= HELD_STEMS * quoted as f32;
        shared >= FEWEST_STEMS && (is_same || is_held)
    }
}

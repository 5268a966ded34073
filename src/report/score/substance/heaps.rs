//! Heaps of the words that the report lists: too few other words, or listed ones in long rows.
//!
//! How much of either is usual depends on the language and the topic, so the pages set the limits.

use crate::language::{Role, Word};
use crate::report::score::text::Text;

/// This many listed words with nothing but punctuation between them are a row.
const ROW: usize = 3;
/// Where the pages themselves reach this percentage, a draft is allowed any.
const NEARLY_ALL: u32 = 85;
/// In words beyond what is allowed.
pub const PRICE: f32 = 6.0;

/// How many words of some kind have a property.
#[derive(Clone, Copy, Default)]
pub struct Share {
    part: usize,
    whole: usize,
}

impl Share {
    pub fn percent(shares: impl Iterator<Item = Self>) -> u32 {
        let mut all = Self::default();
        for share in shares {
            all.part += share.part;
            all.whole += share.whole;
        }
        (100 * all.part / all.whole.max(1)) as u32
    }

    /// The words beyond what is allowed, which is `slack` of the way from the `usual` percentage to
    /// all of them.
    fn excess(self, usual: u32, slack: f32) -> f32 {
        let usual = if usual < NEARLY_ALL { usual } else { 100 } as f32 / 100.0;
        self.part as f32 - (usual + slack * (1.0 - usual)) * self.whole as f32
    }
}

/// One sign of a heap.
pub struct Sign {
    /// Of a sentence's words, and whether each is listed.
    count: fn(&[Word], &[bool]) -> Share,
    slack: f32,
}

/// The telling words that are listed.
pub const LISTED: Sign = Sign {
    count: listed_share,
    slack: 0.7,
};
/// The listed words that stand in rows.
pub const IN_ROWS: Sign = Sign {
    count: row_share,
    slack: 0.45,
};

impl Sign {
    /// In the sentence at `at`. `listed` has a flag for each word of the text.
    pub fn share(&self, text: Text, at: usize, listed: &[bool]) -> Share {
        let sentence = &text.sentences()[at];
        (self.count)(text.words(sentence), &listed[sentence.words.clone()])
    }

    /// For each of the sentences at `places`, how far it is beyond the pages' `usual` percentage.
    pub fn evidence(&self, text: Text, places: &[usize], listed: &[bool], usual: u32) -> Vec<f32> {
        let excess = |&at: &usize| self.share(text, at, listed).excess(usual, self.slack);
        places.iter().map(excess).collect()
    }
}

fn listed_share(words: &[Word], listed: &[bool]) -> Share {
    let mut share = Share::default();
    for (word, &is_listed) in words.iter().zip(listed) {
        if word.entry.role == Role::Content && (is_listed || !word.entry.stock) {
            share.whole += 1;
            share.part += usize::from(is_listed);
        }
    }
    share
}

/// A whole sentence counts as at most two rows, so that one honest list is never a heap.
fn row_share(_words: &[Word], listed: &[bool]) -> Share {
    let rows = listed.chunk_by(|a, b| a == b).filter(|row| row[0]);
    let lengths: Vec<usize> = rows.map(<[bool]>::len).collect();
    let in_rows: usize = lengths.iter().filter(|length| **length >= ROW).sum();
    let apart = lengths.iter().sum::<usize>() - in_rows;
    let part = in_rows.min(2 * ROW);
    Share {
        part,
        whole: part + apart,
    }
}

//! The built-in words and their vectors, read where they lie. `scripts/word_vectors.py` describes the layout.

use std::sync::LazyLock;

use super::{DIMENSIONS, Vector};

/// Names the table. Vectors from two editions cannot be compared, so this is stored with any that are kept.
pub const EDITION: u32 = 1;
/// The languages whose words are in the table.
pub const LANGUAGES: [&str; 11] = [
    "en", "pt", "de", "es", "fr", "it", "nl", "ro", "ru", "zh", "ja",
];

/// A vector is cut into this many parts, and each part is stored as the number of a centre.
const PARTS: usize = 32;
const PART_DIMENSIONS: usize = DIMENSIONS / PARTS;
const CENTRES: usize = 256;
const WORDS_PER_BLOCK: usize = 16;

static BYTES: &[u8] = include_bytes!("../data/vectors.bin");
static TABLE: LazyLock<Table> = LazyLock::new(Table::locate);

struct Table {
    centres: &'static [[u8; 2]],
    codes: &'static [[u8; PARTS]],
    block_starts: &'static [[u8; 4]],
    text: &'static [u8],
}

impl Table {
    fn locate() -> Self {
        let count = u32::from_le_bytes([BYTES[0], BYTES[1], BYTES[2], BYTES[3]]) as usize;
        let (centres, rest) = BYTES[4..].split_at(CENTRES * DIMENSIONS * 2);
        let (codes, rest) = rest.split_at(count * PARTS);
        let (block_starts, text) = rest.split_at(count.div_ceil(WORDS_PER_BLOCK) * 4);
        Self {
            centres: centres.as_chunks().0,
            codes: codes.as_chunks().0,
            block_starts: block_starts.as_chunks().0,
            text,
        }
    }

    fn words_from(&self, start: [u8; 4]) -> impl Iterator<Item = &'static [u8]> + use<> {
        let text: &'static [u8] = self.text;
        text[u32::from_le_bytes(start) as usize..].split(|&byte| byte == b'\n')
    }
}

/// A word's place in the table.
#[derive(Clone, Copy)]
pub struct Row(usize);

impl Row {
    /// Of length 1.
    pub fn vector(self) -> Vector {
        let codes = &TABLE.codes[self.0];
        let values = std::array::from_fn(|dimension| {
            let part = dimension / PART_DIMENSIONS;
            let centre = part * CENTRES + usize::from(codes[part]);
            let value = TABLE.centres[centre * PART_DIMENSIONS + dimension % PART_DIMENSIONS];
            f32::from(i16::from_le_bytes(value))
        });
        Vector(values).normalised()
    }
}

/// The row of a folded word.
pub fn find(word: &str) -> Option<Row> {
    let (row, ending) = starting_with(word).next()?;
    ending.is_empty().then_some(row)
}

/// Each word that starts with `prefix`, in order: its row, and what follows the prefix.
pub fn starting_with(prefix: &str) -> impl Iterator<Item = (Row, &'static str)> {
    let prefix = prefix.as_bytes();
    let block = TABLE
        .block_starts
        .partition_point(|&start| TABLE.words_from(start).next() <= Some(prefix))
        .saturating_sub(1);
    let rows = block * WORDS_PER_BLOCK..TABLE.codes.len();
    rows.zip(TABLE.words_from(TABLE.block_starts[block]))
        .skip_while(move |&(_, word)| word < prefix)
        .map_while(move |(row, word)| {
            let ending = std::str::from_utf8(word.strip_prefix(prefix)?).ok()?;
            Some((Row(row), ending))
        })
}

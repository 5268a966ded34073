//! The table that the forests read: a row for each segment, a byte for each measure.

use std::ops::Range;

/// Columns are padded to a multiple of this many bytes, the width of a vector instruction.
const VECTOR_BYTES: usize = 32;
/// Room is made at once for this many columns.
const EXPECTED_COLUMNS: usize = 256;

pub struct Columns {
    pub rows: usize,
    /// Column after column.
    pub bytes: Vec<u8>,
}

impl Columns {
    pub fn new(rows: usize) -> Self {
        Self {
            rows,
            bytes: Vec::with_capacity((rows + VECTOR_BYTES) * EXPECTED_COLUMNS),
        }
    }

    /// A column's length, padded to whole vectors.
    pub fn stride(&self) -> usize {
        self.rows.next_multiple_of(VECTOR_BYTES)
    }

    pub fn column(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride()..][..self.stride()]
    }

    pub fn add<T: Into<u8>>(&mut self, value: impl Fn(usize) -> T) {
        let end = self.bytes.len() + self.stride();
        self.bytes
            .extend((0..self.rows).map(|row| value(row).into()));
        self.bytes.resize(end, 0);
    }

    /// Adds the value of the row that lies `offset` away, or 0 past the page's ends.
    pub fn add_neighbour(&mut self, offset: isize, value: impl Fn(usize) -> u8) {
        let rows = self.rows;
        self.add(|row| {
            row.checked_add_signed(offset)
                .filter(|&other| other < rows)
                .map_or(0, &value)
        });
    }

    /// The rows up to `reach` before this one, and those after it.
    pub fn windows(rows: usize, row: usize, reach: usize) -> [Range<usize>; 2] {
        [
            row.saturating_sub(reach)..row,
            row + 1..(row + 1 + reach).min(rows),
        ]
    }
}

/// An amount on a logarithmic scale, eight steps to a doubling: a float's exponent and first three
/// bits.
pub fn size(amount: f32) -> u8 {
    (((amount.max(0.0) + 1.0).to_bits() >> 20) - (127 << 3)).min(255) as u8
}

pub fn count(number: usize) -> u8 {
    size(number as f32)
}

/// How far `to` lies from `from`, with 128 for no distance.
pub fn offset(from: f32, to: f32) -> u8 {
    let distance = size((to - from).abs()).min(127);
    if to < from {
        128 - distance
    } else {
        128 + distance
    }
}

/// From 1 for none of the whole to 255 for all of it; 0 if there is no whole.
pub fn share(part: f32, whole: f32) -> u8 {
    if whole > 0.0 {
        (1.0 + part / whole * 254.0) as u8
    } else {
        0
    }
}

/// An amount for each segment, summed over any range at once.
pub struct Sums(Vec<f64>);

impl Sums {
    pub fn of(amounts: impl Iterator<Item = f32>) -> Self {
        let mut sum = 0.0;
        let running = amounts.map(|amount| {
            sum += f64::from(amount);
            sum
        });
        Self([0.0].into_iter().chain(running).collect())
    }

    pub fn over(&self, range: &Range<usize>) -> f32 {
        (self.0[range.end] - self.0[range.start]) as f32
    }

    pub fn at(&self, row: usize) -> f32 {
        self.over(&(row..row + 1))
    }

    pub fn before(&self, row: usize) -> f32 {
        self.0[row] as f32
    }

    pub fn total(&self) -> f32 {
        self.before(self.0.len() - 1)
    }
}

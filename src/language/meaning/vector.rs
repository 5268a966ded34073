//! Arithmetic on vectors. Every sum is in a fixed order, so that all machines give the same bits.

/// The numbers in a vector.
pub const DIMENSIONS: usize = 128;
/// Sums that are kept apart in a dot product, so that the processor can do them at once.
const LANES: usize = 16;

/// The meaning of a word or a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Vector(pub(super) [f32; DIMENSIONS]);

impl Vector {
    /// No meaning. Its cosine with anything is 0.
    pub const ZERO: Self = Self([0.0; DIMENSIONS]);

    /// The mean of `vectors`, or zero if there are none.
    pub fn mean<'a>(vectors: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::ZERO;
        let mut count = 0_usize;
        for vector in vectors {
            sum.add(vector);
            count += 1;
        }
        sum.scaled(1.0 / count.max(1) as f32)
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub fn add(&mut self, other: &Self) {
        self.add_scaled(other, 1.0);
    }

    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        for (value, added) in self.0.iter_mut().zip(&other.0) {
            *value += added * factor;
        }
    }

    pub fn scaled(&self, factor: f32) -> Self {
        Self(self.0.map(|value| value * factor))
    }

    /// The same direction at length 1. Zero stays zero.
    pub fn normalised(&self) -> Self {
        let length = self.length();
        if length > 0.0 {
            self.scaled(1.0 / length)
        } else {
            Self::ZERO
        }
    }

    /// The unit vector of what is left when `share` of `other` is taken off. With a topic's mean as `other`, that is
    /// what sets a sentence apart within the topic. Zero stays zero.
    pub fn without(&self, other: &Self, share: f32) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        let mut rest = self.clone();
        rest.add_scaled(other, -share);
        rest.normalised()
    }

    pub fn length(&self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Of unit vectors, this is their cosine.
    pub fn dot(&self, other: &Self) -> f32 {
        let (ours, _) = self.0.as_chunks::<LANES>();
        let (theirs, _) = other.0.as_chunks::<LANES>();
        let mut sums = [0.0; LANES];
        for (ours, theirs) in ours.iter().zip(theirs) {
            for lane in 0..LANES {
                sums[lane] += ours[lane] * theirs[lane];
            }
        }
        sums.iter().sum()
    }

    /// From -1 to 1, whatever the lengths.
    pub fn cosine(&self, other: &Self) -> f32 {
        let lengths = self.length() * other.length();
        if lengths > 0.0 {
            self.dot(other) / lengths
        } else {
            0.0
        }
    }
}

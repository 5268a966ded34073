//! A vector's direction in whole numbers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DIMENSIONS, Vector};

/// The largest component is scaled to this, so that each fits a byte.
const LARGEST: f32 = 127.0;

/// The direction of a text's meaning, stored as one signed byte for each dimension, in base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(with = "String")]
pub struct Packed {
    /// Wider than the values need, since every processor multiplies and adds 16-bit pairs in one step.
    values: [i16; DIMENSIONS],
    inverse_length: f32,
}

/// A stored vector was damaged.
#[derive(Debug, thiserror::Error)]
#[error("a stored vector must be {DIMENSIONS} bytes in base64")]
pub struct Malformed;

impl Packed {
    pub fn of(vector: &Vector) -> Self {
        let sizes = vector.0.iter().map(|value| value.abs());
        let largest = sizes.fold(0.0, f32::max);
        let factor = if largest > 0.0 {
            LARGEST / largest
        } else {
            0.0
        };
        Self::new(vector.0.map(|value| (value * factor).round() as i8))
    }

    /// Within about 0.005 of the cosine of the vectors that were packed.
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 * (self.inverse_length * other.inverse_length)
    }

    /// The direction at length 1: the length that was packed is not kept.
    pub fn vector(&self) -> Vector {
        Vector(self.values.map(f32::from)).scaled(self.inverse_length)
    }

    fn new(values: [i8; DIMENSIONS]) -> Self {
        let values = values.map(i16::from);
        let length = (dot(&values, &values) as f32).sqrt();
        Self {
            values,
            inverse_length: if length > 0.0 { 1.0 / length } else { 0.0 },
        }
    }
}

fn dot(ours: &[i16; DIMENSIONS], theirs: &[i16; DIMENSIONS]) -> i32 {
    let pairs = ours.iter().zip(theirs);
    pairs.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

impl From<Packed> for String {
    fn from(packed: Packed) -> Self {
        STANDARD_NO_PAD.encode(packed.values.map(|value| value as u8))
    }
}

impl TryFrom<String> for Packed {
    type Error = Malformed;

    fn try_from(text: String) -> Result<Self, Malformed> {
        let bytes = STANDARD_NO_PAD.decode(text).map_err(|_| Malformed)?;
        let bytes = <[u8; DIMENSIONS]>::try_from(bytes).map_err(|_| Malformed)?;
        Ok(Self::new(bytes.map(u8::cast_signed)))
    }
}

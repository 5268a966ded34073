//! The learned part: one weight for each feature and genre, which `scripts/page_types/train.py`
//! writes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::features::Features;

/// The broad kinds of page, in the order of each feature's weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    Article,
    Category,
    Documentation,
    Forum,
    Listing,
    Product,
    Service,
}

pub const GENRES: [Genre; 7] = [
    Genre::Article,
    Genre::Category,
    Genre::Documentation,
    Genre::Forum,
    Genre::Listing,
    Genre::Product,
    Genre::Service,
];

/// Log-odds for each of [`GENRES`].
pub type Odds = [f64; GENRES.len()];

#[derive(Deserialize)]
struct Weights {
    bias: Odds,
    features: BTreeMap<String, Odds>,
}

static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    serde_json::from_str(include_str!("weights.json")).expect("the built-in weights are valid")
});

pub fn odds(features: &Features) -> Odds {
    let mut odds = SHIPPED.bias;
    for (name, value) in &features.0 {
        let weights = SHIPPED.features.get(name).into_iter().flatten();
        for (sum, weight) in odds.iter_mut().zip(weights) {
            *sum += weight * value;
        }
    }
    odds
}

//! The chance that two headings are one section, from a network with one hidden layer.
//! `scripts/outline/train.py` learns its weights.

use std::sync::LazyLock;

use serde::Deserialize;

use super::pairs::FEATURES;

pub static SHIPPED: LazyLock<Network> = LazyLock::new(|| {
    serde_json::from_str(include_str!("network.json")).expect("the built-in weights are tested")
});

#[derive(Deserialize)]
pub struct Network {
    units: Vec<Unit>,
    bias: f32,
}

/// A weighted sum of the features, which counts only where it is above zero.
#[derive(Deserialize)]
struct Unit {
    weights: Vec<f32>,
    bias: f32,
    output: f32,
}

impl Network {
    pub fn chance(&self, features: &[f32; FEATURES]) -> f32 {
        let outputs = self.units.iter().map(|unit| unit.output(features));
        let log_odds = self.bias + outputs.sum::<f32>();
        1.0 / (1.0 + (-log_odds).exp())
    }
}

impl Unit {
    fn output(&self, features: &[f32; FEATURES]) -> f32 {
        let products = self
            .weights
            .iter()
            .zip(features)
            .map(|(weight, value)| weight * value);
        (self.bias + products.sum::<f32>()).max(0.0) * self.output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_fit_the_features() {
        assert!(!SHIPPED.units.is_empty());
        assert!(
            SHIPPED
                .units
                .iter()
                .all(|unit| unit.weights.len() == FEATURES)
        );
    }
}

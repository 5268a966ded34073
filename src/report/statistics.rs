//! Quantiles of a measure over pages.

use super::model::Spread;

/// Fewer pages give no ranges and no score.
pub const FEWEST_PAGES: usize = 3;

/// The value `share` of the way through `sorted`, between two values if it falls there.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or_default();
    at(place.floor()) + (at(place.ceil()) - at(place.floor())) * place.fract()
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

impl Spread {
    /// `None` for too few values.
    pub(super) fn of(values: impl IntoIterator<Item = u32>) -> Option<Self> {
        let values = sorted(values.into_iter().map(f64::from));
        (values.len() >= FEWEST_PAGES).then(|| Self::of_sorted(&values))
    }

    pub(super) fn of_sorted(values: &[f64]) -> Self {
        let at = |share| quantile(values, share).round() as u32;
        Self {
            min: at(0.0),
            low: at(0.25),
            median: at(0.5),
            high: at(0.75),
            max: at(1.0),
        }
    }
}

/// Rounds to one decimal place.
pub fn tenths(points: f64) -> f64 {
    (points * 10.0).round() / 10.0
}

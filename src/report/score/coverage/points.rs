//! Which points a text makes, in any wording.

use std::sync::LazyLock;

use super::reading::Reading;
use crate::language::Language;
use crate::language::meaning::Packed;
use crate::report::figures::{Amount, FigureReader};
use crate::report::model::{Coverage, Point};

/// A statement this near to a point makes it, and one this near touches on it.
const MAKES: f32 = 0.58;
const TOUCHES: f32 = 0.36;
/// Less will do for one that gives a figure of the point, or two, since few do so by chance.
const MAKES_WITH_FIGURE: f32 = 0.32;
const MAKES_WITH_FIGURES: f32 = 0.15;
/// A statement earns for this many points at most: the nearest.
const MOST_POINTS: usize = 2;

/// Reads the form in which a report stores its figures.
static STORED_FIGURES: LazyLock<FigureReader> =
    LazyLock::new(|| FigureReader::new(Language::default()));

/// A point that a text should make.
pub struct PointGoal {
    meaning: Option<Packed>,
    figures: Vec<Amount>,
    /// How many pages make it.
    pub weight: f64,
}

impl PointGoal {
    pub fn of(point: &Point) -> Self {
        let values = point.figures.iter().map(|figure| &figure.value);
        let amounts = values.flat_map(|value| STORED_FIGURES.read(value));
        Self {
            meaning: point.meaning.clone(),
            figures: amounts.map(|(amount, _)| amount).collect(),
            weight: point.ranks.len() as f64,
        }
    }

    fn coverage(&self, nearness: f32, given: &[Amount]) -> Coverage {
        let is_its = |own: &&Amount| self.figures.iter().any(|figure| own.agrees_with(figure));
        let least = match given.iter().filter(is_its).count() {
            0 => f32::INFINITY,
            1 => MAKES_WITH_FIGURE,
            _ => MAKES_WITH_FIGURES,
        };
        if nearness >= least {
            Coverage::Covered
        } else if nearness < TOUCHES {
            Coverage::Missing
        } else if nearness < MAKES {
            Coverage::Mentioned
        } else if self.figures.is_empty() {
            Coverage::Covered
        } else {
            Coverage::NoFigure
        }
    }
}

pub fn points_covered(
    goals: &[PointGoal],
    reading: &Reading,
    figures: &FigureReader,
) -> Vec<Coverage> {
    let mut found = vec![Coverage::Missing; goals.len()];
    for statement in &reading.statements {
        let nearness = |goal: &PointGoal| statement.nearness(goal.meaning.as_ref()).unwrap_or(0.0);
        let all = goals.iter().map(nearness).enumerate();
        let mut near: Vec<_> = all
            .filter(|(_, near)| *near >= MAKES_WITH_FIGURES)
            .collect();
        if near.is_empty() {
            continue;
        }
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        let amounts = figures.read(reading.text.wording(statement.sentence));
        let given: Vec<Amount> = amounts.into_iter().map(|(amount, _)| amount).collect();
        let earned = near
            .into_iter()
            .map(|(point, nearness)| (point, goals[point].coverage(nearness, &given)))
            .filter(|(_, coverage)| *coverage != Coverage::Missing);
        for (point, coverage) in earned.take(MOST_POINTS) {
            found[point] = found[point].or_better(coverage);
        }
    }
    found
}

//! Sharing 100 points among the parts of the score, and what each goal that is left would add.

use crate::report::model::{Aspect, Coverage, ScorePart};
use crate::report::statistics::tenths;

const FULL_SCORE: f64 = 100.0;
/// The credit for a goal that is touched on, and for a point that is made without its figure.
const MENTIONED: f64 = 0.5;
const NO_FIGURE: f64 = 0.7;
/// Terms, names and headings are easy to work in, and points are not. So a text that makes no point
/// keeps this share of what the other parts give, and all once it has `ENOUGH_POINTS` of that part.
const WITHOUT_POINTS: f64 = 0.4;
const ENOUGH_POINTS: f64 = 0.4;
/// Fewer points are too few to judge the rest by.
const FEWEST_POINTS: usize = 8;

/// How one part is paid.
struct Rate {
    /// Its points before the parts are scaled to 100.
    most: f64,
    /// The same for each goal, so that a lone question cannot carry a whole part.
    most_for_each: f64,
    /// The share of its weight that earns all. No page covers everything that ten pages share.
    enough: f64,
}

impl Rate {
    fn of(aspect: Aspect) -> Self {
        let (most, most_for_each, enough) = match aspect {
            Aspect::Points => (45.0, 3.0, 0.7),
            Aspect::Outline => (20.0, 3.0, 0.85),
            Aspect::Names => (15.0, 1.0, 0.75),
            Aspect::Terms => (15.0, 15.0, 0.85),
            Aspect::Questions => (5.0, 1.5, 0.85),
            Aspect::Length => (0.0, 0.0, 1.0),
        };
        Self {
            most,
            most_for_each,
            enough,
        }
    }
}

/// One point, name, term, section or question.
pub struct Goal {
    /// How much it counts beside the other goals of its part. 0 if it is not scored.
    pub weight: f64,
    /// How far the text meets it, 0 to 1.
    pub credit: f64,
}

/// The goals of one kind.
pub struct Part {
    aspect: Aspect,
    goals: Vec<Goal>,
    /// How many of them are scored.
    scored: usize,
    /// Its points before scaling.
    worth: f64,
    /// The weight that earns all of them, and the weight that the text has.
    needed: f64,
    earned: f64,
}

impl Part {
    pub fn new(aspect: Aspect, goals: Vec<Goal>) -> Self {
        let rate = Rate::of(aspect);
        let scored = goals.iter().filter(|goal| goal.weight > 0.0).count();
        Self {
            aspect,
            scored,
            worth: rate.most.min(rate.most_for_each * scored as f64),
            needed: rate.enough * goals.iter().map(|goal| goal.weight).sum::<f64>(),
            earned: goals.iter().map(|goal| goal.weight * goal.credit).sum(),
            goals,
        }
    }

    /// Of goals with these weights, which a text covers as `found` says.
    pub fn covered(aspect: Aspect, weights: impl Iterator<Item = f64>, found: &[Coverage]) -> Self {
        let goal = |(weight, found): (f64, &Coverage)| Goal {
            weight,
            credit: match found {
                Coverage::Covered => 1.0,
                Coverage::NoFigure => NO_FIGURE,
                Coverage::Mentioned => MENTIONED,
                Coverage::Missing | Coverage::NotScored => 0.0,
            },
        };
        Self::new(aspect, weights.zip(found).map(goal).collect())
    }
}

/// What meeting one goal in full would add to the score.
pub struct Gain {
    pub part: Aspect,
    /// The goal's place in its part.
    pub index: usize,
    pub points: f64,
}

/// The parts that have something to score. One with little gives its share to the others.
pub struct Tally(Vec<Part>);

impl Tally {
    pub fn new(mut parts: Vec<Part>) -> Self {
        parts.retain(|part| part.worth > 0.0);
        Self(parts)
    }

    pub fn score(&self) -> u32 {
        self.total(None).round() as u32
    }

    pub fn parts(&self) -> Vec<ScorePart> {
        let shown = |part: &Part| ScorePart {
            part: part.aspect,
            points: tenths(self.points(part, None)),
            out_of: tenths(self.out_of(part)),
        };
        self.0.iter().map(shown).collect()
    }

    /// Each goal that would raise the score, by itself.
    pub fn gains(&self) -> Vec<Gain> {
        let now = self.total(None);
        let mut gains = Vec::new();
        for part in &self.0 {
            for (index, goal) in part.goals.iter().enumerate() {
                let more = goal.weight * (1.0 - goal.credit);
                gains.push(Gain {
                    part: part.aspect,
                    index,
                    points: self.total(Some((part.aspect, more))) - now,
                });
            }
        }
        gains.retain(|gain| gain.points > 0.0);
        gains
    }

    /// The score, if one part had `more` weight earned.
    fn total(&self, more: Option<(Aspect, f64)>) -> f64 {
        self.0.iter().map(|part| self.points(part, more)).sum()
    }

    fn points(&self, part: &Part, more: Option<(Aspect, f64)>) -> f64 {
        let share = |part: &Part| {
            let own = more.filter(|(aspect, _)| *aspect == part.aspect);
            let earned = part.earned + own.map_or(0.0, |(_, weight)| weight);
            (earned / part.needed).min(1.0)
        };
        let is_judge = |own: &&Part| own.aspect == Aspect::Points && own.scored >= FEWEST_POINTS;
        let reach = match self.0.iter().find(is_judge) {
            Some(points) if part.aspect != Aspect::Points => {
                WITHOUT_POINTS + (1.0 - WITHOUT_POINTS) * (share(points) / ENOUGH_POINTS).min(1.0)
            }
            _ => 1.0,
        };
        self.out_of(part) * share(part) * reach
    }

    fn out_of(&self, part: &Part) -> f64 {
        FULL_SCORE * part.worth / self.0.iter().map(|part| part.worth).sum::<f64>()
    }
}

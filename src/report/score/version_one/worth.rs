//! Sharing 100 points among the parts of the score, and each part's points among its goals.

use crate::report::model::Aspect;

const FULL_SCORE: f64 = 100.0;

/// One term, section or question, or the length.
pub struct Goal {
    /// How much it counts beside the other goals of its part. 0 if it is not scored.
    pub weight: f64,
    /// How far the text meets it, 0 to 1.
    pub credit: f64,
}

/// The goals of one kind.
pub struct Part {
    pub aspect: Aspect,
    pub goals: Vec<Goal>,
    /// The share of its points that this text can earn, 0 to 1.
    pub reach: f64,
}

/// What one goal earned.
pub struct Item {
    pub part: Aspect,
    /// The goal's place in its part.
    pub index: usize,
    pub out_of: f64,
    pub points: f64,
    /// What meeting it in full would add.
    pub gain: f64,
}

impl Part {
    pub fn new(aspect: Aspect, goals: Vec<Goal>) -> Self {
        Self {
            aspect,
            goals,
            reach: 1.0,
        }
    }

    /// The share of its weight that the text has earned, 0 to 1.
    pub fn earned(&self) -> f64 {
        let earned: f64 = self
            .goals
            .iter()
            .map(|goal| goal.weight * goal.credit)
            .sum();
        earned / self.weight().max(1.0)
    }

    fn weight(&self) -> f64 {
        self.goals.iter().map(|goal| goal.weight).sum()
    }

    /// Its points before scaling. They are capped for each goal, so that a lone question cannot
    /// carry a whole part.
    fn worth(&self) -> f64 {
        let (in_all, for_each_goal): (f64, f64) = match self.aspect {
            Aspect::Terms => (60.0, 60.0),
            Aspect::Outline => (20.0, 3.0),
            Aspect::Questions => (10.0, 2.5),
            Aspect::Points | Aspect::Names => (0.0, 0.0),
            Aspect::Length => (10.0, 10.0),
        };
        let scored = self.goals.iter().filter(|goal| goal.weight > 0.0).count();
        in_all.min(for_each_goal * scored as f64)
    }
}

/// The points of every goal. A part with little or nothing to score gives its share to the others.
pub fn award(parts: &[Part]) -> Vec<Item> {
    let scale = FULL_SCORE / parts.iter().map(Part::worth).sum::<f64>();
    let mut items = Vec::new();
    for part in parts.iter().filter(|part| part.worth() > 0.0) {
        let points_per_weight = scale * part.worth() / part.weight();
        for (index, goal) in part.goals.iter().enumerate() {
            let out_of = points_per_weight * goal.weight;
            let reachable = out_of * part.reach;
            items.push(Item {
                part: part.aspect,
                index,
                out_of,
                points: reachable * goal.credit,
                gain: reachable * (1.0 - goal.credit),
            });
        }
    }
    items
}

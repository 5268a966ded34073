//! Sharing 100 points among the parts of the score, and what each goal that is left would add.

use crate::report::model::{Aspect, Bar, Coverage, ScorePart};
use crate::report::statistics::{quantile, sorted, tenths};

const FULL_SCORE: f64 = 100.0;
/// The credit for a goal that is touched on, and for a point that is made without its figure.
const MENTIONED: f64 = 0.45;
const NO_FIGURE: f64 = 0.7;
/// Terms, names and headings are easy to work in, and points are not. So a text that makes no point
/// keeps this share of what the other parts give, and all once it has `ENOUGH_POINTS` of that part.
const WITHOUT_POINTS: f64 = 0.5;
const ENOUGH_POINTS: f64 = 0.3;
/// Fewer points are too few to judge the rest by.
const FEWEST_POINTS: usize = 6;
/// Where the pages have little in common, a part asks for only this many times what the median page
/// has of it, but never for less than `LOWEST_BAR` of all.
const BAR_OVER_MEDIAN: f64 = 2.2;
const LOWEST_BAR: f64 = 0.4;
/// A few sentences can touch on much and explain nothing. So a text keeps this share of its score
/// with next to no statements, and all once they have `ENOUGH_OF_LENGTH` of a short page's length,
/// or `ENOUGH_WORDS`.
const WITHOUT_LENGTH: f64 = 0.25;
const ENOUGH_OF_LENGTH: f64 = 0.5;
const ENOUGH_WORDS: f64 = 600.0;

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
            Aspect::Points => (50.0, 4.0, 0.85),
            Aspect::Outline => (20.0, 4.0, 0.9),
            Aspect::Names => (15.0, 1.5, 0.85),
            Aspect::Terms => (8.0, 8.0, 0.9),
            Aspect::Questions => (5.0, 1.5, 0.9),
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
    /// The share of `weight` that earns all of them.
    enough: f64,
    /// Of all its goals, and of what the text has.
    weight: f64,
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
            enough: rate.enough,
            weight: goals.iter().map(|goal| goal.weight).sum(),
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
pub struct Tally {
    parts: Vec<Part>,
    /// The share of the score that the length of the statements allows.
    allowed: f64,
}

/// The length of statements that allows a full score, where a short ranking page has `short_page`.
pub fn enough_length(short_page: u32) -> u32 {
    (ENOUGH_OF_LENGTH * f64::from(short_page)).min(ENOUGH_WORDS) as u32
}

impl Tally {
    /// Of a text whose statements have the length `said`, where `enough` allows a full score.
    pub fn new(mut parts: Vec<Part>, said: u32, enough: u32) -> Self {
        parts.retain(|part| part.worth > 0.0);
        let share = (f64::from(said) / f64::from(enough.max(1))).min(1.0);
        Self {
            parts,
            allowed: WITHOUT_LENGTH + (1.0 - WITHOUT_LENGTH) * share,
        }
    }

    /// The parts that should ask for less than usual, going by the tallies of the ranking pages.
    pub fn bars(pages: &[&Self]) -> Vec<Bar> {
        let bar = |aspect: Aspect| {
            let parts = pages.iter().flat_map(|page| &page.parts);
            let own = parts.filter(|part| part.aspect == aspect);
            let shares = sorted(own.map(|part| part.earned / part.weight));
            let median = (!shares.is_empty()).then(|| quantile(&shares, 0.5))?;
            let enough = (BAR_OVER_MEDIAN * median).max(LOWEST_BAR);
            (enough < Rate::of(aspect).enough).then(|| Bar {
                part: aspect,
                percent: (100.0 * enough).round() as u32,
            })
        };
        Aspect::ALL.into_iter().filter_map(bar).collect()
    }

    pub fn under(mut self, bars: &[Bar]) -> Self {
        for part in &mut self.parts {
            if let Some(bar) = bars.iter().find(|bar| bar.part == part.aspect) {
                part.enough = f64::from(bar.percent.max(1)) / 100.0;
            }
        }
        self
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
        self.parts.iter().map(shown).collect()
    }

    /// Each goal that would raise the score, by itself.
    pub fn gains(&self) -> Vec<Gain> {
        let now = self.total(None);
        let mut gains = Vec::new();
        for part in &self.parts {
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
        // Every other fix adds length too, so length is asked for only when nothing else is left.
        if gains.is_empty() && self.allowed < 1.0 {
            gains.push(Gain {
                part: Aspect::Length,
                index: 0,
                points: now / self.allowed - now,
            });
        }
        gains
    }

    /// The score, if one part had `more` weight earned.
    fn total(&self, more: Option<(Aspect, f64)>) -> f64 {
        self.parts.iter().map(|part| self.points(part, more)).sum()
    }

    fn points(&self, part: &Part, more: Option<(Aspect, f64)>) -> f64 {
        let share = |part: &Part| {
            let own = more.filter(|(aspect, _)| *aspect == part.aspect);
            let earned = part.earned + own.map_or(0.0, |(_, weight)| weight);
            (earned / (part.enough * part.weight)).min(1.0)
        };
        let is_judge = |own: &&Part| own.aspect == Aspect::Points && own.scored >= FEWEST_POINTS;
        let reach = match self.parts.iter().find(is_judge) {
            Some(points) if part.aspect != Aspect::Points => {
                WITHOUT_POINTS + (1.0 - WITHOUT_POINTS) * (share(points) / ENOUGH_POINTS).min(1.0)
            }
            _ => 1.0,
        };
        // What is said first tells a reader most, so half of a part earns nearly two thirds of it.
        let left = 1.0 - share(part);
        self.out_of(part) * (1.0 - left * left.sqrt()) * reach * self.allowed
    }

    fn out_of(&self, part: &Part) -> f64 {
        FULL_SCORE * part.worth / self.parts.iter().map(|part| part.worth).sum::<f64>()
    }
}

//! What to say next in a draft, the most rewarding first.
//!
//! A fix's sentence is made from the report alone, by [`reword`]. A report that has lost a page's
//! words is simply worded again, so no fix can keep them.

use super::tally::{Gain, enough_length};
use super::version_one;
use crate::report::model::{Aspect, Assessment, Coverage, Fix, Point, Report};
use crate::report::quote::Quote;
use crate::report::statistics::tenths;
use crate::report::wording::{listed, unit};

const MOST_FIXES: usize = 10;
/// What a fix shows when it gains less than can be shown.
const LEAST_GAIN: f64 = 0.1;
/// Figures that a fix offers.
const MOST_FIGURES: usize = 3;

/// The fixes that would gain most, not yet worded.
pub fn best_fixes(report: &Report, gains: Vec<Gain>) -> Vec<Fix> {
    let mut fixes: Vec<Fix> = Vec::new();
    for gain in gains {
        // One passage earns for a section and for the question that it asks, so they are one fix.
        let is_its_section = |fix: &&mut Fix| {
            fix.part == Aspect::Outline
                && gain.part == Aspect::Questions
                && report.outline[fix.index].words == report.questions[gain.index].words
        };
        match fixes.iter_mut().find(is_its_section) {
            Some(section) => section.points += gain.points,
            None => fixes.push(Fix {
                action: String::new(),
                points: gain.points,
                part: gain.part,
                index: gain.index,
                source: None,
            }),
        }
    }
    fixes.sort_by(|a, b| b.points.total_cmp(&a.points));
    fixes.truncate(MOST_FIXES);
    for fix in &mut fixes {
        fix.points = tenths(fix.points).max(LEAST_GAIN);
    }
    fixes
}

/// Gives each fix of `draft` its sentence and its source, from the report as it now stands.
pub fn reword(report: &Report, draft: &mut Assessment) {
    for at in 0..draft.fixes.len() {
        let Fix { part, index, .. } = draft.fixes[at];
        if report.is_version_one() {
            draft.fixes[at].action = version_one::fix_action(report, draft, part, index);
        } else {
            let advice = advice(report, draft, part, index).unwrap_or_default();
            draft.fixes[at].source = advice.source(report);
            draft.fixes[at].action = advice.sentence(report);
        }
    }
}

/// What to do, and the pages that do it.
#[derive(Default)]
struct Advice<'a> {
    task: String,
    ranks: Vec<u32>,
    /// The page whose words the task quotes.
    quote: Option<&'a Quote>,
}

impl Advice<'_> {
    fn source(&self, report: &Report) -> Option<u32> {
        let withheld = report.withheld();
        let mut open = self.ranks.iter().filter(|rank| !withheld.contains(rank));
        self.quote.map(|quote| quote.rank).or(open.next().copied())
    }

    fn sentence(&self, report: &Report) -> String {
        let Self { task, ranks, .. } = self;
        match self.source(report) {
            Some(rank) => format!(
                "{task} ({} of {} pages; see #{rank}).",
                ranks.len(),
                report.compared()
            ),
            None => task.clone(),
        }
    }
}

fn advice<'a>(
    report: &'a Report,
    draft: &Assessment,
    part: Aspect,
    index: usize,
) -> Option<Advice<'a>> {
    let is_begun = |found: &[Coverage]| found.get(index) == Some(&Coverage::Mentioned);
    Some(match part {
        Aspect::Points => point_advice(report.points.get(index)?, *draft.points.get(index)?),
        Aspect::Names => {
            let name = report.names.get(index)?;
            let how = if is_begun(&draft.names) {
                " outside a list"
            } else {
                ""
            };
            Advice {
                task: format!("Say something about {}{how}", name.name),
                ranks: name.ranks.clone(),
                quote: None,
            }
        }
        Aspect::Outline => {
            let topic = report.outline.get(index)?;
            let verb = if is_begun(&draft.outline) {
                "Say more about"
            } else {
                "Write a section on"
            };
            Advice {
                task: format!("{verb} “{}”", topic.label()),
                ranks: topic.ranks.clone(),
                quote: topic.headings.first(),
            }
        }
        Aspect::Questions => {
            let question = report.questions.get(index)?;
            let how = if is_begun(&draft.questions) {
                " more fully"
            } else {
                ""
            };
            Advice {
                task: format!("Answer “{}”{how}", question.label()),
                ranks: question.ranks(),
                quote: question.wordings.first(),
            }
        }
        Aspect::Terms => {
            let term = report.terms.get(index)?;
            let is_used = draft.terms.get(index)?.count > 0;
            let how_much = if is_used { "more" } else { "something" };
            Advice {
                task: format!("Say {how_much} about “{}”", term.term),
                ranks: term.uses.iter().map(|used| used.rank).collect(),
                quote: term.example.as_ref(),
            }
        }
        Aspect::Length => {
            let enough = enough_length(report.structure.as_ref()?.words.low);
            let more = enough.saturating_sub(draft.said);
            let unit = unit(report.counted_in());
            Advice {
                task: format!("Explain your points more fully, in about {more} more {unit}."),
                ..Advice::default()
            }
        }
    })
}

fn point_advice(point: &Point, found: Coverage) -> Advice<'_> {
    let subject = match &point.quote {
        Some(quote) => format!("“{}”", quote.text()),
        None => format!("the point about {}", listed(&point.words)),
    };
    let figures = point.figures.iter().take(MOST_FIGURES);
    let figures: Vec<&str> = figures.map(|figure| figure.value.as_str()).collect();
    let task = match found {
        Coverage::NoFigure => format!(
            "Give a figure, such as {}, for {subject}",
            figures.join(" or ")
        ),
        Coverage::Mentioned => format!("Say more fully, in your own words: {subject}"),
        _ => format!("Say in your own words: {subject}"),
    };
    Advice {
        task,
        ranks: point.ranks.clone(),
        quote: point.quote.as_ref(),
    }
}

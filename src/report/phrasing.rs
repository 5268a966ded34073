//! The report's own sentences.

use std::fmt;

use super::{Aspect, Assessment, Coverage, Report, Summary, Term, TermState, Typical};
use crate::language::Language;
use crate::outcome::Outcome;

/// Fewer pages give targets that one page can swing.
const ENOUGH_PAGES: usize = 5;

impl Report {
    pub(super) fn counted_in(&self) -> Language {
        Language::from_tag(&self.language).unwrap_or_default()
    }

    /// How many pages are in the comparison set.
    pub fn compared(&self) -> usize {
        self.pages.iter().filter(|page| page.compared).count()
    }
}

impl fmt::Display for Typical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&between(self.low, self.high))
    }
}

pub fn unit(language: Language) -> &'static str {
    if language.counts_characters() {
        "characters"
    } else {
        "words"
    }
}

pub fn thousands(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

pub fn between(low: u32, high: u32) -> String {
    if low == high {
        thousands(low)
    } else {
        format!("{}–{}", thousands(low), thousands(high))
    }
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// A heading in capitals as a sentence; an abbreviation stays as it is.
pub fn calmed(heading: &str) -> String {
    let is_shouted = heading.len() > 5 && !heading.contains(char::is_lowercase);
    if is_shouted {
        capitalised(&heading.to_lowercase())
    } else {
        heading.into()
    }
}

pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn ranks(ranks: &[u32]) -> String {
    ranks
        .iter()
        .map(|rank| format!("#{rank}"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// It holds no quotation, so it outlives them.
pub fn summary(report: &Report) -> Summary {
    let or_unknown = |text: String| {
        if text.is_empty() {
            "unknown".into()
        } else {
            text
        }
    };
    let vote = &report.intent;
    let shares = vote.shares.iter().take(if vote.mixed { 3 } else { 1 });
    let shares =
        listed(shares.map(|share| format!("{} ({}%)", share.intent.label(), share.percent)));
    let formats = vote
        .formats
        .iter()
        .take(2)
        .map(|share| format!("{} ({}%)", share.page_type.label(), share.percent));
    let length = report.structure.as_ref().map(|structure| {
        let (words, headings) = (structure.words, structure.headings);
        let unit = unit(report.counted_in());
        let plural = if (headings.low, headings.high) == (1, 1) {
            ""
        } else {
            "s"
        };
        format!(
            "{} {unit}, {} subheading{plural}",
            between(words.low, words.high),
            between(headings.low, headings.high)
        )
    });
    Summary {
        intent: if vote.mixed {
            format!("mixed: {shares}")
        } else {
            or_unknown(shares)
        },
        format: or_unknown(listed(formats)),
        length: length.unwrap_or_else(|| "too few pages for a range".into()),
        gaps: gaps(report),
        basis: format!(
            "based on {} of {}",
            report.compared(),
            plural(report.pages.len(), "page")
        ),
    }
}

/// The most important terms that the draft lacks; without a draft, that is all of them.
fn gaps(report: &Report) -> String {
    let state = |at: usize| {
        report
            .draft
            .as_ref()
            .and_then(|draft| draft.terms.get(at))
            .map(|count| count.state)
    };
    let missing = report
        .terms
        .iter()
        .enumerate()
        .filter(|(at, _)| state(*at).is_none_or(|state| state == TermState::Missing));
    let gaps = listed(missing.take(6).map(|(_, term)| &term.term));
    if gaps.is_empty() { "none".into() } else { gaps }
}

pub fn warnings(report: &Report) -> Vec<String> {
    let (compared, language) = (report.compared(), report.counted_in());
    let mut warnings = Vec::new();
    if report.structure.is_none() {
        warnings.push(format!(
            "{} could be compared; ranges and a score take three.",
            plural(compared, "page")
        ));
    } else if compared < ENOUGH_PAGES {
        warnings.push(format!(
            "Only {compared} pages could be compared, so take the ranges as rough."
        ));
    }
    let read = || {
        report
            .pages
            .iter()
            .filter(|page| page.outcome == Outcome::Read)
    };
    let foreign = read()
        .filter(|page| {
            page.language
                .as_ref()
                .is_some_and(|code| *code != report.language)
        })
        .count();
    if 2 * foreign > read().count() {
        warnings.push(format!(
            "Most pages are not in {}; check the language asked for.",
            language.name()
        ));
    }
    if report.intent.mixed {
        warnings.push(
            "The intent is mixed. For sharper terms, compare with the pages of one intent.".into(),
        );
    }
    if language.matches_exact_forms() {
        warnings.push(format!(
            "There is no stemmer for {}, so terms match in their exact forms only.",
            language.name()
        ));
    }
    warnings
}

/// What to do about the term, topic or question at `index`, or about the length.
pub fn fix(report: &Report, draft: &Assessment, part: Aspect, index: usize) -> String {
    let of_pages = |count: usize| format!("{count} of {} pages", report.compared());
    let is_mentioned = |found: &[Coverage]| found.get(index) == Some(&Coverage::Mentioned);
    let action = match part {
        Aspect::Terms => report
            .terms
            .get(index)
            .zip(draft.terms.get(index))
            .map(|(term, own)| term_fix(term, own.count, &of_pages(term.uses.len()))),
        Aspect::Outline => report.outline.get(index).map(|topic| {
            let verb = if is_mentioned(&draft.outline) {
                "Give a heading to"
            } else {
                "Add a section on"
            };
            format!(
                "{verb} “{}”; {} have one.",
                topic.label(),
                of_pages(topic.ranks.len())
            )
        }),
        Aspect::Questions => report.questions.get(index).map(|question| {
            format!(
                "Answer “{}”{}",
                question.label(),
                if is_mentioned(&draft.questions) {
                    " under its own heading."
                } else {
                    ""
                }
            )
        }),
        Aspect::Length => report.structure.as_ref().map(|structure| {
            let (low, unit) = (structure.words.low, unit(report.counted_in()));
            format!(
                "Write about {} more {unit}, to reach {}.",
                thousands(low.saturating_sub(draft.words)),
                thousands(low)
            )
        }),
    };
    action.unwrap_or_default()
}

fn term_fix(term: &Term, count: u32, pages: &str) -> String {
    match term.typical {
        Some(typical) if count > 0 => format!(
            "Use “{}” more: you have {count}, and {typical} is typical.",
            term.term
        ),
        _ => format!("Use “{}”; {pages} do.", term.term),
    }
}

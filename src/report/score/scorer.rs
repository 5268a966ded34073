//! Scoring a draft against a finished report.

use std::ops::Range;

use super::fixes::best_fixes;
use super::rubric::{Marks, Rubric, TermGoal};
use super::stuffing::discount_examples;
use crate::consent::prose_of;
use crate::language::{Lexicon, MOST_WORDS, Stems, phrase_key};
use crate::report::audit::audit;
use crate::report::corpus::text_of;
use crate::report::input::Draft;
use crate::report::model::{Assessment, Report, Term, TermCount, TermState};
use crate::report::summary::summary;
use crate::report::wording::{plural, thousands, unit};

/// Repeats earn a warning once they are more than one word in this many.
const REPEATS_ONE_IN: u32 = 10;
/// A term is overused at this many times the top of its typical range.
const OVERUSE: f64 = 2.0;

/// Scores drafts against a report, with or without its quotations. Cheap to make.
pub struct Scorer<'a> {
    report: &'a Report,
    rubric: Rubric,
}

/// A use of `report.terms[term]`, in bytes of the text.
pub struct Highlight {
    pub range: Range<usize>,
    pub term: usize,
}

impl<'a> Scorer<'a> {
    pub fn new(report: &'a Report) -> Self {
        let mut lexicon = report.lexicon();
        let goal = |term: &Term| TermGoal {
            key: term.key(&mut lexicon),
            importance: term.importance,
            typical: term.typical,
        };
        let terms = report.terms.iter().map(goal).collect();
        let length = report
            .structure
            .as_ref()
            .map_or(0, |structure| structure.words.low);
        Self {
            report,
            rubric: Rubric::new(
                terms,
                &report.outline,
                &report.questions,
                length,
                &mut lexicon,
            ),
        }
    }

    pub fn score(&self, draft: &Draft) -> Assessment {
        let mut lexicon = self.report.lexicon();
        let mut text = match draft {
            Draft::Written(document) => Stems::of(&prose_of(document), &mut lexicon),
            Draft::Published(page) => match text_of(page) {
                Some(sealed) => sealed.measure(&mut lexicon).stems,
                None => {
                    let warning = format!(
                        "Your page was not read, so it has no score. {}",
                        page.reason().unwrap_or_default()
                    );
                    return Assessment {
                        warnings: vec![warning],
                        ..Assessment::default()
                    };
                }
            },
        };
        discount_examples(&mut text, &self.report.terms, &mut lexicon);
        let marks = self.rubric.mark(&text);
        let is_scored = self.report.structure.is_some() && !self.report.terms.is_empty();
        let mut assessment = Assessment {
            score: is_scored.then(|| marks.score()),
            parts: if is_scored { marks.parts() } else { Vec::new() },
            words: marks.length,
            headings: text
                .sentences
                .iter()
                .filter(|sentence| matches!(sentence.heading, Some(2 | 3)))
                .count() as u32,
            keyword_count: text
                .find(&Stems::plain(&self.report.keyword, &mut lexicon))
                .count() as u32,
            terms: self
                .report
                .terms
                .iter()
                .zip(&marks.counts)
                .map(|(term, &count)| term.count(count))
                .collect(),
            outline: marks.outline.clone(),
            questions: marks.questions.clone(),
            points: Vec::new(),
            names: Vec::new(),
            copied: Vec::new(),
            fixes: Vec::new(),
            audit: Vec::new(),
            warnings: self.warnings(&marks, &text, is_scored),
        };
        if is_scored {
            assessment.fixes = best_fixes(self.report, &marks, &assessment);
        }
        assessment
    }

    /// The score that these counts would earn.
    pub(in crate::report) fn score_counted(&self, counted: &Assessment) -> u32 {
        let counts = counted.terms.iter().map(|term| term.count).collect();
        self.rubric
            .marks_for(
                counts,
                counted.outline.clone(),
                counted.questions.clone(),
                counted.words,
            )
            .score()
    }

    /// In order and never overlapping: of two terms that start together, the longer.
    pub fn highlights(&self, text: &str) -> Vec<Highlight> {
        let stems = Stems::plain(text, &mut self.report.lexicon());
        let mut found: Vec<Highlight> = Vec::new();
        for (term, words) in self.rubric.uses(&stems) {
            let range = stems.words[words.start].bytes.start..stems.words[words.end - 1].bytes.end;
            found.pop_if(|last| last.range.start == range.start);
            if found
                .last()
                .is_none_or(|last| last.range.end <= range.start)
            {
                found.push(Highlight { range, term });
            }
        }
        found
    }

    fn warnings(&self, marks: &Marks, text: &Stems, is_scored: bool) -> Vec<String> {
        let unit = unit(self.report.counted_in());
        let mut warnings = Vec::new();
        if !is_scored {
            warnings.push(
                "There is no score: it takes three pages to compare with, and terms \
                 that they share."
                    .into(),
            );
        }
        if text.words.len() >= MOST_WORDS {
            warnings.push(format!(
                "Only the first {} words were counted.",
                thousands(MOST_WORDS as u32)
            ));
        }
        if marks.stuffed > 0 {
            warnings.push(format!(
                "{} {unit} earn nothing: they stand in stretches that are mostly listed terms.",
                thousands(marks.stuffed)
            ));
        }
        if marks.bare_headings > 0 {
            warnings.push(format!(
                "A heading earns nothing until it has text under it; the draft has {} without.",
                marks.bare_headings
            ));
        }
        let repeated: u32 = text
            .words
            .iter()
            .filter(|word| word.repeated)
            .map(|word| word.length)
            .sum();
        if repeated > text.length() / REPEATS_ONE_IN {
            warnings.push(format!(
                "{} {unit} earn nothing: they repeat earlier passages or the report's examples.",
                thousands(repeated)
            ));
        }
        // A longer text than the typical one has room for more uses.
        let median = self
            .report
            .structure
            .as_ref()
            .map_or(0, |structure| structure.words.median);
        let room = (f64::from(marks.length) / f64::from(median.max(1))).max(1.0);
        for (term, &count) in self.report.terms.iter().zip(&marks.counts) {
            if let Some(typical) = term
                .typical
                .filter(|typical| f64::from(count) > OVERUSE * room * f64::from(typical.high))
            {
                warnings.push(format!(
                    "“{}” is used {}; {typical} is typical.",
                    term.term,
                    plural(count as usize, "time")
                ));
            }
        }
        warnings
    }
}

impl Term {
    /// What all its inflections have in common.
    pub(in crate::report) fn key(&self, lexicon: &mut Lexicon) -> u64 {
        phrase_key(self.words.iter().map(|word| lexicon.entry(word).stem))
    }

    fn count(&self, count: u32) -> TermCount {
        let state = match self.typical {
            _ if count == 0 => TermState::Missing,
            Some(typical) if count < typical.low => TermState::Low,
            Some(typical) if count > typical.high => TermState::High,
            _ => TermState::InRange,
        };
        TermCount { count, state }
    }
}

impl Report {
    /// Scores a draft, and puts the result in `score`, `draft` and `summary`.
    pub fn assess(&mut self, draft: &Draft) {
        let assessment = Scorer::new(self).score(draft);
        self.score = assessment.score;
        self.draft = Some(Assessment {
            audit: audit(self, draft),
            ..assessment
        });
        self.summary = summary(self);
    }
}

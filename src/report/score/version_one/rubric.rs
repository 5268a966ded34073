//! What a text is scored against, and how much of that it has.

use rustc_hash::FxHashSet;

use super::worth::{Goal, Item, Part, award};
use crate::language::{Lexicon, Stems};
use crate::report::model::{Aspect, Coverage, Question, ScorePart, Topic};
use crate::report::score::stuffing::{bare_headings, stuffed_words};
use crate::report::score::terms::TermGoals;
use crate::report::statistics::tenths;

/// Length earns in full only with this share of the terms' points, so that padding earns nothing.
const ON_TOPIC: f64 = 1.0 / 3.0;
/// The credit for a section or question that has a sentence, but no heading.
const MENTIONED: f64 = 0.5;
/// A question of "People also ask" counts like one that this many pages ask.
const ALSO_ASKED_PAGES: usize = 2;

/// The terms, sections, questions and length that a text should have.
pub struct Rubric {
    terms: TermGoals,
    outline: Vec<Subject>,
    questions: Vec<Subject>,
    /// The length that earns full points.
    length: u32,
}

/// A section or a question that a text should deal with.
struct Subject {
    /// The stems of each of its names. Any one name will do.
    names: Vec<Vec<u64>>,
    weight: f64,
}

/// A sentence of the text, reduced to the stems that some subject is named by.
struct Passage {
    is_heading: bool,
    stems: Vec<u64>,
}

/// What a text has of a rubric.
pub struct Marks {
    /// The uses of each term.
    pub counts: Vec<u32>,
    pub outline: Vec<Coverage>,
    pub questions: Vec<Coverage>,
    /// Without repeated and stuffed passages, and bare headings.
    pub length: u32,
    /// The length of the stretches that are mostly listed terms.
    pub stuffed: u32,
    /// How many headings have no text under them.
    pub bare_headings: usize,
    pub items: Vec<Item>,
}

impl Rubric {
    pub fn new(
        terms: TermGoals,
        outline: &[Topic],
        questions: &[Question],
        length: u32,
        lexicon: &mut Lexicon,
    ) -> Self {
        Self {
            terms,
            outline: outline
                .iter()
                .map(|topic| Subject::of_topic(topic, lexicon))
                .collect(),
            questions: questions
                .iter()
                .map(|question| Subject::of_question(question, lexicon))
                .collect(),
            length,
        }
    }

    /// Marks a text. Words that are repeated, stuffed or in a bare heading earn nothing.
    pub fn mark(&self, text: &Stems) -> Marks {
        let mut uses = self.terms.uses(text);
        uses.retain(|(_, words)| !text.words[words.start].repeated);
        let stuffed = stuffed_words(text, &uses);
        let bare = bare_headings(text);

        let mut earns: Vec<bool> = text
            .words
            .iter()
            .zip(&stuffed)
            .map(|(word, is_stuffed)| !word.repeated && !is_stuffed)
            .collect();
        for heading in &bare {
            earns[heading.clone()].fill(false);
        }

        let mut counts = vec![0; self.terms.goals.len()];
        for (term, words) in &uses {
            if earns[words.start] {
                counts[*term] += 1;
            }
        }
        let passages = self.passages(text, &earns);
        let outline = coverage(&self.outline, &passages);
        let questions = coverage(&self.questions, &passages);
        let length = length_where(text, |at| earns[at]);
        Marks {
            stuffed: length_where(text, |at| stuffed[at] && !text.words[at].repeated),
            bare_headings: bare.len(),
            ..self.marks_for(counts, outline, questions, length)
        }
    }

    /// The marks of a text that has been counted already.
    pub fn marks_for(
        &self,
        counts: Vec<u32>,
        outline: Vec<Coverage>,
        questions: Vec<Coverage>,
        length: u32,
    ) -> Marks {
        let terms_part = self.terms_part(&counts);
        let length_part = self.length_part(length, terms_part.earned());
        let items = award(&[
            terms_part,
            subjects_part(Aspect::Outline, &self.outline, &outline),
            subjects_part(Aspect::Questions, &self.questions, &questions),
            length_part,
        ]);
        Marks {
            counts,
            outline,
            questions,
            length,
            stuffed: 0,
            bare_headings: 0,
            items,
        }
    }

    fn terms_part(&self, counts: &[u32]) -> Part {
        let goals = self
            .terms
            .goals
            .iter()
            .zip(counts)
            .map(|(term, &count)| Goal {
                weight: f64::from(term.importance),
                credit: term.credit(count),
            });
        Part::new(Aspect::Terms, goals.collect())
    }

    fn length_part(&self, length: u32, terms_earned: f64) -> Part {
        let credit = (f64::from(length) / f64::from(self.length.max(1))).min(1.0);
        Part {
            aspect: Aspect::Length,
            goals: vec![Goal {
                weight: 1.0,
                credit,
            }],
            reach: (terms_earned / ON_TOPIC).min(1.0),
        }
    }

    /// The sentences that have a word of some subject, among the words that earn.
    fn passages(&self, text: &Stems, earns: &[bool]) -> Vec<Passage> {
        let subjects = self.outline.iter().chain(&self.questions);
        let wanted: FxHashSet<u64> = subjects
            .flat_map(|subject| subject.names.concat())
            .collect();
        let mut passages = Vec::new();
        for sentence in &text.sentences {
            let earning = sentence.words.clone().filter(|&at| earns[at]);
            let stems: Vec<u64> = earning
                .map(|at| text.words[at].entry.stem)
                .filter(|stem| wanted.contains(stem))
                .collect();
            if !stems.is_empty() {
                passages.push(Passage {
                    is_heading: sentence.heading.is_some(),
                    stems,
                });
            }
        }
        passages
    }
}

impl Subject {
    fn of_topic(topic: &Topic, lexicon: &mut Lexicon) -> Self {
        Self::new(
            &[&topic.words, &topic.other_name],
            topic.ranks.len(),
            lexicon,
        )
    }

    fn of_question(question: &Question, lexicon: &mut Lexicon) -> Self {
        let searchers = ALSO_ASKED_PAGES * usize::from(question.also_asked.is_some());
        Self::new(
            &[&question.words],
            question.ranks().len() + searchers,
            lexicon,
        )
    }

    /// A subject weighs as much as the pages that have it, or nothing if it has no name.
    fn new(names: &[&[String]], pages: usize, lexicon: &mut Lexicon) -> Self {
        let names: Vec<Vec<u64>> = names
            .iter()
            .filter(|words| !words.is_empty())
            .map(|words| words.iter().map(|word| lexicon.entry(word).stem).collect())
            .collect();
        let weight = if names.is_empty() { 0.0 } else { pages as f64 };
        Self { names, weight }
    }

    /// Covered where a heading has one of its names, and mentioned where only a sentence has.
    fn coverage(&self, passages: &[Passage]) -> Coverage {
        if self.names.is_empty() {
            return Coverage::NotScored;
        }
        let mut found = Coverage::Missing;
        for passage in passages {
            if self.names.iter().any(|name| passage.has(name)) {
                if passage.is_heading {
                    return Coverage::Covered;
                }
                found = Coverage::Mentioned;
            }
        }
        found
    }
}

impl Passage {
    /// Whether it has two thirds of a name's words.
    fn has(&self, name: &[u64]) -> bool {
        let found = name.iter().filter(|stem| self.stems.contains(stem)).count();
        3 * found >= 2 * name.len()
    }
}

impl Marks {
    pub fn score(&self) -> u32 {
        let points: f64 = self.items.iter().map(|item| item.points).sum();
        points.round() as u32
    }

    pub fn parts(&self) -> Vec<ScorePart> {
        let total = |items: &[Item]| ScorePart {
            part: items[0].part,
            points: tenths(items.iter().map(|item| item.points).sum()),
            out_of: tenths(items.iter().map(|item| item.out_of).sum()),
        };
        self.items
            .chunk_by(|a, b| a.part == b.part)
            .map(total)
            .collect()
    }
}

fn coverage(subjects: &[Subject], passages: &[Passage]) -> Vec<Coverage> {
    subjects
        .iter()
        .map(|subject| subject.coverage(passages))
        .collect()
}

fn subjects_part(aspect: Aspect, subjects: &[Subject], found: &[Coverage]) -> Part {
    let goals = subjects.iter().zip(found).map(|(subject, found)| Goal {
        weight: subject.weight,
        credit: match found {
            Coverage::Covered => 1.0,
            Coverage::Mentioned => MENTIONED,
            Coverage::Missing | Coverage::NoFigure | Coverage::NotScored => 0.0,
        },
    });
    Part::new(aspect, goals.collect())
}

/// The length of the words whose places are `wanted`.
fn length_where(text: &Stems, wanted: impl Fn(usize) -> bool) -> u32 {
    (0..text.words.len())
        .filter(|&at| wanted(at))
        .map(|at| text.words[at].length)
        .sum()
}

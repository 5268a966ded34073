//! The score: what a text earns for terms, sections, questions and length.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stuffing::{bare_headings, stuffed_words};
use super::{Aspect, Coverage, Question, ScorePart, Topic, Typical};
use crate::language::{Lexicon, Sentence, Stems};

/// Each part's points, and the most that one of its items is worth: a lone question cannot carry a whole part.
const SHARES: [(Aspect, f64, f64); 4] = [
    (Aspect::Terms, 60.0, 60.0),
    (Aspect::Outline, 20.0, 3.0),
    (Aspect::Questions, 10.0, 2.5),
    (Aspect::Length, 10.0, 10.0),
];
/// Length earns in full only in a text that has this share of the terms' points, so that padding earns nothing.
const ON_TOPIC: f64 = 1.0 / 3.0;
/// What a term earns at its first use.
const FIRST_USE: f64 = 0.7;

pub struct TermGoal {
    pub key: u64,
    pub importance: u32,
    pub typical: Option<Typical>,
}

/// A section or a question: the stems that show it is dealt with, and how much it counts.
struct Subject {
    /// One list for each of its names.
    names: Vec<Vec<u64>>,
    weight: f64,
}

/// What a text is scored against.
pub struct Rubric {
    terms: Vec<TermGoal>,
    places: FxHashMap<u64, usize>,
    outline: Vec<Subject>,
    questions: Vec<Subject>,
    /// The length that earns full points.
    length: u32,
}

/// What a text has of a rubric.
pub struct Marks {
    pub counts: Vec<u32>,
    pub outline: Vec<Coverage>,
    pub questions: Vec<Coverage>,
    /// Without repeated and stuffed passages, and bare headings.
    pub length: u32,
    pub stuffed: u32,
    pub bare_headings: usize,
    pub items: Vec<Item>,
}

/// One thing that earns points.
pub struct Item {
    pub part: Aspect,
    pub index: usize,
    pub out_of: f64,
    pub points: f64,
    /// What doing it in full would add.
    pub gain: f64,
}

impl Rubric {
    pub fn new(
        terms: Vec<TermGoal>,
        outline: &[Topic],
        questions: &[Question],
        length: u32,
        lexicon: &mut Lexicon,
    ) -> Self {
        let mut subject = |names: &[&Vec<String>], weight: usize| {
            let names = names.iter().filter(|words| !words.is_empty());
            let names: Vec<_> = names
                .map(|words| words.iter().map(|word| lexicon.entry(word).stem).collect())
                .collect();
            Subject {
                weight: if names.is_empty() { 0.0 } else { weight as f64 },
                names,
            }
        };
        let outline = outline
            .iter()
            .map(|topic| subject(&[&topic.words, &topic.other_name], topic.ranks.len()))
            .collect();
        let askers = |question: &Question| {
            question.ranks().len() + 2 * usize::from(question.also_asked.is_some())
        };
        let questions = questions
            .iter()
            .map(|question| subject(&[&question.words], askers(question)))
            .collect();
        let places = terms
            .iter()
            .enumerate()
            .map(|(at, term)| (term.key, at))
            .collect();
        Self {
            terms,
            places,
            outline,
            questions,
            length,
        }
    }

    /// Each use of a listed term, in order: the term's place in the list, and its words.
    pub fn uses(&self, text: &Stems) -> Vec<(usize, Range<usize>)> {
        let mut uses = Vec::new();
        text.each_phrase(|key, words| {
            uses.extend(self.places.get(&key).map(|&term| (term, words)))
        });
        uses
    }

    pub fn mark(&self, text: &Stems) -> Marks {
        let mut uses = self.uses(text);
        uses.retain(|(_, words)| !text.words[words.start].repeated);
        let stuffed = stuffed_words(text, &uses);
        let bare = bare_headings(text);
        let mut idle = stuffed.clone();
        bare.iter().for_each(|words| idle[words.clone()].fill(true));
        let counts_for = |at: usize| !idle[at] && !text.words[at].repeated;
        let mut counts = vec![0; self.terms.len()];
        uses.iter()
            .filter(|(_, words)| counts_for(words.start))
            .for_each(|(term, _)| counts[*term] += 1);
        let length_of = |wanted: &dyn Fn(usize) -> bool| {
            (0..text.words.len())
                .filter(|&at| wanted(at))
                .map(|at| text.words[at].length)
                .sum()
        };
        let passages = self.passages(text, counts_for);
        let found = |subjects: &[Subject]| {
            subjects
                .iter()
                .map(|subject| coverage(subject, &passages))
                .collect()
        };
        let marks = self.marks(
            counts,
            found(&self.outline),
            found(&self.questions),
            length_of(&counts_for),
        );
        Marks {
            stuffed: length_of(&|at| stuffed[at] && !text.words[at].repeated),
            bare_headings: bare.len(),
            ..marks
        }
    }

    pub fn marks(
        &self,
        counts: Vec<u32>,
        outline: Vec<Coverage>,
        questions: Vec<Coverage>,
        length: u32,
    ) -> Marks {
        let marks = Marks {
            counts,
            outline,
            questions,
            length,
            stuffed: 0,
            bare_headings: 0,
            items: Vec::new(),
        };
        Marks {
            items: self.items(&marks),
            ..marks
        }
    }

    /// For each sentence that has any: whether it is a heading, and the subjects' stems in it.
    fn passages(&self, text: &Stems, counts_for: impl Fn(usize) -> bool) -> Vec<(bool, Vec<u64>)> {
        let wanted: FxHashSet<u64> = self
            .outline
            .iter()
            .chain(&self.questions)
            .flat_map(|subject| subject.names.concat())
            .collect();
        let passage = |sentence: &Sentence| {
            let stems = sentence
                .words
                .clone()
                .filter(|&at| counts_for(at))
                .map(|at| text.words[at].entry.stem);
            (
                sentence.heading.is_some(),
                stems
                    .filter(|stem| wanted.contains(stem))
                    .collect::<Vec<_>>(),
            )
        };
        text.sentences
            .iter()
            .map(passage)
            .filter(|(_, stems)| !stems.is_empty())
            .collect()
    }

    /// A part with little or nothing to score gives its share to the others.
    fn items(&self, marks: &Marks) -> Vec<Item> {
        let subjects = |subjects: &[Subject], found: &[Coverage]| -> Vec<(f64, f64)> {
            subjects
                .iter()
                .zip(found)
                .map(|(subject, found)| (subject.weight, found.credit()))
                .collect()
        };
        let total = |part: &[(f64, f64)]| part.iter().map(|(weight, _)| weight).sum::<f64>();
        let term =
            |(term, &count): (&TermGoal, &u32)| (f64::from(term.importance), term.credit(count));
        let terms: Vec<_> = self.terms.iter().zip(&marks.counts).map(term).collect();
        let earned: f64 = terms.iter().map(|(weight, credit)| weight * credit).sum();
        let on_topic = (earned / total(&terms).max(1.0) / ON_TOPIC).min(1.0);
        let length = vec![(
            1.0,
            (f64::from(marks.length) / f64::from(self.length.max(1))).min(1.0),
        )];
        let parts = [
            terms,
            subjects(&self.outline, &marks.outline),
            subjects(&self.questions, &marks.questions),
            length,
        ];
        let shares = SHARES
            .iter()
            .zip(&parts)
            .map(|(&(aspect, share, each), part)| {
                (
                    aspect,
                    share
                        .min(each * part.iter().filter(|(weight, _)| *weight > 0.0).count() as f64),
                    part,
                )
            });
        let scale = 100.0 / shares.clone().map(|(_, share, _)| share).sum::<f64>();
        let mut items = Vec::new();
        for (aspect, share, part) in shares.filter(|(_, share, _)| *share > 0.0) {
            let (unit, reach) = (
                scale * share / total(part),
                if aspect == Aspect::Length {
                    on_topic
                } else {
                    1.0
                },
            );
            items.extend(part.iter().enumerate().map(|(index, &(weight, credit))| {
                let out_of = unit * weight;
                Item {
                    part: aspect,
                    index,
                    out_of,
                    points: out_of * reach * credit,
                    gain: out_of * reach * (1.0 - credit),
                }
            }));
        }
        items
    }
}

impl TermGoal {
    fn credit(&self, count: u32) -> f64 {
        match self.typical.map_or(1, |typical| typical.low) {
            _ if count == 0 => 0.0,
            low if count >= low => 1.0,
            low => FIRST_USE + (1.0 - FIRST_USE) * f64::from(count - 1) / f64::from(low - 1),
        }
    }
}

impl Coverage {
    fn credit(self) -> f64 {
        match self {
            Self::Covered => 1.0,
            Self::Mentioned => 0.5,
            Self::Missing | Self::NotScored => 0.0,
        }
    }
}

impl Marks {
    pub fn score(&self) -> u32 {
        self.items
            .iter()
            .map(|item| item.points)
            .sum::<f64>()
            .round() as u32
    }

    pub fn parts(&self) -> Vec<ScorePart> {
        let part = |items: &[Item]| ScorePart {
            part: items[0].part,
            points: tenths(items.iter().map(|item| item.points).sum()),
            out_of: tenths(items.iter().map(|item| item.out_of).sum()),
        };
        self.items
            .chunk_by(|a, b| a.part == b.part)
            .map(part)
            .collect()
    }
}

pub fn tenths(points: f64) -> f64 {
    (points * 10.0).round() / 10.0
}

/// Covered where a heading has two thirds of the words of one of its names, mentioned where a sentence has.
fn coverage(subject: &Subject, passages: &[(bool, Vec<u64>)]) -> Coverage {
    let has = |stems: &[u64], name: &[u64]| {
        3 * name.iter().filter(|stem| stems.contains(stem)).count() >= 2 * name.len()
    };
    let deals_with = |stems: &[u64]| subject.names.iter().any(|name| has(stems, name));
    let found = passages
        .iter()
        .filter(|(_, stems)| deals_with(stems))
        .map(|(is_heading, _)| *is_heading)
        .max();
    match found {
        _ if subject.names.is_empty() => Coverage::NotScored,
        Some(true) => Coverage::Covered,
        Some(false) => Coverage::Mentioned,
        None => Coverage::Missing,
    }
}

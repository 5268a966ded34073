//! Telling sentences from shuffled words, which the word vectors cannot do.
//!
//! The compared pages teach the grammar, so no language needs rules of its own. Each word has a
//! class: a common function word is its own, and a content word goes by its last letter. The pages
//! show which class follows which more often than chance ("of the"), and which less ("the of").

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::language::{Role, Sentence, Word};
use crate::report::model::{Bytes, Manner};
use crate::report::score::text::Text;

/// Function words and endings with a class of their own.
const MOST_CLASSES: usize = 48;
/// The classes that come before those: punctuation, and the rest of each role.
const BREAK: usize = 0;
const FUNCTION: usize = 1;
const CONTENT: usize = 2;
const OTHER: usize = 3;
const FIXED_CLASSES: usize = 4;
/// A shorter sentence may be a label or a cell, which has no grammar.
const FEWEST_WORDS: usize = 6;
/// Added to each count, so that a rare pair proves little.
const SMOOTHING: f64 = 1.0;
/// Stored steps to one doubling of the odds.
const STEPS: f64 = 8.0;
/// Pages whose order gains fewer doublings for each pair have no grammar to teach.
const LEAST_GAIN: f64 = 0.1;
/// The doublings for each pair below which a text is more like shuffled words than like prose.
const LEAST_USUAL: f32 = -0.04;
/// In doublings of the odds.
pub const PRICE: f32 = 12.0;

/// The classes and the table of a [`Manner`]. `None` if order tells nothing in these pages.
pub fn learn(pages: &[Text]) -> Option<(Vec<u32>, Bytes)> {
    let classes = commonest_classes(pages);
    let size = FIXED_CLASSES + classes.len();
    let places = places_of(&classes);
    let mut pairs = vec![0.0; size * size];
    let mut singles = vec![0.0; size];
    for (page, sentence) in prose(pages) {
        for pair in row(page, sentence, &places).windows(2) {
            pairs[pair[0] * size + pair[1]] += 1.0;
            singles[pair[0]] += 1.0;
        }
    }
    let total: f64 = singles.iter().sum::<f64>().max(1.0);
    let mut table = Vec::new();
    let mut gain = 0.0;
    for (at, &count) in pairs.iter().enumerate() {
        let by_chance = singles[at / size] * singles[at % size] / total + SMOOTHING;
        table.push(steps((count + SMOOTHING) / by_chance).cast_unsigned());
        // Each pair is judged as if it had not been counted, as a draft's will be.
        gain += count * f64::from(steps(((count - 1.0).max(0.0) + SMOOTHING) / by_chance));
    }
    (gain / STEPS / total >= LEAST_GAIN).then_some((classes, Bytes(table)))
}

/// For each of the sentences at `places`, how much more it is like shuffled words than like prose.
pub fn evidence(text: Text, places: &[usize], manner: &Manner) -> Vec<f32> {
    let size = FIXED_CLASSES + manner.classes.len();
    let classes = places_of(&manner.classes);
    let doubt = |pair: &[usize]| {
        let steps = manner.order.0.get(pair[0] * size + pair[1]);
        steps.map_or(0.0, |steps| {
            LEAST_USUAL - f32::from(steps.cast_signed()) / STEPS as f32
        })
    };
    let of_sentence = |&at: &usize| match &text.sentences()[at] {
        sentence if sentence.words.len() < FEWEST_WORDS => 0.0,
        sentence => row(text, sentence, &classes).windows(2).map(doubt).sum(),
    };
    places.iter().map(of_sentence).collect()
}

fn steps(odds: f64) -> i8 {
    (odds.log2() * STEPS).round() as i8
}

fn prose<'a>(pages: &[Text<'a>]) -> impl Iterator<Item = (Text<'a>, &'a Sentence)> {
    let sentences = pages
        .iter()
        .flat_map(|&page| page.sentences().iter().map(move |own| (page, own)));
    sentences.filter(|(page, sentence)| {
        let words = page.words(sentence);
        sentence.heading.is_none() && words.len() >= FEWEST_WORDS && !words[0].repeated
    })
}

fn commonest_classes(pages: &[Text]) -> Vec<u32> {
    let mut counts = FxHashMap::<u32, u32>::default();
    for (page, sentence) in prose(pages) {
        for word in page.words(sentence) {
            if let Some(mark) = mark(page, word) {
                *counts.entry(mark).or_default() += 1;
            }
        }
    }
    let mut classes: Vec<u32> = counts.keys().copied().collect();
    classes.sort_unstable_by_key(|mark| (Reverse(counts[mark]), *mark));
    classes.truncate(MOST_CLASSES);
    classes
}

fn places_of(classes: &[u32]) -> FxHashMap<u32, usize> {
    classes.iter().copied().zip(FIXED_CLASSES..).collect()
}

/// What could give a word a class of its own.
fn mark(text: Text, word: &Word) -> Option<u32> {
    match word.entry.role {
        Role::Function => Some(word.entry.form as u32),
        Role::Content => {
            let last = text.spelling(word).chars().next_back()?;
            last.to_lowercase().next().map(u32::from)
        }
        Role::Number | Role::Letter => None,
    }
}

/// The classes of a sentence, with a break at each end and at each mark of punctuation.
fn row(text: Text, sentence: &Sentence, places: &FxHashMap<u32, usize>) -> Vec<usize> {
    let mut row = Vec::new();
    for word in text.words(sentence) {
        if row.is_empty() || word.is_after_punctuation() {
            row.push(BREAK);
        }
        let own = mark(text, word).and_then(|mark| places.get(&mark).copied());
        row.push(own.unwrap_or(match word.entry.role {
            Role::Function => FUNCTION,
            Role::Content => CONTENT,
            Role::Number | Role::Letter => OTHER,
        }));
    }
    row.push(BREAK);
    row
}

//! Telling a pasted term list or outline from writing, in both versions of the score.

use std::ops::Range;

use crate::language::{BOLD_LEAD, Role, Stems};

/// A stretch of this many words earns nothing if more than `STUFFED` of them are listed terms.
const STRETCH: usize = 50;
const STUFFED: f64 = 0.6;
/// Words in the longest joint between the terms of a list.
const LONGEST_JOINT: usize = 8;
/// A shorter text is too short to call stuffed.
const SHORTEST_STRETCH: usize = 12;
/// Words that make a section of a heading.
const SHORTEST_SECTION: usize = 5;

/// For each word, whether it is in a stretch that is mostly listed terms.
pub fn stuffed_words(text: &Stems, uses: &[(usize, Range<usize>)]) -> Vec<bool> {
    let mut listed = vec![false; text.words.len()];
    for (_, words) in uses {
        listed[words.clone()].fill(true);
    }
    let glue = glue(text, &listed);
    let words: Vec<usize> = (0..listed.len())
        .filter(|&at| !text.words[at].repeated && !glue[at])
        .collect();
    let mut stuffed = vec![false; listed.len()];
    for stretch in words.windows(words.len().clamp(SHORTEST_STRETCH, STRETCH)) {
        if stretch.iter().filter(|&&at| listed[at]).count() as f64 > STUFFED * stretch.len() as f64
        {
            stuffed[stretch[0]..=stretch[stretch.len() - 1]].fill(true);
        }
    }
    stuffed
}

/// Words that make no prose of a list: the figures of a table, a lone "and", or the same few words
/// after each term.
fn glue(text: &Stems, listed: &[bool]) -> Vec<bool> {
    let mut glue: Vec<bool> = text
        .words
        .iter()
        .zip(listed)
        .map(|(word, listed)| !listed && word.entry.role == Role::Number)
        .collect();
    let mut start = 0;
    let mut last = Vec::new();
    for run in listed.chunk_by(|a, b| a == b) {
        let words = start..start + run.len();
        start = words.end;
        if !run[0] {
            let joint: Vec<u64> = text.words[words.clone()]
                .iter()
                .map(|word| word.entry.stem)
                .collect();
            let is_lone = joint.len() == 1 && text.words[words.start].entry.role == Role::Function;
            if is_lone || (joint.len() <= LONGEST_JOINT && joint == last) {
                glue[words].fill(true);
            }
            last = joint;
        }
    }
    glue
}

/// The words of each heading that has no text under it, its subsections included.
pub fn bare_headings(text: &Stems) -> Vec<Range<usize>> {
    // Read from the end: for each level, the words between here and the next heading of that level
    // or a higher one.
    let mut below = [0; BOLD_LEAD as usize];
    let mut bare = Vec::new();
    for sentence in text.sentences.iter().rev() {
        let own = text.words[sentence.words.clone()]
            .iter()
            .filter(|word| !word.repeated)
            .count();
        match sentence
            .heading
            .filter(|level| *level < BOLD_LEAD)
            .map(usize::from)
        {
            Some(level) => {
                if own > 0 && below[level] < SHORTEST_SECTION {
                    bare.push(sentence.words.clone());
                }
                below[level..].fill(0);
            }
            None => {
                for words in &mut below {
                    *words += own;
                }
            }
        }
    }
    bare
}

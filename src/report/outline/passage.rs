//! The text under a heading, and the section of the outline that each sentence stands in.

use std::cmp::Reverse;
use std::ops::Range;

use crate::language::BOLD_LEAD;
use crate::language::meaning::Vector;
use crate::report::corpus::SourcePage;

/// Words of the text under a heading that show what it is about.
const OPENING_WORDS: usize = 45;
/// What a heading weighs beside that text.
const HEADING_WEIGHT: f32 = 0.6;

/// A heading, and all that follows it up to the next of its level or a higher one.
#[derive(Clone)]
pub struct Passage<'a> {
    pub source: &'a SourcePage,
    /// Places in the page's sentences. The first is the heading.
    pub sentences: Range<usize>,
}

impl<'a> Passage<'a> {
    /// The passage of the heading that is sentence `at` of its page.
    pub fn under(source: &'a SourcePage, at: usize) -> Self {
        let all = &source.stems().sentences;
        let level = all[at].heading.unwrap_or(BOLD_LEAD);
        let ends = |next: &usize| all[*next].heading.is_some_and(|other| other <= level);
        let end = (at + 1..all.len()).find(ends).unwrap_or(all.len());
        Self {
            source,
            sentences: at..end,
        }
    }

    /// The heading with its opening text, as a unit vector with the theme still in it.
    pub fn meaning(&self) -> Vector {
        let Some(meaning) = &self.source.meaning else {
            return Vector::ZERO;
        };
        let Some(heading) = meaning.sentences.get(self.sentences.start) else {
            return Vector::ZERO;
        };
        let mut whole = self.opening(OPENING_WORDS);
        whole.add_scaled(heading, HEADING_WEIGHT);
        whole.normalised()
    }

    /// The unit vector of the sentences that start within `words` words of the heading.
    pub fn opening(&self, words: usize) -> Vector {
        let vectors = self.source.meaning.iter().flat_map(|page| &page.sentences);
        let sentences = self.source.stems().sentences.iter().zip(vectors);
        let mut sum = Vector::ZERO;
        let mut read = 0;
        for (sentence, vector) in sentences
            .take(self.sentences.end)
            .skip(self.sentences.start + 1)
        {
            if read >= words {
                break;
            }
            sum.add_scaled(vector, (sentence.words.len() as f32).sqrt());
            read += sentence.words.len();
        }
        sum.normalised()
    }
}

/// Where the sections of an outline stand in the pages.
pub struct SectionMap<'a> {
    /// Each passage with its section's place in the outline, by page, an inner one after its outer.
    passages: Vec<(Passage<'a>, usize)>,
}

impl<'a> SectionMap<'a> {
    pub fn new(mut passages: Vec<(Passage<'a>, usize)>) -> Self {
        passages.sort_by_key(|(passage, _)| {
            let Range { start, end } = passage.sentences;
            (passage.source.rank, start, Reverse(end))
        });
        Self { passages }
    }

    /// The place in the outline of the innermost section that holds a sentence of the page at
    /// `rank`. `sentence` is its place in that page's [`Stems`](crate::language::Stems).
    pub fn section_of(&self, rank: u32, sentence: usize) -> Option<usize> {
        let started = self.passages.partition_point(|(passage, _)| {
            (passage.source.rank, passage.sentences.start) <= (rank, sentence)
        });
        self.passages[..started]
            .iter()
            .rev()
            .take_while(|(passage, _)| passage.source.rank == rank)
            .find(|(passage, _)| passage.sentences.contains(&sentence))
            .map(|(_, section)| *section)
    }

    /// The length that each page with the section gives to it, without its subsections in the
    /// outline.
    pub fn lengths(&self, section: usize) -> Vec<u32> {
        let mut lengths: Vec<u32> = Vec::new();
        let mut counted_to = (0, 0);
        for (passage, _) in self.passages.iter().filter(|(_, own)| *own == section) {
            let rank = passage.source.rank;
            if (rank, passage.sentences.start) < counted_to {
                continue;
            }
            let stems = passage.source.stems();
            let own = passage.sentences.clone().skip(1);
            let length: u32 = own
                .filter(|&at| self.section_of(rank, at) == Some(section))
                .flat_map(|at| &stems.words[stems.sentences[at].words.clone()])
                .map(|word| word.length)
                .sum();
            match lengths.last_mut() {
                Some(sum) if counted_to.0 == rank => *sum += length,
                _ => lengths.push(length),
            }
            counted_to = (rank, passage.sentences.end);
        }
        lengths
    }
}

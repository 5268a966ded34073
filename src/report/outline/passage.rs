//! The text under a heading, and the section of the outline that each sentence stands in.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::language::meaning::Vector;
use crate::language::{BOLD_LEAD, Sentence, Word};
use crate::report::corpus::SourcePage;

/// Words of the text under a heading that show what it is about.
const OPENING_WORDS: usize = 45;
/// What a heading weighs beside that text.
const HEADING_WEIGHT: f32 = 0.6;
/// A bold opening heads only its own paragraph, which is taken to have no more sentences.
const LONGEST_PARAGRAPH: usize = 6;

/// A heading, and all that follows it up to the next of its level or a higher one.
#[derive(Clone)]
pub struct Passage<'a> {
    pub source: &'a SourcePage,
    /// Places in the page's sentences. The first is the heading.
    pub sentences: Range<usize>,
    /// Of the text, without the heading.
    pub length: u32,
}

impl<'a> Passage<'a> {
    pub fn under(source: &'a SourcePage, heading: &Sentence) -> Self {
        let level = heading.heading.unwrap_or(BOLD_LEAD);
        let most = if level == BOLD_LEAD {
            LONGEST_PARAGRAPH
        } else {
            usize::MAX
        };
        let all = &source.stems().sentences;
        let start = all.partition_point(|other| other.words.start < heading.words.start);
        let is_inside = |next: &&Sentence| next.heading.is_none_or(|other| other > level);
        let inside = all[start + 1..].iter().take(most).take_while(is_inside);
        Self::new(source, start..start + 1 + inside.count())
    }

    /// The part before the first heading inside it.
    pub fn introduction(&self) -> Self {
        let start = self.sentences.start;
        let text = &self.source.stems().sentences[start + 1..self.sentences.end];
        let plain = text
            .iter()
            .take_while(|sentence| sentence.heading.is_none());
        Self::new(self.source, start..start + 1 + plain.count())
    }

    fn new(source: &'a SourcePage, sentences: Range<usize>) -> Self {
        let mut passage = Self {
            source,
            sentences,
            length: 0,
        };
        passage.length = passage.words().iter().map(|word| word.length).sum();
        passage
    }

    /// The words of the text, without the heading.
    pub fn words(&self) -> &'a [Word] {
        let stems = self.source.stems();
        let start = stems.sentences[self.sentences.start].words.end;
        let end = stems.sentences[self.sentences.end - 1].words.end;
        &stems.words[start..end]
    }

    /// The unit vector of the heading alone. Like the next two, it has the theme still in it.
    pub fn heading(&self) -> Vector {
        let vector = self.vectors().get(self.sentences.start);
        vector.cloned().unwrap_or(Vector::ZERO)
    }

    /// The unit vector of the heading with its opening text.
    pub fn meaning(&self) -> Vector {
        let mut whole = self.opening(OPENING_WORDS);
        whole.add_scaled(&self.heading(), HEADING_WEIGHT);
        whole.normalised()
    }

    /// The unit vector of the sentences that start within `words` words of the heading.
    pub fn opening(&self, words: usize) -> Vector {
        let sentences = &self.source.stems().sentences;
        let mut sum = Vector::ZERO;
        let mut read = 0;
        for at in self.sentences.clone().skip(1) {
            let Some(vector) = self.vectors().get(at).filter(|_| read < words) else {
                break;
            };
            let length = sentences[at].words.len();
            sum.add_scaled(vector, (length as f32).sqrt());
            read += length;
        }
        sum.normalised()
    }

    fn vectors(&self) -> &'a [Vector] {
        let meaning = self.source.meaning.as_ref();
        meaning.map_or(&[], |page| &page.sentences)
    }
}

/// Where the sections of an outline stand in the pages.
pub struct SectionMap<'a> {
    /// Each passage with its section's place in the outline, in the order of the pages.
    passages: Vec<(Passage<'a>, usize)>,
}

impl<'a> SectionMap<'a> {
    pub fn new(mut passages: Vec<(Passage<'a>, usize)>) -> Self {
        passages.sort_by_key(|(passage, _)| (passage.source.rank, passage.sentences.start));
        Self { passages }
    }

    /// The place in the outline of the innermost section that holds a sentence of the page at
    /// `rank`. `sentence` is its place in that page's [`Stems`](crate::language::Stems).
    pub fn section_of(&self, rank: u32, sentence: usize) -> Option<usize> {
        let started = self.passages.partition_point(|(passage, _)| {
            (passage.source.rank, passage.sentences.start) <= (rank, sentence)
        });
        self.last_around(started, rank, sentence)
    }

    /// The section of the last passage, among the first `count`, that holds a sentence.
    fn last_around(&self, count: usize, rank: u32, sentence: usize) -> Option<usize> {
        self.passages[..count]
            .iter()
            .rev()
            .take_while(|(passage, _)| passage.source.rank == rank)
            .find(|(passage, _)| passage.sentences.contains(&sentence))
            .map(|(_, section)| *section)
    }

    /// The length that each page gives to each section, by section and rank. What stands in an
    /// inner section counts only there.
    pub fn lengths(&self) -> BTreeMap<(usize, u32), u32> {
        let mut lengths = BTreeMap::<_, u32>::new();
        for (at, (passage, section)) in self.passages.iter().enumerate() {
            let rank = passage.source.rank;
            *lengths.entry((*section, rank)).or_default() += passage.length;
            if let Some(outer) = self.last_around(at, rank, passage.sentences.start) {
                let length = lengths.entry((outer, rank)).or_default();
                *length = length.saturating_sub(passage.length);
            }
        }
        lengths
    }
}

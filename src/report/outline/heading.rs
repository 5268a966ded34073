//! One heading of a page, with its text and its place among the others.

use rustc_hash::FxHashMap;

use super::passage::Passage;
use crate::language::{BOLD_LEAD, Role, Word};
use crate::report::corpus::Vocabulary;
use crate::report::headlines::{Headline, Key, lead};

/// A word in this many headings of a page is part of its template, as in "Key features of X".
pub const TEMPLATE_USES: usize = 3;
/// Words in the longest name of a thing, unless it is a proper one.
const LONGEST_NAME: usize = 4;
/// Words under a heading that are read, and how many of the weightiest are kept.
pub const TEXT_WORDS: usize = 200;
const TEXT_STEMS: usize = 24;

pub struct Heading<'a> {
    pub line: Headline<'a>,
    pub passage: Passage<'a>,
    /// The weightiest words under it, in order of stem. Their weights make a unit vector.
    pub text: Vec<(&'a Word, f32)>,
    pub level: u8,
    /// How far through its page the heading stands, 0 to 1.
    pub position: f32,
    /// The nearest heading that it stands under.
    pub parent: Option<usize>,
    pub children: usize,
    /// For each key, how many of the page's headings have it.
    pub uses: Vec<usize>,
    /// It is one of the questions that follow the article.
    pub is_in_faq: bool,
    /// It is one of a list of things.
    pub is_item: bool,
    pub kind: Kind,
}

/// Only a `Section` is compared with other pages' headings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Section,
    /// The page's title, or a repeat of it.
    Title,
    /// It heads a list and says little more than the keyword: "The best CRMs".
    List,
    /// It stands under a named item, and is about that item alone.
    Detail,
}

impl Heading<'_> {
    pub fn rank(&self) -> u32 {
        self.passage.source.rank
    }

    pub fn is_bold_lead(&self) -> bool {
        self.level == BOLD_LEAD
    }

    /// Each key, and whether it belongs to the page's template.
    pub fn keys(&self) -> impl Iterator<Item = (&Key, bool)> {
        let is_template = self.uses.iter().map(|&uses| uses >= TEMPLATE_USES);
        self.line.keys.iter().zip(is_template)
    }

    /// Whether it opens with a name that is not the subject's.
    pub fn is_named(&self) -> bool {
        let Some(first) = self.line.telling().next() else {
            return false;
        };
        // The running text may have "Cloud" as a name, but "It's all on the cloud" does not.
        let is_capitalised = self.line.text[first.bytes.clone()].contains(char::is_uppercase);
        !self.line.is_question && first.is_name && first.is_in_lead && is_capitalised
    }

    /// Whether its lead is a few words with no grammar to them, as "Snake plant" is.
    pub fn is_terse(&self) -> bool {
        let end = lead(self.line.text).len();
        let mut words = self.line.words.iter().filter(|word| word.bytes.end <= end);
        words.clone().count() <= LONGEST_NAME
            && words.all(|word| {
                !matches!(word.entry.role, Role::Function | Role::Number) && !word.entry.stock
            })
    }

    /// The weight of a stem in the text under it.
    pub fn text_weight(&self, stem: u64) -> Option<f32> {
        let at = self
            .text
            .binary_search_by_key(&stem, |(word, _)| word.entry.stem);
        Some(self.text[at.ok()?].1)
    }
}

/// What [`Heading::text`] holds.
pub fn weightiest_words<'a>(
    passage: &Passage<'a>,
    vocabulary: &Vocabulary,
) -> Vec<(&'a Word, f32)> {
    let mut counts = FxHashMap::<u64, (&Word, f32)>::default();
    for word in passage.words().iter().take(TEXT_WORDS) {
        if word.entry.role == Role::Content && !vocabulary.is_subject(&word.entry) {
            counts.entry(word.entry.stem).or_insert((word, 0.0)).1 += 1.0;
        }
    }
    let mut words: Vec<(&Word, f32)> = counts.into_values().collect();
    for (word, weight) in &mut words {
        *weight = vocabulary.salience(&word.entry) * weight.sqrt();
    }
    words.sort_by(|a, b| {
        b.1.total_cmp(&a.1)
            .then(a.0.bytes.start.cmp(&b.0.bytes.start))
    });
    words.truncate(TEXT_STEMS);
    words.sort_by_key(|(word, _)| word.entry.stem);
    let squares = words.iter().map(|(_, weight)| weight * weight);
    let length = squares.sum::<f32>().sqrt();
    for (_, weight) in &mut words {
        *weight /= length;
    }
    words
}

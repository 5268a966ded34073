//! An open page's words, each with what its position lets a capital letter mean.

use std::ops::Range;

use super::code::inline_code;
use crate::language::{Casing, Role, Sentence, Word};
use crate::report::corpus::SourcePage;

/// Words of one page that are searched for new names. Known names are counted in all of it.
const MOST_WORDS: usize = 15_000;
/// A line with this many commas is a list, in which capitals are no matter of style.
const LIST_COMMAS: usize = 2;
/// A heading is in Title Case if this share of its words, after the first, have capitals.
const TITLE_CASE: f32 = 0.6;
/// A title leaves only short words in small letters: "with".
const LONGEST_SMALL_IN_TITLE: usize = 4;
/// Saint, Mount and Fort.
const SHORT_PREFIXES: [&str; 3] = ["St", "Mt", "Ft"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// In running text, where only a name has a capital.
    Running,
    /// First in a sentence, or after a colon, a dash or an opening quotation mark.
    Opening,
    /// In a line or a label where every word has a capital.
    Title,
}

pub struct Text<'a> {
    /// The place in the set of the first page of its site.
    pub site: usize,
    pub words: &'a [Word],
    pub sentences: &'a [Sentence],
    pub positions: Vec<Position>,
    /// What the page sets as code within a line.
    pub code: Vec<&'a str>,
    prose: &'a str,
}

impl<'a> Text<'a> {
    /// `None` if the site reserves its words.
    pub fn of(page: &'a SourcePage, site: usize) -> Option<Self> {
        let stems = page.stems();
        let within = |sentence: &Sentence| sentence.words.end <= MOST_WORDS;
        let sentences = &stems.sentences[..stems.sentences.partition_point(within)];
        let mut text = Self {
            site,
            words: &stems.words[..sentences.last()?.words.end],
            sentences,
            positions: Vec::new(),
            code: page.document().map(inline_code).unwrap_or_default(),
            prose: page.prose()?,
        };
        text.add_positions();
        Some(text)
    }

    pub fn spelling(&self, words: Range<usize>) -> &'a str {
        &self.prose[self.words[words.start].bytes.start..self.words[words.end - 1].bytes.end]
    }

    /// What stands between the word at `at` and the one before. The text's edges are line ends.
    pub fn gap_before(&self, at: usize) -> &'a str {
        if at == 0 || at >= self.words.len() {
            return "\n";
        }
        &self.prose[self.words[at - 1].bytes.end..self.words[at].bytes.start]
    }

    /// The word before the one at `at`, if no punctuation parts them.
    pub fn word_before(&self, at: usize) -> Option<&'a Word> {
        (!self.words[at].is_after_punctuation()).then(|| &self.words[at - 1])
    }

    /// Whether `words` are a heading or a line, or the part of one before any punctuation. A number
    /// may come first.
    pub fn is_head(&self, words: Range<usize>) -> bool {
        let ended = |sentence: &Sentence| sentence.words.end <= words.start;
        let sentence = &self.sentences[self.sentences.partition_point(ended)];
        let mut before = self.words[sentence.words.start..words.start].iter();
        let after = self.words.get(words.end);
        self.positions[words.start] == Position::Title
            && before.all(|word| word.entry.role == Role::Number)
            && after.is_none_or(Word::is_after_punctuation)
    }

    /// Whether the word at `at` follows a full stop within a name: "Rocket.Chat", "St. Louis",
    /// "John F. Kennedy", "U.S. Army".
    pub fn follows_inner_stop(&self, at: usize) -> bool {
        let gap = self.gap_before(at);
        if gap != ". " {
            return gap == ".";
        }
        let before = self.spelling(at - 1..at);
        let is_initials = before.split('.').all(|part| part.len() == 1)
            && self.words[at - 1].entry.casing == Casing::Upper
            && before != "I";
        (is_initials || SHORT_PREFIXES.contains(&before))
            && self.words[at].entry.role == Role::Content
    }

    fn add_positions(&mut self) {
        let mut start = 0;
        for sentence in self.sentences {
            for end in sentence.words.start + 1..=sentence.words.end {
                let gap = self.gap_before(end);
                let is_sentence_end = end == sentence.words.end && !self.follows_inner_stop(end);
                if is_sentence_end || opens_clause(gap) {
                    self.add_clause(start..end, sentence.heading.is_some());
                    start = end;
                }
            }
        }
    }

    fn add_clause(&mut self, clause: Range<usize>, is_heading: bool) {
        let is_title = self.is_title(clause.clone(), is_heading);
        let mut has_begun = false;
        for word in &self.words[clause] {
            self.positions.push(match (is_title, has_begun) {
                (true, _) => Position::Title,
                (false, false) => Position::Opening,
                (false, true) => Position::Running,
            });
            has_begun |= word.entry.role != Role::Number;
        }
    }

    fn is_title(&self, clause: Range<usize>, is_heading: bool) -> bool {
        let has_capital = |word: &&Word| word.entry.casing.has_capital();
        let words = &self.words[clause.clone()];
        let content = words.iter().filter(|word| word.entry.role == Role::Content);
        let capitals = content.clone().filter(has_capital).count();
        let small = content.count() - capitals;
        if is_heading {
            let later = capitals.saturating_sub(1);
            return later as f32 >= TITLE_CASE * (later + small) as f32;
        }
        let is_long_and_small = |word: &Word| {
            word.entry.casing == Casing::Lower && word.bytes.len() > LONGEST_SMALL_IN_TITLE
        };
        small == 0
            && !words.iter().any(is_long_and_small)
            && self.spelling(clause).matches(',').count() < LIST_COMMAS
    }
}

fn opens_clause(gap: &str) -> bool {
    gap.contains([':', '–', '—', '|', '•', '\n', '“', '„', '«', '→', '>'])
        || gap.contains(" - ")
        || gap.ends_with('"')
}

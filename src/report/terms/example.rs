//! Choosing the sentence that shows a term in use.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use crate::language::{Role, Sentence};
use crate::report::corpus::SourcePage;
use crate::report::quote::Quote;

/// Uses in one page that are looked at.
const MOST_USES: usize = 20;
/// Characters in a sentence that can be quoted whole, and in one that makes a good example.
const WHOLE: Range<usize> = 12..200;
const GOOD: Range<usize> = 60..160;
/// One word in this many, at least, is a function word in a sentence, and fewer in a list.
const FUNCTION_ONE_IN: usize = 5;

pub struct Examples<'a> {
    set: &'a [&'a SourcePage],
    /// The page and first word of each sentence that is already another term's example.
    quoted: FxHashSet<(usize, usize)>,
}

impl<'a> Examples<'a> {
    pub fn new(set: &'a [&'a SourcePage]) -> Self {
        Self {
            set,
            quoted: FxHashSet::default(),
        }
    }

    /// A whole statement, from the page that has given the fewest. `None` if the term stands only
    /// in headings, labels and sentences too long to quote.
    pub fn of(&mut self, candidate: &Candidate) -> Option<Quote> {
        let mut options = Vec::new();
        for (page, starts) in &candidate.uses {
            let source = self.set[*page];
            let Some(prose) = source.prose() else {
                continue;
            };
            let given = self.quoted.iter().filter(|(own, _)| own == page).count();
            for &start in starts.iter().take(MOST_USES) {
                let sentence = source.stems().sentence_at(start);
                let text = prose[sentence.bytes.clone()].trim();
                if sentence.heading.is_some() || !is_whole(text) {
                    continue;
                }
                let place = (*page, sentence.words.start);
                let faults = (
                    self.quoted.contains(&place),
                    !reads_as_prose(source, sentence),
                    !GOOD.contains(&text.chars().count()),
                    given,
                );
                options.push((faults, place, text));
            }
        }
        let (_, place, text) = options.into_iter().min()?;
        self.quoted.insert(place);
        self.set[place.0].quote(text)
    }
}

fn is_whole(text: &str) -> bool {
    let count = |marks: [char; 2]| text.matches(marks).count();
    WHOLE.contains(&text.chars().count())
        && text.starts_with(|first: char| first.is_alphanumeric() && !first.is_lowercase())
        && text.ends_with(['.', '!', '。', '！', '।'])
        && !text.ends_with("..")
        && count(['(', '“']) == count([')', '”']) + text.matches('„').count()
}

fn reads_as_prose(source: &SourcePage, sentence: &Sentence) -> bool {
    let words = &source.stems().words[sentence.words.clone()];
    let function = words
        .iter()
        .filter(|word| word.entry.role == Role::Function);
    function.count() * FUNCTION_ONE_IN >= words.len()
}

//! Where a text has the words that a report hands to its writer.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::language::Stems;
use crate::report::names::Mention;

pub struct Found {
    /// Each use of a term that is not in a repeated passage: its place in the list, and its words.
    pub terms: Vec<(usize, Range<usize>)>,
    pub names: Vec<Mention>,
    /// For each word, whether the report shows it: in a term, a name, a point or the keyword.
    pub listed: Vec<bool>,
}

impl Found {
    /// `shown` has the stems that are listed outside terms and names.
    pub fn new(
        text: &Stems,
        mut terms: Vec<(usize, Range<usize>)>,
        names: Vec<Mention>,
        shown: &FxHashSet<u64>,
    ) -> Self {
        let stems = text.words.iter().map(|word| word.entry.stem);
        let mut listed: Vec<bool> = stems.map(|stem| shown.contains(&stem)).collect();
        let uses = terms.iter().map(|(_, words)| words);
        for words in uses.chain(names.iter().map(|name| &name.words)) {
            listed[words.clone()].fill(true);
        }
        terms.retain(|(_, words)| !text.words[words.start].repeated);
        Self {
            terms,
            names,
            listed,
        }
    }
}

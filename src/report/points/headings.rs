//! What a sentence is about, going by the headings above it.
//!
//! Under "3. Pothos", a writer says "Water it weekly". That sentence can agree with another site's
//! "Water pothos weekly", but not with "Water ferns weekly", and it cannot be quoted alone.

use std::collections::BTreeMap;

use super::glossary::{Glossary, WordId};
use crate::language::{Role, Word};
use crate::report::corpus::SourcePage;

/// A heading with more content words than this is a sentence, not the name of a subject.
const LONGEST_SUBJECT: usize = 5;
/// If this many headings of one level name items, and this share of them, so do the rest.
const FEWEST_ITEMS: usize = 3;
const ITEM_SHARE: f32 = 0.4;
/// A sentence is about a name that stands among this many first words.
const OPENING: usize = 7;

/// The headings above a place in a page, the outermost first.
pub struct Headings<'g> {
    glossary: &'g Glossary,
    /// The levels at which the page lists its items.
    item_levels: Vec<u8>,
    open: Vec<Heading>,
    has_title: bool,
}

struct Heading {
    level: u8,
    /// Its content words, in order.
    words: Vec<WordId>,
    /// The page has had it before, as it has "Pricing" under each item.
    is_repeated: bool,
}

impl<'g> Headings<'g> {
    pub fn new(page: &SourcePage, glossary: &'g Glossary) -> Self {
        let mut headings = Self {
            glossary,
            item_levels: Vec::new(),
            open: Vec::new(),
            has_title: false,
        };
        let mut levels = BTreeMap::<u8, (usize, usize)>::new();
        for (sentence, level, _) in page.headings() {
            let words = headings.content(&page.stems().words[sentence.words.clone()]);
            let (items, all) = levels.entry(level).or_default();
            *items += usize::from(headings.is_item(&words));
            *all += 1;
        }
        levels.retain(|_, (items, all)| {
            *items >= FEWEST_ITEMS && *items as f32 >= ITEM_SHARE * *all as f32
        });
        headings.item_levels = levels.into_keys().collect();
        headings
    }

    pub fn enter(&mut self, level: u8, words: &[Word]) {
        self.open.retain(|outer| outer.level < level);
        // The title is about the whole topic.
        let is_title = level == 1 && !self.has_title;
        self.has_title |= is_title;
        if !is_title {
            self.open.push(Heading {
                level,
                words: self.content(words),
                is_repeated: words[0].repeated,
            });
        }
    }

    /// The words of all the headings, in order of id.
    pub fn words(&self) -> Vec<WordId> {
        let mut words: Vec<WordId> = self.each().flatten().copied().collect();
        words.sort_unstable();
        words
    }

    /// The sentence's first name, or else the words that it shares with the nearest short heading.
    pub fn subject_of(&self, sentence: &[Word]) -> Vec<WordId> {
        let own = self.content(sentence);
        if let Some(&name) = own.iter().find(|&&id| self.is_name(id)) {
            return vec![name];
        }
        let is_shared = |id: &WordId| self.glossary.get(*id).is_specific && own.contains(id);
        let short = self
            .each()
            .rev()
            .filter(|heading| heading.len() <= LONGEST_SUBJECT);
        let mut shared = short.map(|heading| heading.iter().copied().filter(is_shared).collect());
        shared
            .find(|ids: &Vec<WordId>| !ids.is_empty())
            .unwrap_or_default()
    }

    /// Whether the headings name an item of a list, and the sentence does not say which.
    pub fn leave_unnamed(&self, sentence: &[Word]) -> bool {
        let is_under_item = |heading: &Heading| {
            heading.is_repeated
                || self.item_levels.contains(&heading.level)
                || self.is_item(&heading.words)
        };
        if !self.open.iter().any(is_under_item) {
            return false;
        }
        let own_headings = || self.open.iter().filter(|heading| !heading.is_repeated);
        let listed = own_headings().find(|heading| self.item_levels.contains(&heading.level));
        let item = listed
            .or_else(|| own_headings().rfind(|heading| is_under_item(heading)))
            .or_else(|| own_headings().next_back());
        let item = item.map_or(&[][..], |heading| &heading.words);
        let opening = self.content(&sentence[..sentence.len().min(OPENING)]);
        let has_name = item.iter().any(|&id| self.is_name(id));
        let names_it = |id: WordId| {
            item.contains(&id)
                && if has_name {
                    self.is_name(id)
                } else {
                    self.glossary.get(id).is_specific
                }
        };
        // In a list, another name is likely that of a plan or a feature of the item.
        let names_another = |id: WordId| {
            let gloss = self.glossary.get(id);
            gloss.is_name && (self.item_levels.is_empty() || (gloss.is_item && !gloss.is_everyday))
        };
        !opening
            .into_iter()
            .any(|id| names_it(id) || names_another(id))
    }

    /// Whether a heading opens with a name, is mostly one, or is short and has a rare word.
    fn is_item(&self, heading: &[WordId]) -> bool {
        let names = heading.iter().filter(|&&id| self.is_name(id)).count();
        let has_rare_word = heading.iter().any(|&id| self.glossary.get(id).is_rare);
        heading.first().is_some_and(|&id| self.is_name(id))
            || 2 * names > heading.len()
            || (has_rare_word && heading.len() <= LONGEST_SUBJECT)
    }

    fn each(&self) -> impl DoubleEndedIterator<Item = &[WordId]> {
        self.open.iter().map(|heading| heading.words.as_slice())
    }

    fn content(&self, words: &[Word]) -> Vec<WordId> {
        let content = words.iter().filter(|word| word.entry.role == Role::Content);
        content.filter_map(|word| self.glossary.id(word)).collect()
    }

    fn is_name(&self, id: WordId) -> bool {
        self.glossary.get(id).is_name
    }
}

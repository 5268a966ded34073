//! The word lists that tell names from other capitalised words. `language/data/README.md` says
//! what each holds.

use rustc_hash::FxHashSet;

use crate::language::{Lexicon, LexiconEntry, WordList};

pub struct Cues {
    pub never: Listed,
    pub acronyms: Listed,
    pub bodies: Listed,
    pub nationalities: Listed,
    pub connectors: Listed,
    pub kinds: Listed,
    pub regions: Listed,
    pub places: Listed,
    pub markers: Listed,
}

impl Cues {
    pub fn new(lexicon: &mut Lexicon) -> Self {
        Self {
            never: Listed::named("name.never", lexicon),
            acronyms: Listed::named("name.acronym", lexicon),
            bodies: Listed::named("name.body", lexicon),
            nationalities: Listed::named("name.nationality", lexicon),
            connectors: Listed::named("name.connector", lexicon),
            kinds: Listed::named("name.kind", lexicon),
            regions: Listed::named("name.region", lexicon),
            places: Listed::named("name.place", lexicon),
            markers: Listed::named("name.marker", lexicon),
        }
    }
}

/// One list, in the report's language.
pub struct Listed(FxHashSet<u64>);

impl Listed {
    pub fn named(list: &'static str, lexicon: &mut Lexicon) -> Self {
        let words = WordList::named(list).in_language(lexicon.language());
        Self(words.map(|word| lexicon.entry(word).name).collect())
    }

    pub fn has(&self, word: &LexiconEntry) -> bool {
        self.0.contains(&word.name)
    }
}

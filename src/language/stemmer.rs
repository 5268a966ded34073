//! From a folded word to what its inflections share.
//!
//! Snowball cuts off derivations as well as inflections, so it gives a word's **family**: "custom"
//! for both "customer" and "customize". A **stem** is the family with the marks of derivation that
//! were cut off, which keeps those two apart and "customer" with "customers".

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use super::edition::Edition;
use super::word_list::WordList;

const PLURAL: WordList = WordList::named("plural");
const DERIVATION: WordList = WordList::named("derivation");
const UNINFLECTED: WordList = WordList::named("uninflected");

pub struct Stemmer {
    language: Language,
    edition: Edition,
    snowball: Option<frostem::Stemmer>,
    singulars: FxHashMap<&'static str, &'static str>,
    /// Letters that show a derivation when they are in what Snowball cut off.
    marks: Vec<&'static str>,
    /// Words that look like an inflection of another, as "marketing" does of "market".
    uninflected: FxHashSet<&'static str>,
}

impl Stemmer {
    pub fn new(language: Language, edition: Edition) -> Self {
        Self {
            language,
            edition,
            snowball: language.algorithm().map(frostem::Stemmer::new),
            singulars: PLURAL
                .in_language(language)
                .filter_map(|pair| pair.split_once(':'))
                .collect(),
            marks: DERIVATION.in_language(language).collect(),
            uninflected: UNINFLECTED.in_language(language).collect(),
        }
    }

    pub fn family<'a>(&self, folded: &'a str) -> Cow<'a, str> {
        let singular = self.singular(folded);
        let is_portuguese = self.edition == Edition::Current && self.language.code() == "pt";
        // Snowball keeps "partições" apart from "partição".
        let root = singular.strip_suffix("ões").filter(|_| is_portuguese);
        match (&self.snowball, root) {
            (Some(snowball), Some(root)) => snowball.stem(&format!("{root}ão")).into_owned().into(),
            (Some(snowball), None) => snowball.stem(singular),
            (None, _) => singular.into(),
        }
    }

    /// The stem of a word of `family`.
    pub fn stem<'a>(&self, folded: &'a str, family: &'a str) -> Cow<'a, str> {
        if self.edition == Edition::First {
            return family.into();
        }
        // A name in code has no inflections.
        if folded.contains('_') {
            return folded.into();
        }
        let listed = [folded, folded.strip_suffix('s').unwrap_or(folded)]
            .into_iter()
            .find(|word| self.uninflected.contains(word));
        if let Some(word) = listed {
            return format!("{word}+").into();
        }
        let mut stem = self.without_genitive(family).to_owned();
        let cut_off: String = self
            .singular(folded)
            .chars()
            .skip(family.chars().count())
            .collect();
        for mark in self.marks.iter().filter(|mark| cut_off.contains(**mark)) {
            stem.push('+');
            stem.push_str(mark);
        }
        stem.into()
    }

    /// For the plurals that Snowball misses: irregular ones, and abbreviations such as "PDFs".
    fn singular<'a>(&self, folded: &'a str) -> &'a str {
        let folded = self.singulars.get(folded).copied().unwrap_or(folded);
        let is_abbreviation = |rest: &&str| {
            rest.len() > 2
                && rest
                    .bytes()
                    .all(|letter| b"bcdfghjklmnpqrstvwxz".contains(&letter))
                && !rest.ends_with('s')
        };
        folded
            .strip_suffix('s')
            .filter(|_| self.language.code() == "en")
            .filter(is_abbreviation)
            .unwrap_or(folded)
    }

    /// Snowball leaves the German "s" on names and loan words: "Teslas", "Ubuntus", "Apps".
    fn without_genitive<'a>(&self, family: &'a str) -> &'a str {
        family
            .strip_suffix('s')
            .filter(|_| self.language.code() == "de")
            .filter(|rest| rest.len() > 2 && rest.ends_with(['a', 'i', 'o', 'p', 'u', 'y']))
            .unwrap_or(family)
    }
}

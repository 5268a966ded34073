//! Putting together the candidates that name the same thing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::candidates::Candidate;
use super::capitals::{Capitals, domain_label};
use super::cues::Cues;
use super::finder::key_of;
use super::runs::Stretch;
use super::sites::Sites;
use super::text::Text;
use crate::language::{Casing, Role, Stems, Word};
use crate::report::model::Name;

/// What makes "Ethiopian" of "Ethiopia" and "Chinese" of "China", once the last vowel is off.
const NATIONALITY_ENDINGS: [&str; 8] = ["an", "ans", "ian", "ians", "ean", "eans", "ese", "i"];
/// Two initials fit some name by chance.
const FEWEST_INITIALS: usize = 3;
/// A second name is in running text at most this often on a site.
const MOST_GLOSS_USES: u32 = 3;

pub struct Joiner<'a> {
    pub capitals: &'a Capitals,
    pub cues: &'a Cues,
    pub keyword: &'a Stems,
    pub names: &'a [&'a Candidate<'a>],
    /// The candidates that are no names by themselves.
    pub others: &'a [&'a Candidate<'a>],
    /// For each of `names`, the sites that use it outside any longer one.
    pub alone: Vec<Sites>,
}

/// For each of `names`, the sites that use it outside any longer one.
pub fn sites_alone(names: &[&Candidate], texts: &[Text], stretches: &[Vec<Stretch>]) -> Vec<Sites> {
    let places: FxHashMap<u64, usize> = names.iter().map(|name| name.key).zip(0..).collect();
    let mut alone = vec![Sites::default(); names.len()];
    for (text, stretches) in texts.iter().zip(stretches) {
        let mut covered = 0;
        for alike in stretches.chunk_by(|a, b| a.words.start == b.words.start) {
            let longest = alike.iter().rev().find_map(|stretch| {
                let at = places.get(&key_of(&text.words[stretch.words.clone()]))?;
                Some((*at, stretch))
            });
            if let Some((at, stretch)) = longest.filter(|(_, found)| found.words.end > covered) {
                alone[at].insert(text.site);
                covered = stretch.words.end;
            }
        }
    }
    alone
}

impl Joiner<'_> {
    /// One name for each thing, without its pages.
    pub fn joined(&self) -> Vec<Name> {
        let closed: Vec<_> = self
            .names
            .iter()
            .map(|name| closed_up(name.spelling))
            .collect();
        let initials: Vec<_> = self
            .names
            .iter()
            .map(|name| initials(name.spelling))
            .collect();
        let mut group_of: Vec<usize> = self.places().collect();
        for at in self.places() {
            let is_acronym = Casing::of(self.names[at].spelling) == Casing::Upper;
            let spells_it_out = |other: &usize| is_acronym && initials[*other] == closed[at];
            let same_things = [
                closed.iter().position(|other| *other == closed[at]),
                only(self.places().filter(spells_it_out)),
                self.singular(at),
                self.full_name(at),
                self.shorter_name(at),
                self.glossed(at),
            ];
            for other in same_things.into_iter().flatten() {
                merge(&mut group_of, at, other);
            }
        }
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        // What is only ever part of a longer name is no spelling of anything.
        for at in self.places().filter(|&at| self.alone[at].count() > 0) {
            groups.entry(group_of[at]).or_default().push(at);
        }
        groups
            .values()
            .filter_map(|members| self.name_of(members))
            .collect()
    }

    fn places(&self) -> Range<usize> {
        0..self.names.len()
    }

    /// "Marie Kondo" for "Kondo", if no other name ends so. "Latin America" is not "America", nor
    /// "Lake Michigan" "Michigan".
    fn full_name(&self, at: usize) -> Option<usize> {
        let short = self.names[at];
        let words_before = |other: usize| {
            let words = self.names[other].words;
            let (before, end) = words.split_at(words.len().checked_sub(short.words.len())?);
            let is_used = self.alone[other].count() > 0;
            (is_used && !before.is_empty() && key_of(end) == short.key).then_some((other, before))
        };
        let (full, before) = only(self.places().filter_map(words_before))?;
        let makes_another = |word: &Word| {
            self.cues.regions.has(&word.entry)
                || word.entry.role == Role::Function
                || (self.capitals.is_ordinary(&word.entry) && self.alone[at].are_several())
        };
        (!before.iter().any(makes_another)).then_some(full)
    }

    /// "Begonia" for "Begonias". A well-known word may be another name in the plural: "Americas".
    fn singular(&self, at: usize) -> Option<usize> {
        let plural = self.names[at];
        let singular = plural.spelling.strip_suffix('s')?;
        let is_rare = plural.words.iter().all(|word| word.entry.is_rare());
        self.names
            .iter()
            .position(|name| (is_rare || plural.words.len() > 1) && name.spelling == singular)
    }

    /// "Zoho" for "Zoho CRM", where the last word only says what kind of thing it is. "Google Chat"
    /// stays apart from "Google" if Google has other products here.
    fn shorter_name(&self, at: usize) -> Option<usize> {
        let (last, rest) = self.names[at].words.split_last()?;
        let key = key_of(rest);
        let shorter = self.names.iter().position(|name| name.key == key)?;
        let extends_it = |name: &&&Candidate| {
            name.words.len() > rest.len() && key_of(&name.words[..rest.len()]) == key
        };
        let is_only_product = self.names.iter().filter(extends_it).count() == 1;
        let is_acronym = self.cues.acronyms.has(&last.entry);
        let is_keyword = self
            .keyword
            .content()
            .any(|own| own.entry.stem == last.entry.stem);
        let is_kind = if is_only_product {
            is_acronym || is_keyword
        } else {
            is_acronym && is_keyword
        };
        (is_kind || self.cues.kinds.has(&last.entry)).then_some(shorter)
    }

    /// "Snake Plant" for "Sansevieria", which a heading or two sites put in brackets after that.
    fn glossed(&self, at: usize) -> Option<usize> {
        let gloss = self.names[at];
        // What has sections of its own, or is talked about at length, is a thing of its own.
        if gloss.heads.are_several() || gloss.running_uses > MOST_GLOSS_USES * gloss.sites.count() {
            return None;
        }
        let glossed = |at: &usize| {
            let name = self.names[*at];
            let sites = gloss.glosses.get(&name.key);
            sites.is_some_and(|sites| sites.are_several() || name.has_gloss)
        };
        only(self.places().filter(glossed))
    }

    /// `None` unless two sites use one of the `members` outside other names.
    fn name_of(&self, members: &[usize]) -> Option<Name> {
        let sites = members
            .iter()
            .map(|&at| self.alone[at])
            .reduce(Sites::with)?;
        if !sites.are_several() {
            return None;
        }
        let usual = self.names[self.usual(members)?];
        let members = members.iter().map(|&at| self.names[at]);
        let others = self.others.iter().copied();
        let forms = others.filter(|other| self.is_form_of(usual.spelling, other));
        let mut variants = BTreeSet::new();
        for candidate in members.chain(forms) {
            variants.extend(candidate.shared_spellings());
        }
        variants.remove(usual.spelling);
        Some(Name {
            name: with_last_stop(usual.label()),
            variants: variants.into_iter().map(with_last_stop).collect(),
            ranks: Vec::new(),
        })
    }

    /// The member that labels a group: that of most sites, or its full name if half as many have it.
    fn usual(&self, members: &[usize]) -> Option<usize> {
        let sites = |at: usize| self.alone[at].count();
        let members = members.iter().copied();
        let commonest = members
            .max_by_key(|&at| (self.glossed(at).is_none(), sites(at), self.names[at].uses))?;
        let full = self.full_name(commonest);
        Some(
            full.filter(|&full| 2 * sites(full) >= sites(commonest))
                .unwrap_or(commonest),
        )
    }

    /// "Ethiopian" of "Ethiopia", "Monday" of "monday.com", or the initials of a name.
    fn is_form_of(&self, name: &str, other: &Candidate) -> bool {
        let [word] = other.words else {
            return false;
        };
        if word.entry.casing == Casing::Upper && !self.cues.acronyms.has(&word.entry) {
            return word.bytes.len() >= FEWEST_INITIALS
                && closed_up(other.spelling) == initials(name);
        }
        if let Some(label) = domain_label(name) {
            return other.spelling.eq_ignore_ascii_case(label);
        }
        let root = name.trim_end_matches(['a', 'e', 'o', 'y']);
        self.cues.nationalities.has(&word.entry)
            && other
                .spelling
                .strip_prefix(root)
                .is_some_and(|ending| NATIONALITY_ENDINGS.contains(&ending))
    }
}

/// A word ends before its last full stop, which "U.S." needs.
fn with_last_stop(spelling: &str) -> String {
    let is_dotted = spelling.contains('.') && spelling.split('.').all(|part| part.len() == 1);
    format!("{spelling}{}", if is_dotted { "." } else { "" })
}

/// Moves the whole group of `one` into that of `other`.
fn merge(group_of: &mut [usize], one: usize, other: usize) {
    let old = group_of[one];
    let new = group_of[other];
    for group in group_of.iter_mut().filter(|group| **group == old) {
        *group = new;
    }
}

/// The item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The same for "Rocket.Chat" and "RocketChat", or "Element.io" and "Element".
fn closed_up(spelling: &str) -> String {
    let name = domain_label(spelling).unwrap_or(spelling);
    name.replace([' ', '-', '.'], "").to_lowercase()
}

/// "aap" of "American Academy of Pediatrics".
fn initials(spelling: &str) -> String {
    let words = spelling.split([' ', '-']);
    let first_letters = words.filter_map(|word| word.chars().next());
    first_letters
        .filter(|letter| letter.is_uppercase())
        .flat_map(char::to_lowercase)
        .collect()
}

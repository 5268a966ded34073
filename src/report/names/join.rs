//! Putting together the candidates that name the same thing.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, key_of};
use super::capitals::{Capitals, domain_label};
use super::cues::Cues;
use super::runs::Stretch;
use super::sites::Sites;
use super::text::Text;
use crate::language::{Casing, Role, Stems, Word};
use crate::report::model::Name;

/// What makes "Ethiopian" of "Ethiopia" and "Chinese" of "China", once the last vowel is off.
const NATIONALITY_ENDINGS: [&str; 8] = ["an", "ans", "ian", "ians", "ean", "eans", "ese", "i"];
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
        let count = self.names.len();
        let mut groups: Vec<usize> = (0..count).collect();
        let closed: Vec<String> = self
            .names
            .iter()
            .map(|name| closed_up(name.spelling()))
            .collect();
        let initials: Vec<String> = self
            .names
            .iter()
            .map(|name| initials(name.spelling()))
            .collect();
        for at in 0..count {
            let same = closed.iter().position(|other| *other == closed[at]);
            let is_acronym = Casing::of(self.names[at].spelling()) == Casing::Upper;
            let spelt_out =
                only((0..count).filter(|&other| is_acronym && initials[other] == closed[at]));
            for other in [
                same,
                spelt_out,
                self.singular(at),
                self.full_name(at),
                self.shorter_name(at),
                self.glossed(at),
            ]
            .into_iter()
            .flatten()
            {
                let (old, new) = (groups[at], groups[other]);
                for group in groups.iter_mut().filter(|group| **group == old) {
                    *group = new;
                }
            }
        }
        let distinct: BTreeSet<usize> = groups.iter().copied().collect();
        let members = |group| {
            (0..count)
                .filter(|&at| groups[at] == group)
                .collect::<Vec<_>>()
        };
        distinct
            .into_iter()
            .filter_map(|group| self.name_of(&members(group)))
            .collect()
    }

    /// "Marie Kondo" for "Kondo", if no other name ends so. "Latin America" is not "America".
    fn full_name(&self, at: usize) -> Option<usize> {
        let short = self.names[at];
        let ends_so = |other: &usize| {
            let words = self.names[*other].words;
            words.len() > short.words.len()
                && key_of(&words[words.len() - short.words.len()..]) == short.key
        };
        let longer: Vec<usize> = (0..self.names.len())
            .filter(ends_so)
            .filter(|&other| self.alone[other].count() > 0)
            .collect();
        let full = only(longer.into_iter())?;
        let words = self.names[full].words;
        let before = &words[..words.len() - short.words.len()];
        let is_other_thing = before
            .iter()
            .any(|word| self.cues.regions.has(&word.entry) || word.entry.role == Role::Function);
        (!is_other_thing).then_some(full)
    }

    /// "Begonia" for "Begonias". A name that everyone knows is another thing in the plural: "Americas".
    fn singular(&self, at: usize) -> Option<usize> {
        let plural = self.names[at];
        let singular = plural.spelling().strip_suffix('s')?;
        let is_rare = plural.words.iter().all(|word| word.entry.is_rare());
        self.names
            .iter()
            .position(|name| (is_rare || plural.words.len() > 1) && name.spelling() == singular)
    }

    /// "Zoho" for "Zoho CRM", where the last word only says what kind of thing it is.
    fn shorter_name(&self, at: usize) -> Option<usize> {
        let (last, rest) = self.names[at].words.split_last()?;
        let key = key_of(rest);
        let shorter = self.names.iter().position(|name| name.key == key)?;
        self.is_kind(last).then_some(shorter)
    }

    fn is_kind(&self, word: &Word) -> bool {
        let mut keyword = self.keyword.words.iter();
        self.cues.kinds.has(&word.entry)
            || self.cues.acronyms.has(&word.entry)
            || keyword.any(|own| own.entry.stem == word.entry.stem)
    }

    /// "Snake Plant" for "Sansevieria", which a heading or several sites put in brackets after that.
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
        only((0..self.names.len()).filter(glossed))
    }

    /// `None` if the group is only ever part of other names.
    fn name_of(&self, members: &[usize]) -> Option<Name> {
        let sites = members
            .iter()
            .fold(Sites::default(), |all, &at| all.with(self.alone[at]));
        if !sites.are_several() {
            return None;
        }
        let members = members
            .iter()
            .copied()
            .filter(|&at| self.alone[at].count() > 0);
        let usual = members.clone().max_by_key(|&at| {
            let name = self.names[at];
            (
                self.glossed(at).is_none(),
                self.alone[at].count(),
                name.uses,
            )
        })?;
        // A person is introduced in full, and then called by the last name.
        let is_usual_too = |&full: &usize| {
            !self.capitals.is_ordinary(&self.names[full].words[0].entry)
                && 2 * self.alone[full].count() >= self.alone[usual].count()
        };
        let label = self.full_name(usual).filter(is_usual_too).unwrap_or(usual);
        let name = self.names[label].label();
        let members = members.map(|at| self.names[at]);
        let forms = self
            .others
            .iter()
            .copied()
            .filter(|other| self.is_form_of(name, other));
        let mut variants = BTreeSet::new();
        for candidate in members.chain(forms) {
            let shared = candidate
                .spellings
                .iter()
                .filter(|(_, spelt)| spelt.sites.are_several());
            variants.extend(shared.map(|(text, _)| *text));
        }
        variants.remove(self.names[label].spelling());
        Some(Name {
            name: with_last_stop(name),
            variants: variants.into_iter().map(with_last_stop).collect(),
            ranks: Vec::new(),
        })
    }

    /// "Ethiopian" of "Ethiopia", "Monday" of "monday.com", or the initials of a name.
    fn is_form_of(&self, name: &str, other: &Candidate) -> bool {
        let [word] = other.words else {
            return false;
        };
        if word.entry.casing == Casing::Upper && !self.cues.acronyms.has(&word.entry) {
            return word.bytes.len() > 2 && closed_up(other.spelling()) == initials(name);
        }
        if let Some(label) = domain_label(name) {
            return other.spelling().eq_ignore_ascii_case(label);
        }
        let root = name.trim_end_matches(['a', 'e', 'o', 'y']);
        self.cues.nationalities.has(&word.entry)
            && other
                .spelling()
                .strip_prefix(root)
                .is_some_and(|ending| NATIONALITY_ENDINGS.contains(&ending))
    }
}

/// A word ends before its last full stop, which "U.S." needs.
fn with_last_stop(spelling: &str) -> String {
    let is_dotted = spelling.contains('.') && spelling.split('.').all(|part| part.len() == 1);
    format!("{spelling}{}", if is_dotted { "." } else { "" })
}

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

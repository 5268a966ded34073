//! Whether the evidence makes a candidate a name.
//!
//! Capitals in running text speak for a name, and small letters against. The commoner its words
//! are, the more it takes. In doubt it is no name, since a writer would act on a wrong one.

use super::candidates::Candidate;
use super::capitals::{Capitals, domain_label};
use super::cues::Cues;
use crate::language::{Casing, LexiconEntry, Role, Stems, without_suffix};

/// A word of this frequency is seldom met outside its own field.
const UNCOMMON_ZIPF: f32 = 3.6;
/// A word of this frequency is known to everyone.
const EVERYDAY_ZIPF: f32 = 4.5;
/// Most shorter acronyms stand for common nouns: "RPG", "MDR".
const SHORTEST_ACRONYM: usize = 4;
/// An everyday word must have this many capitals in running text for each use in small letters.
const CAPITALS_PER_SMALL_USE: u32 = 2;
/// An owner that is named this many times as often as the whole is no part of the name.
const OWNER_USES: u32 = 3;

pub struct Judge<'a> {
    pub capitals: &'a Capitals,
    pub cues: &'a Cues,
    pub keyword: &'a Stems,
}

impl Judge<'_> {
    pub fn is_name(&self, candidate: &Candidate) -> bool {
        if !candidate.has_shared_spelling()
            || self.capitals.is_code(candidate.spelling, candidate.sites)
        {
            return false;
        }
        match candidate.words {
            [word] => self.is_one_word_name(candidate, &word.entry),
            _ => self.is_longer_name(candidate),
        }
    }

    fn is_one_word_name(&self, candidate: &Candidate, word: &LexiconEntry) -> bool {
        if self.is_generic(word) || word.role == Role::Letter {
            return false;
        }
        let spelling = candidate.spelling;
        match Casing::of(spelling) {
            Casing::None => self.capitals.is_uncased_name(word),
            Casing::Lower => domain_label(spelling).is_some(),
            Casing::Upper => self.is_acronym_name(candidate, word),
            Casing::Mixed => !is_plural_acronym(spelling) && candidate.small_uses < candidate.uses,
            Casing::Initial if word.is_rare() => self.is_rare_name(candidate, word),
            Casing::Initial => self.is_known_word_name(candidate, word),
        }
    }

    /// Not a shouted word, a quantity such as "10GB", or short for a common noun.
    fn is_acronym_name(&self, candidate: &Candidate, word: &LexiconEntry) -> bool {
        let spelling = candidate.spelling;
        if self.cues.bodies.has(word) || spelling.ends_with(['+', '#']) {
            return true;
        }
        let letters = spelling.chars().filter(|c| c.is_alphabetic()).count();
        let is_a_word =
            word.zipf > UNCOMMON_ZIPF || candidate.small.count() >= candidate.sites.count();
        let is_distinct = letters >= SHORTEST_ACRONYM || candidate.heads.are_several();
        is_distinct && !is_a_word && candidate.spelt_out == 0 && candidate.running_uses > 0
    }

    fn is_rare_name(&self, candidate: &Candidate, word: &LexiconEntry) -> bool {
        let heads = candidate.heads.count();
        if self.capitals.small_uses(word) == 0 {
            let is_item = heads > 0 && !could_be_plural(candidate);
            return is_seen_running(candidate) || is_item || !candidate.glosses.is_empty();
        }
        let is_mostly_capital = candidate.running.count() + heads > candidate.small.count()
            && candidate.uses > candidate.small_uses;
        is_glossed_item(candidate) || (candidate.running_uses > 0 && is_mostly_capital)
    }

    fn is_known_word_name(&self, candidate: &Candidate, word: &LexiconEntry) -> bool {
        let small_uses = self.capitals.small_uses(word);
        let is_attested = candidate.running.are_several()
            || (is_seen_running(candidate)
                && (candidate.whole.are_several() || candidate.running_uses > 1)
                && small_uses == 0
                && word.zipf < EVERYDAY_ZIPF);
        let is_item =
            candidate.heads.are_several() && candidate.running_uses > candidate.small_uses;
        let is_mostly_capital = candidate.running.count() > candidate.small.count()
            && candidate.running_uses > CAPITALS_PER_SMALL_USE * candidate.small_uses;
        !word.stock && is_attested && (is_item || is_mostly_capital)
    }

    fn is_longer_name(&self, candidate: &Candidate) -> bool {
        let words = || candidate.words.iter().map(|word| &word.entry);
        let is_standard = self.cues.bodies.has(&candidate.words[0].entry);
        if (!candidate.whole.are_several() && !is_standard)
            || is_hyphenated_acronym(candidate.spelling)
            || self.starts_with_its_owner(candidate)
        {
            return false;
        }
        let running = candidate.running.count();
        let small = candidate.small.count();
        let has_own_word = words().any(|word| self.is_own(word));
        if words().any(|word| word.role == Role::Number) {
            return running >= 2 && small == 0 && has_own_word;
        }
        if words().all(|word| self.says_nothing(word)) {
            return false;
        }
        if is_glossed_item(candidate) {
            return true;
        }
        let heads = candidate.heads.count();
        let is_item = candidate.heads.are_several();
        let is_about_keyword = words().any(|word| self.is_about_keyword(word));
        // A plain phrase may be capitalised only for show: "Customer Support".
        let is_plain = is_about_keyword || !has_own_word;
        match running {
            _ if is_about_keyword && !has_own_word => false,
            0 => is_item && small == 0 && words().all(|word| self.is_own(word)),
            1 if is_plain => small == 0 && heads == 0,
            1 => small == 0 || (is_item && small <= heads),
            _ if is_plain => 2 * small < running || (is_item && small < running),
            _ => running > small || is_item,
        }
    }

    fn says_nothing(&self, word: &LexiconEntry) -> bool {
        word.role != Role::Content || word.stock || word.furniture || self.is_generic(word)
    }

    /// "HubSpot's Sales Hub", but not "Captain's Chair".
    fn starts_with_its_owner(&self, candidate: &Candidate) -> bool {
        let first = candidate.spelling.split(' ').next().unwrap_or_default();
        without_suffix(first) != first
            && self.capitals.capital_uses(&candidate.words[0].entry) > OWNER_USES * candidate.uses
    }

    /// Whether a word belongs to names more than to the pages' ordinary prose.
    fn is_own(&self, word: &LexiconEntry) -> bool {
        word.role == Role::Content
            && word.casing != Casing::Lower
            && !self.capitals.is_ordinary(word)
            && !self.is_generic(word)
    }

    /// Headings capitalise the keyword's words on every site: "HubSpot Alternatives".
    fn is_about_keyword(&self, word: &LexiconEntry) -> bool {
        let mut keyword = self.keyword.content();
        keyword.any(|own| own.entry.stem == word.stem) && self.capitals.is_ordinary(word)
    }

    /// A month, a price plan, a nationality, "North", "SEO".
    fn is_generic(&self, word: &LexiconEntry) -> bool {
        let cues = self.cues;
        cues.never.has(word) || cues.nationalities.has(word) || cues.acronyms.has(word)
    }
}

/// It heads sections of several sites, one of which adds a rare name: "Snake Plant (Sansevieria)".
fn is_glossed_item(candidate: &Candidate) -> bool {
    candidate.has_gloss && candidate.heads.are_several()
}

/// Lists capitalise plural nouns ("Ants, Beetles"), so one capital shows little for those.
fn is_seen_running(candidate: &Candidate) -> bool {
    candidate.running_uses > u32::from(could_be_plural(candidate))
}

fn could_be_plural(candidate: &Candidate) -> bool {
    candidate.spelling.ends_with('s')
}

/// "CD-ROM", "CD-ROMs"
fn is_hyphenated_acronym(spelling: &str) -> bool {
    spelling.contains('-') && Casing::of(spelling.trim_end_matches('s')) == Casing::Upper
}

/// "APIs"
fn is_plural_acronym(spelling: &str) -> bool {
    spelling
        .strip_suffix('s')
        .is_some_and(|rest| Casing::of(rest) == Casing::Upper && rest.len() > 1)
}

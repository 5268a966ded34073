//! Everything that two sites capitalise, with the evidence for and against its being a name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finder::key_of;
use super::runs::{LONGEST_NAME, Stretch};
use super::sites::Sites;
use super::text::{Position, Text};
use crate::language::{Casing, Role, Word, phrase_key, without_suffix};

/// Candidates that are judged, those of most sites first. Joining compares each with each.
const MOST_CANDIDATES: usize = 1_000;
/// Fewer uses may all have an "'s" by chance.
const FEWEST_POSSESSIVES: u32 = 3;

pub struct Candidate<'a> {
    pub key: u64,
    /// Its first use.
    pub words: &'a [Word],
    /// The usual one of its spellings.
    pub spelling: &'a str,
    /// The sites that use each spelling.
    spellings: BTreeMap<&'a str, Spelt>,
    /// The sites that capitalise it anywhere.
    pub sites: Sites,
    /// Those where no other capitalised word touches it.
    pub whole: Sites,
    /// Those where it is also in running text.
    pub running: Sites,
    /// Those where it is a heading, or opens one before a colon, a dash or a bracket.
    pub heads: Sites,
    /// Those that write it in small letters.
    pub small: Sites,
    pub uses: u32,
    pub running_uses: u32,
    pub small_uses: u32,
    /// Uses in brackets after words in small letters that spell it out: "heart rate (HR)".
    pub spelt_out: u32,
    /// The keys of the names that it is a gloss to. See [`is_gloss`].
    pub glosses: BTreeMap<u64, Sites>,
    /// It heads a section with a gloss after it.
    pub has_gloss: bool,
    /// A use that ends in "'s", and how many do.
    possessive: Option<(&'a str, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Spelt {
    sites: Sites,
    /// Uses that follow no preposition, and so are likely in the dictionary's case.
    plain_uses: u32,
}

/// The same for a phrase's singular and plural. One word keeps its own key, since
/// "Windows" is no "window".
fn inflected_key(words: &[Word]) -> u64 {
    match words {
        [rest @ .., last] if !rest.is_empty() => phrase_key([key_of(rest), last.entry.stem]),
        _ => key_of(words),
    }
}

/// `stretches` has those of each of `texts`.
pub fn gather<'a>(texts: &[Text<'a>], stretches: &[Vec<Stretch>]) -> Vec<Candidate<'a>> {
    let mut candidates = shared(texts, stretches);
    let places: FxHashMap<u64, usize> = candidates.iter().map(|found| found.key).zip(0..).collect();
    // Small letters count against a phrase in any inflection: "web form" against "Web Forms".
    let mut by_stems = FxHashMap::<u64, Vec<usize>>::default();
    for (at, candidate) in candidates.iter().enumerate() {
        by_stems
            .entry(inflected_key(candidate.words))
            .or_default()
            .push(at);
    }
    let first_words = candidates.iter().map(|found| found.words[0].entry.name);
    let first_words: FxHashSet<u64> = first_words.collect();
    for (text, stretches) in texts.iter().zip(stretches) {
        let mut previous: Option<&Stretch> = None;
        for stretch in stretches {
            if let Some(&at) = places.get(&key_of(&text.words[stretch.words.clone()])) {
                candidates[at].add_use(text, stretch, previous);
            }
            if stretch.is_whole {
                previous = Some(stretch);
            }
        }
        for words in small_phrases(text, &first_words) {
            for &at in by_stems.get(&inflected_key(words)).into_iter().flatten() {
                candidates[at].small.insert(text.site);
                candidates[at].small_uses += 1;
            }
        }
    }
    for candidate in &mut candidates {
        candidate.spelling = candidate.usual_spelling();
    }
    candidates
}

/// A blank candidate for each stretch that two sites have, and one of them whole.
fn shared<'a>(texts: &[Text<'a>], stretches: &[Vec<Stretch>]) -> Vec<Candidate<'a>> {
    let mut seen = FxHashMap::<u64, (Sites, Option<&[Word]>)>::default();
    for (text, stretches) in texts.iter().zip(stretches) {
        for stretch in stretches {
            let words = &text.words[stretch.words.clone()];
            let (sites, whole) = seen.entry(key_of(words)).or_default();
            sites.insert(text.site);
            if stretch.is_whole {
                whole.get_or_insert(words);
            }
        }
    }
    let mut candidates: Vec<_> = seen
        .into_iter()
        .filter(|(_, (sites, _))| sites.are_several())
        .filter_map(|(key, (sites, whole))| Some(Candidate::new(key, whole?, sites)))
        .collect();
    candidates.sort_by_key(|found| (Reverse(found.sites.count()), found.key));
    candidates.truncate(MOST_CANDIDATES);
    candidates
}

/// The phrases that start with one of `first_words` and end in a word in small letters.
fn small_phrases<'a>(text: &Text<'a>, first_words: &FxHashSet<u64>) -> Vec<&'a [Word]> {
    let mut phrases = Vec::new();
    for (start, first) in text.words.iter().enumerate() {
        if first.repeated || !first_words.contains(&first.entry.name) {
            continue;
        }
        let could_be_small =
            first.entry.casing == Casing::Lower || text.positions[start] != Position::Running;
        for (last, word) in text.words.iter().enumerate().skip(start).take(LONGEST_NAME) {
            if last > start && word.is_after_punctuation() {
                break;
            }
            if could_be_small && word.entry.casing == Casing::Lower {
                phrases.push(&text.words[start..=last]);
            }
        }
    }
    phrases
}

impl<'a> Candidate<'a> {
    fn new(key: u64, words: &'a [Word], sites: Sites) -> Self {
        Self {
            key,
            words,
            spelling: "",
            spellings: BTreeMap::new(),
            sites,
            whole: Sites::default(),
            running: Sites::default(),
            heads: Sites::default(),
            small: Sites::default(),
            uses: 0,
            running_uses: 0,
            small_uses: 0,
            spelt_out: 0,
            glosses: BTreeMap::new(),
            has_gloss: false,
            possessive: None,
        }
    }

    /// That of most sites, in the dictionary's case if two sites have that, and not shouted.
    fn usual_spelling(&self) -> &'a str {
        let usual = self.spellings.iter().max_by_key(|(text, spelt)| {
            let is_shared_and_plain = spelt.sites.are_several() && spelt.plain_uses > 0;
            let is_shouted = Casing::of(text) == Casing::Upper;
            (
                is_shared_and_plain,
                spelt.sites.count(),
                !is_shouted,
                spelt.plain_uses,
            )
        });
        usual.map_or("", |(text, _)| text)
    }

    pub fn shared_spellings(&self) -> impl Iterator<Item = &'a str> {
        let spellings = self.spellings.iter();
        spellings.filter_map(|(text, spelt)| spelt.sites.are_several().then_some(*text))
    }

    /// Whether two sites have the usual spelling. They may differ in the capitals of a rare word.
    pub fn has_shared_spelling(&self) -> bool {
        let usual = self.spelling;
        let any_case = self.words.len() > 1 || self.words[0].entry.is_rare();
        let mut sites = Sites::default();
        for (text, spelt) in &self.spellings {
            if *text == usual || (any_case && text.eq_ignore_ascii_case(usual)) {
                sites = sites.with(spelt.sites);
            }
        }
        sites.are_several()
    }

    /// The usual spelling, with the "'s" of a name that always has one: "McDonald's".
    pub fn label(&self) -> &'a str {
        match self.possessive {
            Some((written, uses)) if uses == self.uses && uses >= FEWEST_POSSESSIVES => written,
            _ => self.spelling,
        }
    }

    fn add_use(&mut self, text: &Text<'a>, stretch: &Stretch, previous: Option<&Stretch>) {
        let Range { start, end } = stretch.words;
        self.uses += 1;
        self.add_spelling(text, start..end);
        if !stretch.is_whole {
            return;
        }
        self.whole.insert(text.site);
        if stretch.is_running {
            self.running.insert(text.site);
            self.running_uses += 1;
        }
        if text.is_head(start..end) {
            self.heads.insert(text.site);
            self.has_gloss |= end < text.words.len() && is_second_name(text, end, end);
        }
        if text.gap_before(start).contains('(') {
            self.spelt_out += u32::from(is_spelt_out(text, start));
        }
        if let Some(glossed) =
            previous.filter(|previous| is_gloss(text, &previous.words, &stretch.words))
        {
            let key = key_of(&text.words[glossed.words.clone()]);
            self.glosses.entry(key).or_default().insert(text.site);
        }
    }

    fn add_spelling(&mut self, text: &Text<'a>, words: Range<usize>) {
        let written = text.spelling(words.clone());
        let last = text.spelling(words.end - 1..words.end);
        let suffix = last.len() - without_suffix(last).len();
        if suffix > 0 && written.ends_with('s') {
            self.possessive.get_or_insert((written, 0)).1 += 1;
        }
        let spelt = self
            .spellings
            .entry(&written[..written.len() - suffix])
            .or_default();
        spelt.sites.insert(text.site);
        let before = text.word_before(words.start);
        spelt.plain_uses += u32::from(before.is_none_or(|word| word.entry.role != Role::Function));
    }
}

/// Whether `gloss` is another name for what stands before it: "Brevo (formerly Sendinblue)", or the
/// subtitle of "Star Trek: Captain's Chair".
fn is_gloss(text: &Text, name: &Range<usize>, gloss: &Range<usize>) -> bool {
    if gloss.len() > 1 {
        return name.len() > 1 && name.end == gloss.start && text.gap_before(name.end) == ": ";
    }
    (name.end..=name.end + 1).contains(&gloss.start) && is_second_name(text, name.end, gloss.start)
}

/// Whether a bracket opens before the word at `bracket`, and the word at `at` is a rare name.
fn is_second_name(text: &Text, bracket: usize, at: usize) -> bool {
    let word = &text.words[at].entry;
    let is_capitalised = matches!(word.casing, Casing::Initial | Casing::Mixed);
    text.gap_before(bracket).trim() == "(" && is_capitalised && word.is_rare()
}

/// Whether the words before the acronym at `at` are in small letters and have its initials.
fn is_spelt_out(text: &Text, at: usize) -> bool {
    let acronym = text
        .spelling(at..at + 1)
        .trim_end_matches('s')
        .to_lowercase();
    let Some(start) = at.checked_sub(acronym.chars().count()) else {
        return false;
    };
    let mut words = (start..at).zip(acronym.chars());
    words.all(|(word, initial)| text.spelling(word..word + 1).starts_with(initial))
}

//! Words that are written in pieces ("Wi-Fi"), and pieces that are written onto words ("Ankara'da").

use std::ops::Range;

use super::Language;
use super::frequency::Frequencies;
use super::split::{is_apostrophe, is_hyphen};
use super::word_list::WordList;

/// Beginnings ("e-") and endings ("-up") that make one word with whatever a hyphen ties them to.
const AFFIXES: WordList = WordList::named("affix");

/// Korean particles, longest first. Some have one form after a consonant and one after a vowel.
const PARTICLES: &str = "에서는 에서도 에서의 입니다 에서 에게 에는 에도 부터 까지 보다 처럼 의 에";
const AFTER_CONSONANT: &str = "으로는 으로 이란 이다 은 이 을 과";
const AFTER_VOWEL: &str = "로는 는 가 를 와 로";
/// Hangul syllables are numbered in runs of this many, and the first of each run ends in a vowel.
const FINALS: u32 = 28;
/// The place in a run of the final "l", after which "로" stands as it does after a vowel.
const FINAL_L: u32 = 8;

pub struct Joins {
    language: Language,
    frequencies: Frequencies,
    beginnings: Vec<&'static str>,
    endings: Vec<&'static str>,
}

impl Joins {
    pub fn new(language: Language) -> Self {
        let affixes = || AFFIXES.in_language(language);
        Self {
            language,
            frequencies: Frequencies::new(language),
            beginnings: affixes().filter_map(|it| it.strip_suffix('-')).collect(),
            endings: affixes().filter_map(|it| it.strip_prefix('-')).collect(),
        }
    }

    /// The words of `text`, given its `pieces`: two that are one word are joined, and a suffix or
    /// particle is left out.
    pub fn apply(&self, text: &str, pieces: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let mut words = Vec::with_capacity(pieces.len());
        let mut pieces = pieces.into_iter().peekable();
        while let Some(first) = pieces.next() {
            let second = pieces.next_if(|next| {
                is_hyphen(&text[first.end..next.start])
                    && self.are_one_word(&text[first.clone()], &text[next.clone()])
            });
            let word = &text[first.start..second.map_or(first.end, |second| second.end)];
            words.push(first.start..first.start + self.without_suffix(word).len());
        }
        words
    }

    /// Whether the halves of a hyphenated word are also written closed up.
    fn are_one_word(&self, first: &str, second: &str) -> bool {
        let first = first.to_lowercase();
        let second = second.to_lowercase();
        if !first.ends_with(char::is_alphabetic) || !second.starts_with(char::is_alphabetic) {
            return false;
        }
        let singular = second.strip_suffix('s').unwrap_or(&second);
        if self.beginnings.contains(&first.as_str()) || self.endings.contains(&singular) {
            return true;
        }
        // "up-to-date" and "ver-se" spell "upto" and "verse" by chance.
        !self.frequencies.is_commonest(&second)
            && [&second, singular]
                .iter()
                .any(|second| self.frequencies.has(&format!("{first}{second}")))
    }

    fn without_suffix<'a>(&self, word: &'a str) -> &'a str {
        match self.language.code() {
            "tr" | "az" => word.split(is_apostrophe).next().unwrap_or(word),
            "ko" if !self.frequencies.has(word) => self.without_particle(word),
            _ => word,
        }
    }

    fn without_particle<'a>(&self, word: &'a str) -> &'a str {
        let lists = [PARTICLES, AFTER_CONSONANT, AFTER_VOWEL];
        let mut particles = lists
            .into_iter()
            .flat_map(|list| list.split(' ').map(move |particle| (list, particle)));
        let noun = particles.find_map(|(list, particle)| {
            let noun = word.strip_suffix(particle)?;
            let fits = match final_sound(noun.chars().last()?) {
                Some(0) => list != AFTER_CONSONANT,
                Some(FINAL_L) if particle.starts_with('로') => true,
                Some(_) => list != AFTER_VOWEL,
                None => true,
            };
            let is_word = noun.chars().count() > 1 || self.frequencies.has(noun);
            (fits && is_word).then_some(noun)
        });
        noun.unwrap_or(word)
    }
}

/// The number of the consonant that ends a Hangul syllable, or 0 if a vowel does.
fn final_sound(syllable: char) -> Option<u32> {
    matches!(syllable, '가'..='힣').then(|| (u32::from(syllable) - u32::from('가')) % FINALS)
}

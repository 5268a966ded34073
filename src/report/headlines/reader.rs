//! Making headlines, with what the whole comparison set shows of each word.

use super::cues::Cues;
use super::headline::{Headline, Key};
use super::tidy::{is_question, lead, without_marks, without_numbering};
use super::usage::Usage;
use crate::language::meaning::{Meanings, Packed, Vector};
use crate::language::{Lexicon, Role, Stems, Word};
use crate::report::corpus::{SourcePage, Theme, Vocabulary};

/// How much a word counts after a colon or a bracket, where a line only elaborates.
const ASIDE: f32 = 0.5;
/// The weight of a word that names the subject as a whole.
const SUBJECT_WEIGHT: f32 = 0.25;
/// Bytes of a line that are looked at.
const LONGEST: usize = 300;
const MOST_KEYS: usize = 12;
/// A word that is used less than once in a million is rare.
const RARE_ZIPF: f32 = 3.0;
/// A shorter word in capitals may be an abbreviation.
const SHORTEST_SHOUT: usize = 6;
/// Letters in the shortest name of a site that is looked for in its headings.
const SHORTEST_BRAND: usize = 4;

/// Reads the headings and questions of one comparison set.
pub struct Reader<'a> {
    pub vocabulary: &'a Vocabulary<'a>,
    pub theme: &'a Theme,
    pub lexicon: &'a mut Lexicon,
    pub meanings: &'a mut Meanings,
    pub keyword: &'a str,
    usage: Usage<'a>,
    cues: Cues,
}

impl<'a> Reader<'a> {
    pub fn new(
        set: &[&'a SourcePage],
        keyword: &'a str,
        vocabulary: &'a Vocabulary<'a>,
        theme: &'a Theme,
        lexicon: &'a mut Lexicon,
        meanings: &'a mut Meanings,
    ) -> Self {
        Self {
            keyword,
            usage: Usage::of(set, lexicon.language()),
            cues: Cues::new(keyword, lexicon),
            vocabulary,
            theme,
            lexicon,
            meanings,
        }
    }

    /// `None` for page furniture, a bare label such as "Pros", and a line with nothing to it.
    pub fn headline<'t>(
        &mut self,
        text: &'t str,
        source: Option<&'t SourcePage>,
    ) -> Option<Headline<'t>> {
        // Double brackets mark code or a wiki's link, as in "[[Prototype]]".
        if text.contains("]]") && !text.trim().contains(' ') {
            return None;
        }
        let whole = without_marks(&text[..text.floor_char_boundary(LONGEST)]);
        let text = without_marks(without_numbering(without_numbering(whole)));
        let numbering = &whole[..whole.find(text).unwrap_or_default()];
        let words = Stems::plain(text, self.lexicon).words;
        let keys = self.keys(text, &words);
        let is_furniture = |key: &Key| {
            let mut uses = words.iter().filter(|word| word.entry.stem == key.stem);
            !key.is_subject && uses.any(|word| word.entry.furniture)
        };
        if keys.iter().all(is_furniture) || self.heads_sidebar(text, &words) {
            return None;
        }
        let mut meaning = Vector::ZERO;
        for key in &keys {
            meaning.add_scaled(&key.meaning.vector(), key.weight);
        }
        let mut tone = self.cues.tone(text, self.lexicon);
        tone.is_about_itself |= source.is_some_and(|source| self.has_brand(text, source));
        let has = |wanted: &Word| keys.iter().any(|key| key.stem == wanted.entry.stem);
        let mut keyword = self
            .vocabulary
            .keyword
            .content()
            .filter(|word| !word.entry.stock);
        let has_keyword = keyword.all(has);
        Some(Headline {
            repeats_keyword: has_keyword && !is_question(text),
            text,
            source,
            words,
            weight: keys.iter().map(|key| key.weight).sum(),
            bits: keys
                .iter()
                .fold(0, |bits, key| bits | 1 << (key.stem >> 20 & 63)),
            keys,
            meaning: Packed::of(&meaning),
            tone,
            is_numbered: !numbering.is_empty()
                && !numbering.trim_end_matches(['.', ' ']).contains('.'),
            is_question: is_question(text),
        })
    }

    /// Each word that carries meaning, once. Labels are left out, so "Zoho pros" is about Zoho.
    fn keys(&mut self, text: &str, words: &[Word]) -> Vec<Key> {
        let lead = lead(text).len();
        let mut keys: Vec<Key> = Vec::new();
        for Word { entry, bytes, .. } in words {
            let written = &text[bytes.clone()];
            let spelling = self.lexicon.fold(written);
            let is_label = self.cues.is_label(&spelling) && !self.vocabulary.is_in_keyword(entry);
            let is_repeat = keys.iter().any(|key| key.stem == entry.stem);
            if entry.role != Role::Content || is_label || is_repeat || keys.len() == MOST_KEYS {
                continue;
            }
            let is_subject = self.vocabulary.is_subject(entry);
            let is_in_lead = bytes.start < lead;
            let weight = if is_subject {
                SUBJECT_WEIGHT
            } else {
                self.vocabulary.salience(entry)
            };
            keys.push(Key {
                stem: entry.stem,
                is_praise: self.cues.is_praise(&spelling),
                is_in_keyword: self.vocabulary.is_in_keyword(entry),
                spelling,
                bytes: bytes.clone(),
                weight: if is_in_lead { weight } else { weight * ASIDE },
                meaning: Packed::of(self.meanings.word(written, self.lexicon)),
                sites: self.usage.sites(entry.stem),
                is_bracketed: text[..bytes.start].contains(['(', '（']),
                is_in_lead,
                is_name: self
                    .usage
                    .is_name(entry.stem, written, entry.zipf < RARE_ZIPF),
                is_stock: entry.stock,
                is_subject,
            });
        }
        keys
    }

    /// Whether a line opens with everyday words in capitals and then starts afresh, as the heading
    /// of a box does: "BACK TO BASICS Mount points".
    fn heads_sidebar(&self, text: &str, words: &[Word]) -> bool {
        let written = |word: &Word| &text[word.bytes.clone()];
        let is_shouted = |word: &&Word| {
            !written(word).contains(char::is_lowercase)
                && written(word).contains(char::is_uppercase)
        };
        let (opening, rest) = words.split_at(words.iter().take_while(is_shouted).count());
        let is_everyday = |word: &Word| {
            let is_label = self.cues.is_label(&self.lexicon.fold(written(word)));
            let is_name =
                self.usage
                    .is_name(word.entry.stem, written(word), word.entry.zipf < RARE_ZIPF);
            is_label
                || (written(word).chars().count() >= SHORTEST_SHOUT
                    && !is_name
                    && !self.vocabulary.is_subject(&word.entry))
        };
        !rest.is_empty() && text.contains(char::is_lowercase) && opening.iter().any(is_everyday)
    }

    /// Whether a text has the name of its own site, and the search is not for that name.
    fn has_brand(&self, text: &str, source: &SourcePage) -> bool {
        let brand = letters(source.site.split('.').next().unwrap_or_default());
        brand.len() >= SHORTEST_BRAND
            && !letters(self.keyword).contains(&brand)
            && letters(text).contains(&brand)
    }
}

/// A text as a domain name would spell it.
fn letters(text: &str) -> String {
    let letters = text.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

//! What is known of a phrase apart from its counts, and whether it can be a term at all.

use super::grammar::{Grammar, Use};
use crate::language::meaning::{Meanings, Vector};
use crate::language::{Casing, Language, Lexicon, Role, Word, web_share};
use crate::report::corpus::{Theme, Vocabulary};
use crate::report::headlines::is_furniture;

/// The chance, in the language at large, that a phrase's rarest word has one particular word beside
/// it.
const NEXT_WORD: f64 = 0.1;
/// A phrase is a fragment if one word follows this share of its uses.
const CUT_SHORT: f64 = 0.66;
/// A word is English if it is this much commoner there, in Zipf units.
const UNTRANSLATED_ZIPF: f32 = 1.1;
/// The cosines with the theme at which a phrase is least and most about the subject.
const REMOTE: f32 = 0.1;
const NEAR: f32 = 0.5;
/// What the most remote phrase keeps of its weight.
const LEAST_TOPICALITY: f32 = 0.8;

pub struct Traits {
    /// Its expected uses per word in the language at large.
    pub background: f64,
    /// From [`LEAST_TOPICALITY`] to 1, and 1 for a name, which a vector cannot judge.
    pub topicality: f64,
    /// The share of the pages on any subject that use it.
    pub web_share: f64,
    pub meaning: Vector,
    /// The families of its content words.
    pub families: Vec<u64>,
    /// Those that are neither vague nor in the keyword, sorted: what the phrase adds.
    pub core: Vec<u64>,
    pub has_keyword: bool,
    pub is_name: bool,
}

/// Judges the phrases of one comparison set.
pub struct Judge<'a> {
    vocabulary: &'a Vocabulary<'a>,
    theme: &'a Theme,
    grammar: Grammar,
    meanings: Meanings,
    /// For a report in another language.
    english: Option<Lexicon>,
    lexicon: &'a mut Lexicon,
}

impl<'a> Judge<'a> {
    pub fn new(vocabulary: &'a Vocabulary, theme: &'a Theme, lexicon: &'a mut Lexicon) -> Self {
        Self {
            vocabulary,
            theme,
            grammar: Grammar::new(lexicon),
            meanings: Meanings::default(),
            english: (lexicon.language() != Language::default())
                .then(|| Lexicon::new(Language::default())),
            lexicon,
        }
    }

    /// `None` if the phrase is no term. `words` is its usual form in the open page `prose`.
    pub fn traits(&mut self, words: &[Word], prose: &str, uses: &[Use]) -> Option<Traits> {
        let is_name = self.grammar.is_name(uses);
        let core = self.core(words);
        let text = &prose[words[0].bytes.start..words[words.len() - 1].bytes.end];
        if core.is_empty()
            || is_furniture(words)
            || !self.grammar.is_well_linked(words)
            || self.is_padded(words, uses)
            || is_cut_short(uses)
            || is_figure(text)
            || (!is_name && self.ends_in_a_verb(words, prose))
            || self.is_untranslated(words, prose)
            || !self.grammar.names_a_thing(&self.lexicon.fold(text), uses)
        {
            return None;
        }
        let meaning = self.meanings.words(words, prose, self.lexicon);
        Some(Traits {
            background: self.background(words),
            topicality: if is_name {
                1.0
            } else {
                self.topicality(&meaning)
            },
            web_share: web_share(self.lexicon.language(), &text.to_lowercase()),
            meaning,
            families: content(words).map(|word| word.entry.family).collect(),
            core,
            has_keyword: content(words).any(|word| self.is_of_keyword(word)),
            is_name,
        })
    }

    fn core(&self, words: &[Word]) -> Vec<u64> {
        let others = || content(words).filter(|word| !self.is_of_keyword(word));
        let mut core: Vec<u64> = others()
            .filter(|word| !self.grammar.is_vague(word))
            .map(|word| word.entry.family)
            .collect();
        // Two plain words can make a term between them: "free plan", "customer service".
        let is_pair = words.len() == 2 && words[0].entry.casing == words[1].entry.casing;
        if core.is_empty()
            && is_pair
            && !words[1].is_after_hyphen()
            && others().filter(|word| !word.entry.stock).count() > 1
        {
            core.extend(others().map(|word| word.entry.family));
        }
        core.sort_unstable();
        core
    }

    fn is_of_keyword(&self, word: &Word) -> bool {
        let mut keyword = self.vocabulary.keyword.content();
        keyword.any(|own| own.entry.family == word.entry.family)
    }

    /// Whether a stock word at an edge is there by chance, as in "great tripod". In "articles of
    /// organization" it is not: the pages repeat the whole.
    fn is_padded(&self, words: &[Word], uses: &[Use]) -> bool {
        let has_stock_edge = words[0].entry.stock || words[words.len() - 1].entry.stock;
        let pages = uses.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).count();
        has_stock_edge && uses.len() < 2 * pages
    }

    fn ends_in_a_verb(&mut self, words: &[Word], prose: &str) -> bool {
        let last = &words[words.len() - 1];
        let spelling = self.lexicon.fold(&prose[last.bytes.clone()]);
        !last.is_after_hyphen() && self.grammar.has_verb_form(&spelling, self.lexicon)
    }

    /// Whether a phrase has an everyday English word that its own language has not borrowed, as
    /// program output and untranslated passages do.
    fn is_untranslated(&mut self, words: &[Word], prose: &str) -> bool {
        let Some(english) = &mut self.english else {
            return false;
        };
        content(words).any(|word| {
            let zipf = english.entry(&prose[word.bytes.clone()]).zipf;
            word.entry.casing == Casing::Lower && zipf >= word.entry.zipf + UNTRANSLATED_ZIPF
        })
    }

    /// Expected uses per word: those of the rarest word, times a small chance for each further word
    /// that is no stock word.
    fn background(&self, words: &[Word]) -> f64 {
        let rarest = words
            .iter()
            .map(|word| self.vocabulary.rate_in_language(&word.entry))
            .fold(1.0, f64::min);
        let telling = content(words).filter(|word| !word.entry.stock).count();
        rarest * NEXT_WORD.powi(telling.saturating_sub(1) as i32)
    }

    /// The table knows nothing of other languages, so there no phrase loses weight.
    fn topicality(&self, meaning: &Vector) -> f64 {
        if !Meanings::covers(self.lexicon.language()) {
            return 1.0;
        }
        let nearness = (meaning.cosine(self.theme.mean()) - REMOTE) / (NEAR - REMOTE);
        f64::from(LEAST_TOPICALITY + (1.0 - LEAST_TOPICALITY) * nearness.clamp(0.0, 1.0))
    }
}

fn content(words: &[Word]) -> impl Iterator<Item = &Word> {
    words.iter().filter(|word| word.entry.role == Role::Content)
}

/// "16th" and "10GB" are figures, while "4K" and "17th century" are terms.
fn is_figure(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() > 1 && !text.contains(' ')
}

/// Whether a phrase is mostly the start of one longer phrase.
fn is_cut_short(uses: &[Use]) -> bool {
    if uses[0].1.len() == 1 {
        return false;
    }
    let mut next: Vec<u64> = uses
        .iter()
        .filter_map(|(stems, place)| stems.continuation(place.end))
        .collect();
    next.sort_unstable();
    next.chunk_by(u64::eq)
        .any(|same| same.len() as f64 >= CUT_SHORT * uses.len() as f64)
}

//! Which sentences say something. Only those earn.
//!
//! The word vectors see a bag of words, so the right words in any heap would pass for a point.
//! Each file here looks for one sign of such a heap, and gives evidence for every sentence. A
//! sentence is discounted only in a stretch where the sign keeps showing (see `runs`), so that an
//! odd sentence in honest writing loses nothing.

mod frames;
mod order;
mod own_words;

use super::listing::Found;
use super::runs::marked;
use super::stuffing::stuffed_words;
use super::text::Text;
use crate::language::meaning::Meanings;
use crate::language::{Lexicon, Role, Sentence};
use crate::report::corpus::Theme;
use crate::report::model::Manner;

/// A sentence that is no nearer than this to the theme is about something else.
const ON_TOPIC: f32 = 0.15;
/// A label or a cell says nothing alone.
const FEWEST_WORDS: u32 = 4;

/// Why a sentence earns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Repeated,
    Copied,
    /// Listed words with little or nothing else.
    Listing,
    Template,
    Shuffled,
    /// Its own words have nothing to do with the topic.
    Stray,
    /// A heading, a question, a fragment or an aside: no fault, but no statement on the topic.
    NoStatement,
}

/// What a text is held against: what the compared pages are about, and how they write.
#[derive(Clone, Copy)]
pub struct Yardstick<'a> {
    /// `None` if the report's vectors cannot be used.
    pub theme: Option<&'a Theme>,
    pub manner: &'a Manner,
}

/// How `pages` write. `find` gives the listed words of one.
pub fn manner(pages: &[Text], find: impl Fn(Text) -> Found) -> Manner {
    let mut listed_words = 0;
    let mut all_words = 0;
    for &page in pages {
        let listed = find(page).listed;
        let (count, all) = own_words::listed_and_all(page, 0..listed.len(), &listed);
        listed_words += count;
        all_words += all;
    }
    let (classes, order) = order::learn(pages).unwrap_or_default();
    Manner {
        listed_percent: (100 * listed_words / all_words.max(1)) as u32,
        classes,
        order,
    }
}

/// For each sentence, why it earns nothing. `sources` has the page that each was copied from.
pub fn flaws(
    text: Text,
    found: &Found,
    sources: &[Option<u32>],
    yardstick: Yardstick,
    meanings: &mut Meanings,
    lexicon: &mut Lexicon,
) -> Vec<Option<Flaw>> {
    let mut flaws = plain_flaws(text, found, sources);
    let is_judged = |at: &usize| flaws[*at].is_none() && text.sentences()[*at].heading.is_none();
    let places: Vec<usize> = (0..flaws.len()).filter(is_judged).collect();
    let mut discount = |flaw: Flaw, evidence: Vec<f32>, price: f32| {
        for (&at, is_marked) in places.iter().zip(marked(&evidence, price)) {
            flaws[at] = flaws[at].or(is_marked.then_some(flaw));
        }
    };

    let listed = &found.listed;
    let usual = yardstick.manner.listed_percent as f32 / 100.0;
    let lack = own_words::lack(text, &places, listed, usual);
    discount(Flaw::Listing, lack, own_words::LACK_PRICE);
    let reuse = frames::evidence(text, &places, listed);
    discount(Flaw::Template, reuse, frames::PRICE);
    let disorder = order::evidence(text, &places, yardstick.manner);
    discount(Flaw::Shuffled, disorder, order::PRICE);
    // In other languages the vectors know spellings only, and every new word would seem to stray.
    let is_known = Meanings::covers(lexicon.language());
    let theme = yardstick.theme.filter(|_| is_known).map(Theme::mean);
    if let Some(theme) = theme {
        let straying = own_words::straying(text, &places, listed, theme, meanings, lexicon);
        discount(Flaw::Stray, straying, own_words::STRAY_PRICE);
    }

    for (at, flaw) in flaws.iter_mut().enumerate() {
        let is_aside = theme.is_some_and(|theme| text.vectors[at].cosine(theme) < ON_TOPIC);
        if flaw.is_none() && (is_aside || !is_statement(text, at)) {
            *flaw = Some(Flaw::NoStatement);
        }
    }
    flaws
}

/// The flaws that need no weighing of evidence.
fn plain_flaws(text: Text, found: &Found, sources: &[Option<u32>]) -> Vec<Option<Flaw>> {
    let stuffed = stuffed_words(text.stems, &found.terms);
    let flaw = |(at, sentence): (usize, &Sentence)| {
        let is_mostly = |has: &dyn Fn(usize) -> bool| {
            2 * sentence.words.clone().filter(|&at| has(at)).count() > sentence.words.len()
        };
        if is_mostly(&|at| text.stems.words[at].repeated) {
            Some(Flaw::Repeated)
        } else if sources.get(at).is_some_and(Option::is_some) {
            Some(Flaw::Copied)
        } else {
            is_mostly(&|at| stuffed[at]).then_some(Flaw::Listing)
        }
    };
    text.sentences().iter().enumerate().map(flaw).collect()
}

fn is_statement(text: Text, at: usize) -> bool {
    let sentence = &text.sentences()[at];
    let words = text.words(sentence);
    sentence.heading.is_none()
        && text.length(sentence) >= FEWEST_WORDS
        && words.iter().any(|word| word.entry.role == Role::Content)
        && !text.wording(sentence).ends_with(['?', '？'])
}

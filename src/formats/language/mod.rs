//! Text as words that can be counted: splitting, stemming, stop words and how common a word is.

mod frequency;
mod lexicon;
mod split;
mod stems;
mod tag;

pub use lexicon::{Entry, Lexicon, Role};
pub use stems::{Prose, Sentence, Stems, Word, phrase_key};
pub use tag::Language;

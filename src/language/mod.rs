//! Text as words that can be counted: splitting, stemming, stop words and how common a word is.

mod frequency;
mod lexicon;
mod prose;
mod split;
mod stems;
mod tag;

pub use lexicon::{Entry, Lexicon, Role};
pub use prose::{BOLD_LEAD, BOLD_LINE, Prose};
pub use stems::{LONGEST_PHRASE, MOST_WORDS, Sentence, Stems, Word, phrase_key};
pub use tag::Language;

//! The products, brands, places, people and standards that several sites name.
//!
//! A name is a word or phrase that pages capitalise where nothing else calls for a capital.
//!
//! 1. `text` gives each word a **position**: in running text, opening a sentence, or in a title.
//! 2. `capitals` says which words are **marked** as names. German needs `nouns` for that.
//! 3. `runs` cuts rows of marked words into **stretches**. One is **whole** if no other marked word
//!    touches it.
//! 4. `candidates` counts how each stretch of several sites is written, and `judge` decides.
//! 5. `join` puts together the spellings of one thing.
//! 6. `list` counts the names on every page with the `finder`, which is also what reads a draft.

mod candidates;
mod capitals;
mod code;
mod cues;
mod finder;
mod join;
mod judge;
mod list;
mod nouns;
mod runs;
mod sites;
#[cfg(test)]
mod tests;
mod text;

pub use finder::{Mention, NameFinder};
pub use list::Names;

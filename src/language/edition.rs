//! The two ways of counting words.

/// How words are split and stemmed. Stored data is read in the edition that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// Version-1 reports and the knowledge index rest on this one, so it must never change. Words
    /// of one family share a stem, which suits a search.
    First,
    /// Only inflections share a stem, and a word is the same however it is joined.
    Current,
}

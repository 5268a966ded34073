//! A text that may be put through the word vectors: the user's draft, or an open page.

use crate::language::meaning::Vector;
use crate::language::{Sentence, Stems, Word};
use crate::report::corpus::SourcePage;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub prose: &'a str,
    pub stems: &'a Stems,
    /// The unit vector of each sentence. A very long text has none for its last ones.
    pub vectors: &'a [Vector],
}

impl<'a> Text<'a> {
    /// `None` if the site reserves the page's words.
    pub fn of_page(page: &'a SourcePage) -> Option<Self> {
        Some(Self {
            prose: page.prose()?,
            stems: page.stems(),
            vectors: &page.meaning.as_ref()?.sentences,
        })
    }

    /// The sentences and headings that can be scored, which are those with a vector.
    pub fn sentences(&self) -> &'a [Sentence] {
        &self.stems.sentences[..self.vectors.len()]
    }

    pub fn words(&self, sentence: &Sentence) -> &'a [Word] {
        &self.stems.words[sentence.words.clone()]
    }

    pub fn length(&self, sentence: &Sentence) -> u32 {
        self.words(sentence).iter().map(|word| word.length).sum()
    }

    pub fn spelling(&self, word: &Word) -> &'a str {
        &self.prose[word.bytes.clone()]
    }

    pub fn wording(&self, sentence: &Sentence) -> &'a str {
        self.prose[sentence.bytes.clone()].trim()
    }
}

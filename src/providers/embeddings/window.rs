//! The limit on the length of what an embedding model is given.

/// Common tokenizers spend fewer than one token on this many bytes of prose.
const BYTES_PER_TOKEN: usize = 3;

/// How much text a model takes in at once.
pub trait Window: Sync {
    /// In tokens.
    fn size(&self) -> usize;
    /// The tokens in a text.
    fn count(&self, text: &str) -> usize;
}

/// A window whose tokenizer is not at hand.
#[derive(Clone, Copy)]
pub struct EstimatedWindow(pub usize);

impl Window for EstimatedWindow {
    fn size(&self) -> usize {
        self.0
    }

    fn count(&self, text: &str) -> usize {
        text.len().div_ceil(BYTES_PER_TOKEN)
    }
}

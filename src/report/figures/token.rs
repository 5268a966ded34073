//! Text as digits, words and signs, and the lists of phrases that are looked for among them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::language::{Language, WordList};

/// A run of digits with its separators, a run of letters, or one other character.
pub struct Token {
    /// In lower case, and with full-width forms made plain.
    pub text: String,
    pub bytes: Range<usize>,
    /// No space stands before it.
    pub is_attached: bool,
}

impl Token {
    pub fn is_digits(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_letter)
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut found: Vec<Token> = Vec::new();
    for (at, written) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        let c = plain(written);
        let end = at + written.len_utf8();
        let digit_follows = || text[end..].starts_with(|next| plain(next).is_ascii_digit());
        let last = found.last_mut().filter(|last| last.bytes.end == at);
        let is_attached = last.is_some();
        let continued = last.filter(|last| {
            if last.is_digits() {
                c.is_ascii_digit() || (matches!(c, '.' | ',') && digit_follows())
            } else {
                is_letter(c) && last.is_word()
            }
        });
        match continued {
            Some(last) => {
                last.text.extend(c.to_lowercase());
                last.bytes.end = end;
            }
            None => found.push(Token {
                text: c.to_lowercase().collect(),
                bytes: at..end,
                is_attached,
            }),
        }
    }
    found
}

/// Of a script with spaces. Each Chinese or Japanese character is a token of its own.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && c < '\u{2E80}'
}

fn plain(c: char) -> char {
    /// From the full-width forms to ASCII.
    const OFFSET: u32 = 0xFEE0;
    match c {
        // This one is Chinese punctuation, and never groups digits.
        '，' => c,
        '！'..='～' => char::from_u32(u32::from(c) - OFFSET).unwrap_or(c),
        '‐'..='—' | '−' => '-',
        '〜' => '~',
        '’' => '\'',
        _ => c,
    }
}

/// Spellings of one or more tokens, each with what it stands for.
pub struct Phrases<T> {
    /// By first token, the longest first.
    spellings: FxHashMap<String, Vec<(Vec<String>, T)>>,
}

impl<T: Copy> Phrases<T> {
    /// From entries such as `%:percent,per_cent`, whose first part `meaning` reads.
    pub fn listed(list: WordList, language: Language, meaning: fn(&str) -> Option<T>) -> Self {
        let mut spellings = FxHashMap::<String, Vec<(Vec<String>, T)>>::default();
        for entry in list.in_language(language) {
            let (name, written) = entry.split_once(':').unwrap_or(("", entry));
            let meaning = meaning(name);
            debug_assert!(meaning.is_some(), "{entry} means nothing");
            let Some(meaning) = meaning else { continue };
            for spelling in written.split(',') {
                let parts = tokens(&spelling.replace('_', " ")).into_iter();
                let parts: Vec<String> = parts.map(|token| token.text).collect();
                let alike = spellings.entry(parts[0].clone()).or_default();
                let place = alike.partition_point(|(other, _)| other.len() >= parts.len());
                alike.insert(place, (parts, meaning));
            }
        }
        Self { spellings }
    }

    /// The meaning of the longest phrase that starts at `at`, and the place after that phrase.
    pub fn at(&self, tokens: &[Token], at: usize) -> Option<(T, usize)> {
        let alike = self.spellings.get(&tokens.get(at)?.text)?;
        alike.iter().find_map(|(parts, meaning)| {
            let end = at + parts.len();
            let written = tokens.get(at..end)?.iter().map(|token| &token.text);
            written.eq(parts).then_some((*meaning, end))
        })
    }
}

//! Where the words of a text begin and end.

use std::ops::Range;

use icu_segmenter::WordSegmenter;
use icu_segmenter::options::WordBreakInvariantOptions;
use unicode_normalization::char::is_combining_mark;

use super::Language;
use super::edition::Edition;

/// Longer runs of letters are data, not words.
const LONGEST_WORD: usize = 120;
/// The dictionary segmenter is quadratic in an unbroken run, so it gets at most this many bytes at
/// once.
const LONGEST_RUN: usize = 1500;

/// The byte range of each word. `C++`, `4K`, `node.js`, `3.5` and `don't` are one word each,
/// and so is `max_size` after the first edition; `l'eau` is two.
pub fn words(text: &str, language: Language, edition: Edition) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(skipped) = text[at..].find(char::is_alphanumeric) {
        let start = at + skipped;
        let rest = &text[start..];
        if ["http://", "https://", "www."]
            .iter()
            .any(|prefix| rest.starts_with(prefix))
        {
            at = start
                + rest
                    .find(|c: char| !c.is_ascii_graphic())
                    .unwrap_or(rest.len());
        } else if rest.starts_with(is_unspaced) {
            let end = rest
                .char_indices()
                .find(|&(at, c)| !is_unspaced(c) || at >= LONGEST_RUN);
            at = start + end.map_or(rest.len(), |(end, _)| end);
            segment(text, start..at, &mut found);
        } else {
            at = start + word_length(rest, language, edition);
            if at - start <= LONGEST_WORD {
                found.push(start..at);
            }
        }
    }
    found
}

fn segment(text: &str, run: Range<usize>, found: &mut Vec<Range<usize>>) {
    let segmenter = WordSegmenter::new_dictionary(WordBreakInvariantOptions::default());
    let mut start = run.start;
    for end in segmenter.segment_str(&text[run.clone()]).skip(1) {
        found.push(start..run.start + end);
        start = run.start + end;
    }
}

fn word_length(text: &str, language: Language, edition: Edition) -> usize {
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        if !(is_letter(c) || is_invisible(c)) {
            let rest = &text[at + c.len_utf8()..];
            let next = rest.chars().next().filter(|&next| is_letter(next));
            match (c, next) {
                (_, Some(_)) if is_apostrophe(c) && elides(&text[..at], language, edition) => {
                    return at + c.len_utf8();
                }
                (_, Some(_)) if is_apostrophe(c) || c == '&' => {}
                ('_', Some(_)) if edition == Edition::Current => {}
                ('.', Some(next)) if !next.is_uppercase() || previous.is_uppercase() => {}
                (',', Some(next)) if previous.is_ascii_digit() && next.is_ascii_digit() => {}
                ('+', None) if rest.starts_with('+') && previous.is_alphabetic() => return at + 2,
                ('#', None) if at == 1 && previous.is_alphabetic() => return at + 1,
                _ => return at,
            }
        }
        previous = c;
    }
    text.len()
}

/// Whether an apostrophe after `head` ends a word of its own.
fn elides(head: &str, language: Language, edition: Edition) -> bool {
    match language.code() {
        "fr" | "ca" => head.len() == 1 || head.ends_with("qu") || head.ends_with("Qu"),
        "it" => true,
        "pt" => edition == Edition::Current && head.eq_ignore_ascii_case("d"),
        _ => false,
    }
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (!c.is_ascii() && (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c))
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | 'ʼ')
}

/// Whether all that stands between two words is a hyphen.
pub fn is_hyphen(gap: &str) -> bool {
    matches!(gap, "-" | "\u{2010}" | "\u{2011}")
}

/// Soft hyphens and joiners, which stand inside words.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}')
}

/// Chinese characters and Japanese kana.
pub fn is_ideograph(c: char) -> bool {
    matches!(c, '々' | 'ぁ'..='ゟ' | 'ァ'..='ヺ' | 'ー')
        || matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | 'ｦ'..='ﾟ')
}

/// Scripts without spaces between words: those two, and Thai, Lao, Burmese and Khmer.
fn is_unspaced(c: char) -> bool {
    is_ideograph(c)
        || matches!(c, '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{1049}' | '\u{1780}'..='\u{17D3}')
}

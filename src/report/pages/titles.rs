//! What the pages' titles and descriptions have in common.

use super::cues::Cues;
use crate::extract::Document;
use crate::language::{Lexicon, Stems, Word};
use crate::report::corpus::SourcePage;
use crate::report::headlines::is_question;
use crate::report::model::{Pattern, Snippets, Spread};

/// A keyword within this many words opens its text.
const OPENING_WORDS: usize = 3;
/// The patterns of a text that has the keyword. Stored reports have these names.
pub const KEYWORD_PATTERNS: [&str; 3] = [
    "Keyword within the first three words",
    "Keyword further on",
    "Keyword's words, apart or reordered",
];

pub fn titles(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let characters = Spread::of(
        set.iter()
            .filter_map(|source| Some(source.measure.title.as_ref()?.characters)),
    );
    Snippets {
        characters,
        patterns: patterns(set, |document| document.title.as_deref(), keyword, lexicon),
    }
}

pub fn descriptions(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let characters = Spread::of(
        set.iter()
            .filter_map(|source| Some(source.measure.description.as_ref()?.characters)),
    );
    Snippets {
        characters,
        patterns: patterns(
            set,
            |document| document.description.as_deref(),
            keyword,
            lexicon,
        ),
    }
}

pub fn h1s(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let lengths = set
        .iter()
        .filter_map(|source| Some(source.measure.h1.as_ref()?.characters));
    Snippets {
        characters: Spread::of(lengths),
        patterns: patterns(set, |document| document.h1.as_deref(), keyword, lexicon),
    }
}

/// Whether a text has all of the keyword's telling words, in any order and inflection.
pub fn has_keyword(text: &Stems, keyword: &Stems) -> bool {
    let has = |wanted: &Word| {
        text.words
            .iter()
            .any(|word| word.entry.stem == wanted.entry.stem)
    };
    let has_all = keyword.content().next().is_some() && keyword.content().all(has);
    has_all || text.find(keyword).next().is_some()
}

fn patterns(
    set: &[&SourcePage],
    field: fn(&Document) -> Option<&str>,
    keyword: &Stems,
    lexicon: &mut Lexicon,
) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = Vec::new();
    for (rank, text) in set
        .iter()
        .filter_map(|source| Some((source.rank, field(source.document()?)?)))
    {
        for (at, (name, holds)) in traits(text, keyword, lexicon).into_iter().enumerate() {
            if at == patterns.len() {
                patterns.push(Pattern {
                    pattern: name.into(),
                    ranks: Vec::new(),
                });
            }
            patterns[at].ranks.extend(holds.then_some(rank));
        }
    }
    patterns.retain(|pattern| !pattern.ranks.is_empty());
    patterns
}

fn traits(text: &str, keyword: &Stems, lexicon: &mut Lexicon) -> [(&'static str, bool); 8] {
    let cues = Cues::of(text, lexicon.language());
    let stems = Stems::plain(text, lexicon);
    let place = stems.find(keyword).next();
    let [opening, further_on, apart] = KEYWORD_PATTERNS;
    [
        (opening, place.is_some_and(|at| at < OPENING_WORDS)),
        (further_on, place.is_some_and(|at| at >= OPENING_WORDS)),
        (apart, place.is_none() && has_keyword(&stems, keyword)),
        (Pattern::NUMBER, cues.has_count(usize::MAX)),
        (Pattern::YEAR, cues.has_year()),
        (Pattern::BEST, cues.says_best()),
        ("“How”", cues.says_how()),
        ("A question", is_question(text)),
    ]
}

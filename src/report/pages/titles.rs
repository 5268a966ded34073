//! What the pages' titles and descriptions have in common.

use super::cues::Cues;
use crate::extract::Document;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::SourcePage;
use crate::report::headlines::is_question;
use crate::report::model::{Pattern, Snippets, Spread};

/// A keyword within this many words opens its text.
const OPENING_WORDS: usize = 3;

pub fn titles(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let characters = Spread::of(
        set.iter()
            .filter_map(|source| source.measure.title_characters),
    );
    Snippets {
        characters,
        patterns: patterns(set, |document| document.title.as_deref(), keyword, lexicon),
    }
}

pub fn descriptions(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let characters = Spread::of(
        set.iter()
            .filter_map(|source| source.measure.description_characters),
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
    let cues = Cues::of(text);
    let stems = Stems::plain(text, lexicon);
    let place = stems.find(keyword).next();
    let has_all = keyword.content().all(|wanted| {
        stems
            .words
            .iter()
            .any(|word| word.entry.stem == wanted.entry.stem)
    });
    [
        (
            "Keyword within the first three words",
            place.is_some_and(|at| at < OPENING_WORDS),
        ),
        (
            "Keyword further on",
            place.is_some_and(|at| at >= OPENING_WORDS),
        ),
        (
            "Keyword's words, apart or reordered",
            place.is_none() && has_all && keyword.content().next().is_some(),
        ),
        ("A number", cues.has_count(usize::MAX)),
        ("A year", cues.has_year()),
        ("“Best” or “top”", cues.says_best()),
        ("“How”", cues.says_how()),
        ("A question", is_question(text)),
    ]
}

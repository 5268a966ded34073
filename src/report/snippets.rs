//! What the pages' titles and descriptions have in common.

use super::source::Source;
use super::{Pattern, Snippets, Spread};
use crate::extract::Document;
use crate::language::{Lexicon, Stems};

const BEST: &str = "best top melhor melhores mejor mejores meilleur meilleurs meilleure meilleures beste besten \
    migliore migliori bune лучшие лучших лучший топ 最佳 最好 おすすめ ランキング";
const HOW_TO: &str =
    "how como cómo comment wie anleitung come hoe cum как tutorial tutoriel 如何 怎么 方法 作り方";

/// A title or an address as lower-case words, for telling what it promises.
pub struct Cues(String);

impl Cues {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
    }

    /// Whether it has any of these space-separated words. Chinese and Japanese ones match inside a run.
    pub fn has(&self, cues: &str) -> bool {
        let is_unspaced = |cue: &str| cue.starts_with(|c| c >= '\u{3000}');
        cues.split(' ').any(|cue| {
            if is_unspaced(cue) {
                self.0.contains(cue)
            } else {
                self.words().any(|word| word == cue)
            }
        })
    }

    pub fn says_best(&self) -> bool {
        self.has(BEST)
    }

    pub fn says_how(&self) -> bool {
        self.has(HOW_TO)
    }

    /// Whether a number that could count a list's items is among its first `words`.
    pub fn has_count(&self, words: usize) -> bool {
        self.words().take(words).any(|word| {
            word.parse()
                .is_ok_and(|count: u32| (3..=150).contains(&count))
        })
    }

    fn has_year(&self) -> bool {
        self.0
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4 && digits.starts_with("20"))
    }
}

pub fn titles(set: &[&Source], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
    let characters = Spread::of(
        set.iter()
            .filter_map(|source| source.measure.title_characters),
    );
    Snippets {
        characters,
        patterns: patterns(set, |document| document.title.as_deref(), keyword, lexicon),
    }
}

pub fn descriptions(set: &[&Source], keyword: &Stems, lexicon: &mut Lexicon) -> Snippets {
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
    set: &[&Source],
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
    let (cues, stems) = (Cues::of(text), Stems::plain(text, lexicon));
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
            place.is_some_and(|at| at < 3),
        ),
        ("Keyword further on", place.is_some_and(|at| at >= 3)),
        (
            "Keyword's words, apart or reordered",
            place.is_none() && has_all && keyword.content().next().is_some(),
        ),
        ("A number", cues.has_count(usize::MAX)),
        ("A year", cues.has_year()),
        ("“Best” or “top”", cues.says_best()),
        ("“How”", cues.says_how()),
        ("A question", super::line::is_question(text)),
    ]
}

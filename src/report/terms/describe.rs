//! Describing a chosen term: its spelling, range, places and section.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use super::example::Examples;
use crate::language::{BOLD_LINE, Language, Lexicon, Stems};
use crate::report::corpus::SourcePage;
use crate::report::model::{Term, TermUse, Typical};
use crate::report::outline::SectionMap;
use crate::report::statistics::{FEWEST_PAGES, quantile, sorted};
use crate::text::one_line;

/// Uses in one page that are looked at for spellings.
const USES_FOR_SPELLING: usize = 50;
/// A term belongs to a section that has this share of its uses in the outline's sections.
const SECTION_SHARE: f64 = 0.25;
const MOST_VARIANTS: usize = 5;

/// For each page that uses a phrase: the page's place in the set, and where each use starts.
type Uses = [(usize, Vec<usize>)];

pub struct Describer<'a> {
    set: &'a [&'a SourcePage],
    lexicon: &'a Lexicon,
    titles: Vec<Stems>,
    examples: Examples<'a>,
}

impl<'a> Describer<'a> {
    pub fn new(set: &'a [&'a SourcePage], lexicon: &'a mut Lexicon) -> Self {
        let title = |source: &&'a SourcePage| {
            source
                .document()
                .and_then(|document| document.title.as_deref())
        };
        let titles = set
            .iter()
            .map(|source| Stems::plain(title(source).unwrap_or_default(), lexicon))
            .collect();
        Self {
            set,
            lexicon,
            titles,
            examples: Examples::new(set),
        }
    }

    pub fn term(&mut self, candidate: &Candidate, importance: u32, sections: &SectionMap) -> Term {
        let page = candidate.uses[0].0;
        let start = candidate.uses[0].1[0];
        let words = self.set[page].stems().words[start..start + candidate.size].iter();
        let phrase = Stems {
            words: words.cloned().collect(),
            sentences: Vec::new(),
        };
        let mut spellings = self.spellings(&candidate.uses, candidate.size).into_iter();
        let usual = spellings.next().unwrap_or_default();
        Term {
            term: usual.text,
            words: usual.words,
            variants: spellings
                .filter(|other| other.pages.len() > 1)
                .map(|other| other.text)
                .take(MOST_VARIANTS)
                .collect(),
            importance,
            example: self.examples.of(candidate),
            section: self.section(&candidate.uses, sections),
            ..self.counted(&candidate.uses, &phrase)
        }
    }

    pub fn keyword(&self, text: &str, keyword: &Stems) -> Term {
        let uses = self
            .set
            .iter()
            .map(|source| source.stems().find(keyword).collect::<Vec<_>>())
            .enumerate();
        let uses: Vec<_> = uses.filter(|(_, starts)| !starts.is_empty()).collect();
        let words = keyword
            .words
            .iter()
            .map(|word| text[word.bytes.clone()].to_owned())
            .collect();
        Term {
            term: text.into(),
            words,
            importance: 10,
            ..self.counted(&uses, keyword)
        }
    }

    fn counted(&self, uses: &Uses, phrase: &Stems) -> Term {
        let rank = |page: usize| self.set[page].rank;
        let in_heading = |page: usize, start: usize| {
            self.set[page]
                .stems()
                .sentence_at(start)
                .heading
                .is_some_and(|level| level < BOLD_LINE)
        };
        let headed = uses
            .iter()
            .filter(|(page, starts)| starts.iter().any(|&start| in_heading(*page, start)));
        let titled =
            (0..self.set.len()).filter(|&page| self.titles[page].find(phrase).next().is_some());
        let median = quantile(
            &sorted(self.set.iter().map(|source| f64::from(source.length))),
            0.5,
        );
        Term {
            uses: uses
                .iter()
                .map(|(page, starts)| TermUse {
                    rank: rank(*page),
                    count: starts.len() as u32,
                })
                .collect(),
            typical: (self.set.len() >= FEWEST_PAGES && !uses.is_empty())
                .then(|| typical(self.set, uses.iter(), median)),
            in_titles: titled.map(rank).collect(),
            in_headings: headed.map(|(page, _)| rank(*page)).collect(),
            ..Term::default()
        }
    }

    /// The spellings in open pages, that of most pages first.
    fn spellings(&self, uses: &Uses, size: usize) -> Vec<Spelling> {
        let mut found: BTreeMap<String, Spelling> = BTreeMap::new();
        for (page, starts) in uses {
            let (Some(prose), stems) = (self.set[*page].prose(), self.set[*page].stems()) else {
                continue;
            };
            for &start in starts.iter().take(USES_FOR_SPELLING) {
                let words = &stems.words[start..start + size];
                let text = one_line(&prose[words[0].bytes.start..words[size - 1].bytes.end])
                    .replace('\u{AD}', "");
                let spelling = found.entry(self.lexicon.fold(&text)).or_default();
                if spelling.words.is_empty() {
                    spelling.words = words
                        .iter()
                        .map(|word| self.lexicon.fold(&prose[word.bytes.clone()]))
                        .collect();
                }
                // Capitals mean something only inside a sentence.
                let sentence = stems.sentence_at(start);
                let is_inside = sentence.heading.is_none() && sentence.words.start < start;
                spelling
                    .cases
                    .entry(text)
                    .or_default()
                    .extend(is_inside.then_some(*page));
                spelling.count += 1;
                spelling.pages.insert(*page);
            }
        }
        let mut found: Vec<_> = found
            .into_values()
            .map(|spelling| spelling.with_usual_case(self.lexicon.language()))
            .collect();
        // A German noun and its verb may share a stem, and the noun is the term. One page's capital,
        // as in "APTs" beside "apt", makes no noun.
        let is_german = self.lexicon.language().code() == "de";
        found.sort_by_key(|spelling| {
            let is_noun =
                is_german && spelling.pages.len() > 1 && spelling.text.contains(char::is_uppercase);
            Reverse((is_noun, spelling.pages.len(), spelling.count))
        });
        found
    }

    /// The section in which most pages use a term, if it stands out.
    fn section(&self, uses: &Uses, sections: &SectionMap) -> Option<usize> {
        // Each page has one vote, which it shares among its uses.
        let mut votes: BTreeMap<usize, (f64, FxHashSet<usize>)> = BTreeMap::new();
        for (page, starts) in uses {
            let source = self.set[*page];
            let sentences = &source.stems().sentences;
            for &start in starts {
                let sentence = sentences.partition_point(|sentence| sentence.words.end <= start);
                if let Some(section) = sections.section_of(source.rank, sentence) {
                    let (vote, pages) = votes.entry(section).or_default();
                    *vote += 1.0 / starts.len() as f64;
                    pages.insert(*page);
                }
            }
        }
        let all: f64 = votes.values().map(|(vote, _)| vote).sum();
        let (section, (vote, _)) = votes
            .into_iter()
            .rev()
            .filter(|(_, (_, pages))| pages.len() > 1)
            .max_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b))?;
        (vote >= SECTION_SHARE * all).then_some(section)
    }
}

#[derive(Default)]
struct Spelling {
    text: String,
    words: Vec<String>,
    /// Each way of capitalising it, with the pages that do so inside a sentence.
    cases: BTreeMap<String, FxHashSet<usize>>,
    count: u32,
    pages: FxHashSet<usize>,
}

impl Spelling {
    /// Small letters, unless capitals are the rule: a name, an abbreviation or a German noun.
    fn with_usual_case(mut self, language: Language) -> Self {
        let votes = |(text, pages): &(&String, &FxHashSet<usize>)| {
            let capitals = text.chars().filter(|letter| letter.is_uppercase()).count();
            (
                pages.len() * if capitals == 0 { 3 } else { 2 },
                Reverse(capitals),
            )
        };
        let usual = self.cases.iter().max_by_key(votes);
        let Some((text, pages)) = usual else {
            return self;
        };
        // Seen only in headings and at the start of sentences, where a first capital says nothing.
        let small = |word: &str| {
            if word.chars().skip(1).any(char::is_uppercase) {
                word.into()
            } else {
                word.to_lowercase()
            }
        };
        let is_unknown = pages.is_empty() && language.code() != "de";
        self.text = if is_unknown {
            text.split_inclusive([' ', '-']).map(small).collect()
        } else {
            text.clone()
        };
        self
    }
}

/// The middle half of the rates among the pages that use a term, in a text of `length`, rounded
/// outwards.
pub fn typical<'a>(
    set: &[&SourcePage],
    uses: impl Iterator<Item = &'a (usize, Vec<usize>)>,
    length: f64,
) -> Typical {
    let counts =
        sorted(uses.map(|(page, starts)| {
            starts.len() as f64 * length / f64::from(set[*page].length.max(1))
        }));
    let low = (quantile(&counts, 0.25).floor() as u32).max(1);
    Typical {
        low,
        high: (quantile(&counts, 0.75).ceil() as u32).max(low),
    }
}

/// 1 to 10. The root keeps one dominant term from flattening all the others.
pub fn importance(weight: f64, best: f64) -> u32 {
    ((10.0 * (weight / best).sqrt()).round() as u32).clamp(1, 10)
}

//! Telling text that was copied from a ranking page, long after that page's text has been deleted.
//!
//! A report keeps a [`Fingerprint`] of each open page. Its sampled runs find a copied passage. The
//! sentences that the report quotes are the likeliest to be copied, and too short for a sample, so
//! each of them is also kept as a set of bits.

mod sketch;

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::runs;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::SourcePage;
use crate::report::model::{Bytes, Fingerprint, Report};
use crate::report::quote::Quote;
use sketch::{Run, StemBits, filter, is_in_filter, sampled_runs};

/// Runs kept of one page: about 20,000 words, in 7.5 kB.
const MOST_RUNS: usize = 5000;
/// A run that this many sites have is a set phrase, and nobody's own.
const COMMON_SITES: usize = 3;
/// A run that the page has counts 1, and one that it lacks counts this much against.
const MISS: f32 = 0.18;
/// What a passage must count to be a copy: four sampled runs in a row, or about twenty words.
const PRICE: f32 = 3.5;
/// The share of stems at which a sentence is one that the report quotes. A point's quotation is
/// what a writer has in view. The others are many, and honest writing comes near some by chance.
const SAME_AS_POINT: f32 = 0.72;
const SAME_AS_OTHER: f32 = 0.85;
/// Words in the longest passage that quotation marks excuse.
const LONGEST_QUOTATION: usize = 60;
const QUOTATION_MARKS: [char; 7] = ['"', '“', '”', '„', '«', '»', '「'];

/// Sentences in a row that one page has too.
pub struct Passage {
    pub rank: u32,
    pub words: Range<usize>,
    pub bytes: Range<usize>,
}

/// The fingerprints of `pages`, from which `report` was made. A reserved page gives none, and nor
/// does one on the user's own site.
pub fn fingerprints<'a>(
    pages: impl Iterator<Item = &'a SourcePage>,
    report: &Report,
    lexicon: &mut Lexicon,
) -> Vec<Fingerprint> {
    let keys_of = |page: &SourcePage| -> Vec<u64> {
        let runs = sampled_runs(page.stems()).into_iter();
        runs.take(MOST_RUNS).map(|run| run.key).collect()
    };
    let own = report.own_ranks.as_deref().unwrap_or_default();
    let open = pages.filter(|page| page.prose().is_some() && !own.contains(&page.rank));
    let keyed: Vec<_> = open.map(|page| (page, keys_of(page))).collect();
    let mut seen = FxHashSet::default();
    let mut sites = FxHashMap::<u64, usize>::default();
    for (page, keys) in &keyed {
        for &key in keys {
            *sites.entry(key).or_default() += usize::from(seen.insert((key, &page.site)));
        }
    }

    let mut fingerprints = Vec::new();
    for (page, mut keys) in keyed {
        keys.retain(|key| sites[key] < COMMON_SITES);
        let own = |quote: &&Quote| quote.rank == page.rank;
        let points = report
            .points
            .iter()
            .filter_map(|point| point.quote.as_ref());
        let examples = report.terms.iter().filter_map(|term| term.example.as_ref());
        let row = report.page(page.rank).into_iter();
        let snippets = row.flat_map(|row| [&row.title, &row.description]).flatten();
        let others = examples
            .filter(own)
            .map(Quote::text)
            .chain(snippets.map(String::as_str))
            .chain(page.headings().map(|(_, _, text)| text));
        fingerprints.push(Fingerprint {
            rank: page.rank,
            runs: Bytes(filter(&keys)),
            points: stem_bits(points.filter(own).map(Quote::text), lexicon),
            other_quotes: stem_bits(others, lexicon),
        });
    }
    fingerprints
}

/// The bits of each sentence of these quotations, one after another.
fn stem_bits<'a>(quotations: impl Iterator<Item = &'a str>, lexicon: &mut Lexicon) -> Bytes {
    let mut bytes = Vec::new();
    for quotation in quotations {
        let stems = Stems::plain(quotation, lexicon);
        for sentence in &stems.sentences {
            let bits = StemBits::of(&stems.words[sentence.words.clone()]);
            if bits.can_be_echoed() {
                bytes.extend(bits.0.to_le_bytes());
            }
        }
    }
    Bytes(bytes)
}

fn echoes_any(sentence: StemBits, quotations: &Bytes, same: f32) -> bool {
    let (quotations, _) = quotations.0.as_chunks();
    let mut all = quotations
        .iter()
        .map(|own| StemBits(u128::from_le_bytes(*own)));
    all.any(|quotation| sentence.echoes(quotation, same))
}

/// For each sentence of `text`, the rank of the page that it was copied from.
pub fn sources(text: &Stems, fingerprints: &[&Fingerprint]) -> Vec<Option<u32>> {
    let runs = sampled_runs(text);
    let bits = |words: &Range<usize>| StemBits::of(&text.words[words.clone()]);
    let sentence_bits: Vec<_> = text.sentences.iter().map(|own| bits(&own.words)).collect();
    let mut found: Vec<_> = fingerprints
        .iter()
        .map(|page| (page.rank, copied_from(page, text, &runs, &sentence_bits)))
        .collect();
    // Where two pages have a sentence, the one from which most was taken is its source.
    found.sort_by_cached_key(|(_, copied)| Reverse(copied.iter().filter(|is| **is).count()));
    let source = |at: usize| found.iter().find(|(_, copied)| copied[at]);
    (0..text.sentences.len())
        .map(|at| source(at).map(|(rank, _)| *rank))
        .collect()
}

/// For each sentence, whether `page` has half of it or more.
fn copied_from(page: &Fingerprint, text: &Stems, runs: &[Run], bits: &[StemBits]) -> Vec<bool> {
    let evidence = |run: &Run| {
        if is_in_filter(&page.runs.0, run.key) {
            1.0
        } else {
            -MISS
        }
    };
    let marks = runs::marked(&runs.iter().map(evidence).collect::<Vec<_>>(), PRICE);
    let mut is_copied = vec![false; text.words.len()];
    let marked: Vec<_> = runs.iter().zip(marks).collect();
    for stretch in marked.chunk_by(|a, b| a.1 == b.1).filter(|own| own[0].1) {
        is_copied[stretch[0].0.first..=stretch[stretch.len() - 1].0.last].fill(true);
    }

    let sentences = text.sentences.iter().zip(bits);
    sentences
        .map(|(sentence, &bits)| {
            let copied = sentence.words.clone().filter(|&at| is_copied[at]).count();
            let is_echo = echoes_any(bits, &page.points, SAME_AS_POINT)
                || echoes_any(bits, &page.other_quotes, SAME_AS_OTHER);
            sentence.heading.is_none() && (is_echo || 2 * copied >= sentence.words.len())
        })
        .collect()
}

/// The passages to flag. A short one with quotation marks earns nothing either, but is no fault.
pub fn passages(text: &Stems, prose: &str, sources: &[Option<u32>]) -> Vec<Passage> {
    // A heading is never a copy, and does not end the passage around it.
    let all = text.sentences.iter().zip(sources);
    let sentences: Vec<_> = all.filter(|(own, _)| own.heading.is_none()).collect();
    let mut passages = Vec::new();
    for row in sentences.chunk_by(|a, b| a.1 == b.1) {
        let (first, &Some(rank)) = row[0] else {
            continue;
        };
        let (last, _) = row[row.len() - 1];
        let words = first.words.start..last.words.end;
        let wording = &prose[first.bytes.start..last.bytes.end];
        let marks = wording.matches(QUOTATION_MARKS).count();
        if marks == 0 || words.len() > LONGEST_QUOTATION {
            let bytes = text.words[words.start].bytes.start..last.bytes.end;
            passages.push(Passage { rank, words, bytes });
        }
    }
    passages
}

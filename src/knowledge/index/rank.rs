//! Scores every chunk for a query, by meaning and by keywords.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;

use super::keywords::terms;
use super::vectors::Probe;
use crate::language::{Language, Lexicon};
use crate::store::knowledge::index::{IndexedPage, Keywords};

/// The usual constants of BM25.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Among a handful of chunks the farthest may be near too, and small differences must stay small.
const LEAST_COSINE_SPAN: f32 = 0.25;

/// What a search goes by.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum, utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum By {
    /// Meaning and keywords together.
    #[default]
    Both,
    /// Keywords alone; no model is needed.
    Keywords,
    /// Meaning alone.
    Vectors,
}

pub struct Match {
    pub page: Arc<IndexedPage>,
    pub range: Range<usize>,
    pub score: f32,
}

/// The best `limit` chunks, with at most `per_page` from one page.
///
/// The two scores are added. Each is near 1 for a very good match and keeps its meaning from query
/// to query, so a query in another language, whose few shared words match by chance, is decided by
/// meaning, and a product code, which means nothing to a model, by keywords. Adding ranks instead
/// would give a chance match full weight.
pub fn rank(
    pages: &[Arc<IndexedPage>],
    words: Option<&str>,
    probe: Option<&Probe>,
    per_page: usize,
    limit: usize,
) -> Vec<Match> {
    let mut scores: Vec<Vec<f32>> = pages
        .iter()
        .map(|page| vec![0.0; page.keywords.chunk_count()])
        .collect();
    if let Some(probe) = probe {
        add_meaning(pages, probe, &mut scores);
    }
    if let Some(words) = words {
        add_keywords(pages, words, &mut scores);
    }
    let mut best = Vec::new();
    for (page, scores) in pages.iter().zip(&mut scores) {
        for _ in 0..per_page {
            let top = scores
                .iter_mut()
                .enumerate()
                .rev()
                .max_by(|a, b| a.1.total_cmp(b.1));
            let Some((chunk, score)) = top.filter(|(_, score)| **score > 0.0) else {
                break;
            };
            best.push(Match {
                page: page.clone(),
                range: page.keywords.range(chunk),
                score: std::mem::take(score),
            });
        }
    }
    best.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then_with(|| a.page.digest.cmp(&b.page.digest))
    });
    best.truncate(limit);
    best
}

/// Models use very different parts of the cosine's range, so it is stretched: 1 for the nearest
/// chunk, 0 for the farthest.
fn add_meaning(pages: &[Arc<IndexedPage>], probe: &Probe, scores: &mut [Vec<f32>]) {
    let comparable = pages
        .iter()
        .zip(scores)
        .filter(|(page, _)| page.embedded == 1 && probe.can_compare(&page.vectors));
    let mut compared = Vec::new();
    let mut lowest = f32::MAX;
    let mut highest = f32::MIN;
    for (page, scores) in comparable {
        for (score, cosine) in scores.iter_mut().zip(probe.cosines(&page.vectors)) {
            *score = cosine;
            lowest = lowest.min(cosine);
            highest = highest.max(cosine);
        }
        compared.push(scores);
    }
    let span = (highest - lowest).max(LEAST_COSINE_SPAN);
    for score in compared.into_iter().flatten() {
        *score = 1.0 - (highest - *score) / span;
    }
}

/// BM25 as a share of the query's whole weight: about 1 for a chunk that holds every word once.
fn add_keywords(pages: &[Arc<IndexedPage>], query: &str, scores: &mut [Vec<f32>]) {
    let chunks: usize = scores.iter().map(Vec::len).sum();
    let length_of = |page: &Keywords| {
        (0..page.chunk_count())
            .map(|chunk| page.length(chunk))
            .sum::<usize>()
    };
    let mean_length = pages
        .iter()
        .map(|page| length_of(&page.keywords))
        .sum::<usize>() as f32
        / chunks as f32;

    // The query's language is unknown, so it is stemmed as each page was. Each page is looked into
    // once.
    let mut terms_by_language = HashMap::new();
    let mut holders = HashMap::new();
    let mut found = Vec::new();
    for (number, page) in pages.iter().map(|page| &page.keywords).enumerate() {
        let terms = terms_by_language
            .entry(&page.language)
            .or_insert_with(|| distinct_terms(query, &page.language));
        for (place, &term) in terms.iter().enumerate() {
            let uses = page.uses(term);
            if uses.len() > 0 {
                *holders.entry(term).or_insert(0) += uses.len();
                found.push((number, place, uses));
            }
        }
    }
    let weights: HashMap<&String, Vec<f32>> = terms_by_language
        .into_iter()
        .map(|(language, terms)| (language, weigh(&terms, &holders, chunks)))
        .collect();
    for (number, place, uses) in found {
        let page = &pages[number].keywords;
        let weight = weights[&page.language][place];
        for (chunk, count) in uses {
            let count = f32::from(count);
            let relative_length = page.length(chunk) as f32 / mean_length;
            scores[number][chunk] +=
                weight * count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * relative_length));
        }
    }
}

fn distinct_terms(query: &str, language: &str) -> Vec<u32> {
    let mut terms = terms(
        query,
        &mut Lexicon::first_edition(Language::from_tag(language).unwrap_or_default()),
    );
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// Weights that grow with rarity and add up to one.
fn weigh(terms: &[u32], holders: &HashMap<u32, usize>, chunks: usize) -> Vec<f32> {
    let rarity = |holders: usize| ((chunks as f32 + 1.0) / (holders as f32 + 0.5)).ln();
    let rarities: Vec<f32> = terms
        .iter()
        .map(|term| rarity(holders.get(term).copied().unwrap_or(0)))
        .collect();
    let total: f32 = rarities.iter().sum();
    rarities.into_iter().map(|rarity| rarity / total).collect()
}

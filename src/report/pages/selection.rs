//! The comparison set: which of the pages that were read set the targets.

use rustc_hash::FxHashSet;

use super::off_topic::off_topic;
use crate::extract::Stub;
use crate::language::meaning::Meanings;
use crate::language::{Language, Lexicon, Stems};
use crate::report::corpus::{SourcePage, site_of};
use crate::report::input::Input;
use crate::report::model::{Intent, PageRow};
use crate::report::wording::unit;

/// A shorter page is thin.
const FEWEST_WORDS: u32 = 200;
/// The same for a product or a category, where shops rank.
const FEWEST_WORDS_IN_A_SHOP: u32 = 30;
/// Shops rank if there are this many, and they are one result in this many.
const FEWEST_SHOPS: usize = 2;
const SHOPS_ONE_IN: usize = 4;
/// Texts are compared by their runs of this many words.
const SHINGLE: usize = 5;
/// Two texts that share this much of their runs are nearly the same.
const DUPLICATE: f64 = 0.8;

/// Marks each row as compared or left out, and gives the compared pages. `rows` and `sources` are
/// both in the order of the results.
pub fn select<'a>(
    input: &'a Input,
    sources: &'a [Option<SourcePage>],
    rows: &mut [PageRow],
    keyword: &Stems,
    lexicon: &mut Lexicon,
) -> Vec<&'a SourcePage> {
    let mut selection = Selection::new(input, lexicon.language(), shops_rank(rows));
    let judged: Vec<_> = sources
        .iter()
        .flatten()
        .filter(|source| selection.shows_topic(source))
        .collect();
    let meaning = Meanings::default().text(&input.keyword, lexicon);
    let off_topic = off_topic(&judged, keyword, &meaning);
    for (row, source) in rows.iter_mut().zip(sources) {
        let Some(source) = source else { continue };
        row.off_topic = off_topic.contains(&row.rank) && !input.choices.include.contains(&row.rank);
        row.left_out = selection.consider(source, row);
        row.compared = row.left_out.is_none();
    }
    selection
        .kept
        .into_iter()
        .map(|(source, _)| source)
        .collect()
}

/// Whether enough of the results sell something for a short shop page to be a real rival.
fn shops_rank(rows: &[PageRow]) -> bool {
    let known = || rows.iter().filter(|row| row.shows_its_kind());
    let shops = known()
        .filter(|row| row.intent == Intent::Transactional)
        .count();
    shops >= FEWEST_SHOPS && shops * SHOPS_ONE_IN >= known().count()
}

/// Decides on pages in rank order, so that of two alike the better ranked stays.
struct Selection<'a> {
    input: &'a Input,
    language: Language,
    shops_rank: bool,
    own_sites: Vec<String>,
    kept: Vec<(&'a SourcePage, FxHashSet<u64>)>,
}

impl<'a> Selection<'a> {
    fn new(input: &'a Input, language: Language, shops_rank: bool) -> Self {
        let own_sites = input.own_addresses().filter_map(site_of).collect();
        Self {
            input,
            language,
            shops_rank,
            own_sites,
            kept: Vec::new(),
        }
    }

    /// Takes the page into the set, or says why not.
    fn consider(&mut self, source: &'a SourcePage, row: &PageRow) -> Option<String> {
        let shingles = source.stems().shingles(SHINGLE).collect();
        let choices = &self.input.choices;
        let reason = if choices.exclude.contains(&source.rank) {
            Some("left out by you".into())
        } else if choices.include.contains(&source.rank) && source.length > 0 {
            None
        } else {
            self.unfit(source, row)
                .or_else(|| self.redundant(source, &shingles))
        };
        if reason.is_none() {
            self.kept.push((source, shingles));
        }
        reason
    }

    /// Whether its text can be set beside the others' to see what it is about.
    fn shows_topic(&self, source: &SourcePage) -> bool {
        source.measure.stub.is_none()
            && source
                .language
                .is_none_or(|language| language == self.language)
            && source.length >= FEWEST_WORDS_IN_A_SHOP
    }

    fn unfit(&self, source: &SourcePage, row: &PageRow) -> Option<String> {
        let intent = row.intent;
        let is_rival_shop = self.shops_rank && intent == Intent::Transactional;
        let fewest = if is_rival_shop {
            FEWEST_WORDS_IN_A_SHOP
        } else {
            FEWEST_WORDS
        };
        if let Some(stub) = source.measure.stub {
            let shown = match stub {
                Stub::ConsentWall => "a consent wall",
                Stub::Soft404 => "a “not found” notice",
                Stub::Paywall => "a paywall's teaser",
            };
            Some(format!("only {shown}"))
        } else if self.own_sites.contains(&source.site) {
            Some("your own site".into())
        } else if let Some(other) = source
            .language
            .filter(|language| *language != self.language)
        {
            Some(format!("in {}", other.name()))
        } else if row.off_topic {
            Some("off-topic: not about the keyword, and unlike the other pages".into())
        } else if source.length < fewest {
            Some(format!("thin: under {fewest} {}", unit(self.language)))
        } else {
            self.input
                .choices
                .intent
                .filter(|wanted| *wanted != intent)
                .map(|_| format!("{} intent", intent.label()))
        }
    }

    fn redundant(&self, source: &SourcePage, shingles: &FxHashSet<u64>) -> Option<String> {
        self.kept.iter().find_map(|(kept, theirs)| {
            if kept.site == source.site {
                Some(format!("same site as #{}", kept.rank))
            } else {
                are_alike(shingles, theirs)
                    .then(|| format!("nearly the same text as #{}", kept.rank))
            }
        })
    }
}

fn are_alike(one: &FxHashSet<u64>, other: &FxHashSet<u64>) -> bool {
    // Sets of very different sizes cannot be alike, which spares most comparisons.
    if (one.len().min(other.len()) as f64) < DUPLICATE * one.len().max(other.len()) as f64 {
        return false;
    }
    let shared = one.intersection(other).count();
    shared > 0 && shared as f64 >= DUPLICATE * (one.len() + other.len() - shared) as f64
}

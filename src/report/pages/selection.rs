//! The comparison set: which of the pages that were read set the targets.

use rustc_hash::FxHashSet;

use crate::extract::Stub;
use crate::language::Language;
use crate::report::corpus::{SourcePage, site_of};
use crate::report::input::{Draft, Input};
use crate::report::model::Intent;
use crate::report::wording::unit;

/// A shorter page is thin.
const FEWEST_WORDS: u32 = 200;
/// Texts are compared by their runs of this many words.
const SHINGLE: usize = 5;
/// Two texts that share this much of their runs are nearly the same.
const DUPLICATE: f64 = 0.8;

/// Decides on pages in rank order, so that of two alike the better ranked stays.
pub struct Selection<'a> {
    input: &'a Input,
    language: Language,
    own_sites: Vec<String>,
    kept: Vec<(&'a SourcePage, FxHashSet<u64>)>,
}

impl<'a> Selection<'a> {
    pub fn new(input: &'a Input, language: Language) -> Self {
        let published = match &input.draft {
            Some(Draft::Published(page)) => vec![page.url(), page.final_url()],
            _ => Vec::new(),
        };
        let own_sites = published
            .into_iter()
            .chain(input.choices.own_site.as_deref())
            .filter_map(site_of)
            .collect();
        Self {
            input,
            language,
            own_sites,
            kept: Vec::new(),
        }
    }

    /// Takes the page into the set, or says why not.
    pub fn consider(&mut self, source: &'a SourcePage, intent: Intent) -> Option<String> {
        let shingles = source.stems().shingles(SHINGLE).collect();
        let choices = &self.input.choices;
        let reason = if choices.exclude.contains(&source.rank) {
            Some("left out by you".into())
        } else if choices.include.contains(&source.rank) && source.length > 0 {
            None
        } else {
            self.unfit(source, intent)
                .or_else(|| self.redundant(source, &shingles))
        };
        if reason.is_none() {
            self.kept.push((source, shingles));
        }
        reason
    }

    pub fn finish(self) -> Vec<&'a SourcePage> {
        self.kept.into_iter().map(|(source, _)| source).collect()
    }

    fn unfit(&self, source: &SourcePage, intent: Intent) -> Option<String> {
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
        } else if source.length < FEWEST_WORDS {
            Some(format!(
                "thin: under {FEWEST_WORDS} {}",
                unit(self.language)
            ))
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

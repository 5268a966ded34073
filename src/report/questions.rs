//! The questions that searchers ask and the pages answer.

use std::cmp::Reverse;

use super::Question;
use super::clusters::{Clusters, weightiest};
use super::line::{Line, is_question};
use super::phrasing::calmed;
use super::source::{Source, excerpt};
use super::vocabulary::Vocabulary;
use crate::language::Lexicon;

/// Two questions about one thing can still ask differently, so they must be liker than two headings.
const ALIKE: f32 = 0.65;
const MOST_QUESTIONS: usize = 25;
/// Taken from one page's markup, or from the search engine.
const MOST_OF_ONE_ORIGIN: usize = 40;
/// The weight of a question that says enough without naming the subject.
const TELLING: f32 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    AlsoAsked,
    Faq,
    Heading,
}

pub struct Questions<'a> {
    clusters: Clusters<'a>,
    origins: Vec<Origin>,
}

impl<'a> Questions<'a> {
    pub fn gather(
        set: &[&'a Source],
        also_asked: &'a [String],
        vocabulary: &Vocabulary,
        lexicon: &mut Lexicon,
    ) -> Self {
        let listed =
            |texts: &'a [String]| texts.iter().take(MOST_OF_ONE_ORIGIN).map(String::as_str);
        let mut found: Vec<_> = listed(also_asked)
            .map(|text| (text, None, Origin::AlsoAsked))
            .collect();
        for &source in set {
            let faq = source
                .document()
                .into_iter()
                .flat_map(|document| listed(&document.faq_questions));
            found.extend(faq.map(|text| (text, Some(source), Origin::Faq)));
            let headings = source.headings().filter(|(_, _, text)| is_question(text));
            found.extend(headings.map(|(_, _, text)| (text, Some(source), Origin::Heading)));
        }
        let line =
            |(text, source, origin)| Some((Line::new(text, source, vocabulary, lexicon)?, origin));
        let (lines, origins) = found.into_iter().filter_map(line).unzip();
        Self {
            clusters: Clusters::new(lines, ALIKE),
            origins,
        }
    }

    /// The most asked first, as if the page of rank `without` were not in the set.
    pub fn merged(&self, without: Option<u32>) -> Vec<Question> {
        let mut groups = self.clusters.groups(without);
        groups.retain(|group| {
            group.iter().any(|&at| self.is_on_topic(at)) || self.clusters.sites(group) > 1
        });
        groups.sort_by_cached_key(|group| {
            let searchers = 2 * usize::from(self.also_asked(group).is_some());
            (
                Reverse(self.clusters.sites(group) + searchers),
                group.iter().copied().min(),
            )
        });
        groups
            .iter()
            .take(MOST_QUESTIONS)
            .map(|group| self.question(group))
            .collect()
    }

    /// "Need help?" is a heading, but no question about the subject.
    fn is_on_topic(&self, at: usize) -> bool {
        let line = &self.clusters.lines[at];
        self.origins[at] != Origin::Heading
            || (!line.is_pitch && (line.names_subject || line.weight >= TELLING))
    }

    fn also_asked(&self, group: &[usize]) -> Option<&Line<'a>> {
        group
            .iter()
            .find(|&&at| self.origins[at] == Origin::AlsoAsked)
            .map(|&at| &self.clusters.lines[at])
    }

    fn question(&self, group: &[usize]) -> Question {
        let ranks = |origin: Origin| {
            let lines = group.iter().filter(|&&at| self.origins[at] == origin);
            let mut ranks: Vec<u32> = lines
                .filter_map(|&at| self.clusters.lines[at].rank())
                .collect();
            ranks.sort_unstable();
            ranks.dedup();
            ranks
        };
        let also_asked = self.also_asked(group);
        let mut keys = also_asked.map_or_else(
            || self.clusters.shared_keys(group),
            |line| line.keys.iter().collect(),
        );
        // One stock word, such as "put", cannot show that a draft answers a question.
        if keys.iter().map(|key| key.weight).sum::<f32>() < 1.0 {
            keys.clear();
        }
        Question {
            also_asked: also_asked.map(|line| excerpt(line.text)),
            wordings: self.clusters.quotes(group),
            words: weightiest(keys),
            in_faq: ranks(Origin::Faq),
            in_headings: ranks(Origin::Heading),
        }
    }
}

impl Question {
    /// Its best wording, or its shared words once the pages' wordings have expired.
    pub fn label(&self) -> String {
        let wording = self
            .also_asked
            .as_ref()
            .or(self.wordings.first().map(|quote| &quote.text));
        wording.map_or_else(|| self.words.join(" "), |text| calmed(text))
    }

    /// The pages that ask it.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks = [self.in_faq.as_slice(), &self.in_headings].concat();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// Where it was found, in words.
    pub fn origins(&self) -> String {
        let origins = [
            (self.also_asked.is_some(), "people also ask"),
            (!self.in_faq.is_empty(), "FAQ markup"),
            (!self.in_headings.is_empty(), "headings"),
        ];
        origins
            .iter()
            .filter(|(found, _)| *found)
            .map(|(_, name)| *name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

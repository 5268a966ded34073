//! The questions that searchers ask and the pages answer.

use std::cmp::Reverse;

use crate::language::Lexicon;
use crate::language::meaning::{Meanings, Packed, Vector};
use crate::report::corpus::{SourcePage, Theme, Vocabulary, excerpt};
use crate::report::headlines::{Clusters, Headline, is_question, weightiest};
use crate::report::model::Question;

/// A question of "People also ask" is ordered like one that this many more sites ask.
const ALSO_ASKED_SITES: usize = 2;
/// The least weight of words that can show that a draft answers a question.
const SCORABLE: f32 = 1.0;
/// Two questions about one thing can still ask differently, so they must be liker than two
/// headings.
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
    meanings: Vec<Vector>,
}

impl<'a> Questions<'a> {
    pub fn gather(
        set: &[&'a SourcePage],
        also_asked: &'a [String],
        vocabulary: &Vocabulary,
        theme: &Theme,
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
        let line = |(text, source, origin)| {
            Some((Headline::new(text, source, vocabulary, lexicon)?, origin))
        };
        let (lines, origins): (Vec<Headline>, _) = found.into_iter().filter_map(line).unzip();
        let mut meanings = Meanings::default();
        Self {
            meanings: lines
                .iter()
                .map(|line| theme.taken_off(&meanings.text(line.text, lexicon)))
                .collect(),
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
            let searchers = ALSO_ASKED_SITES * usize::from(self.also_asked(group).is_some());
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

    fn also_asked(&self, group: &[usize]) -> Option<&Headline<'a>> {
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
        if keys.iter().map(|key| key.weight).sum::<f32>() < SCORABLE {
            keys.clear();
        }
        Question {
            also_asked: also_asked.map(|line| excerpt(line.text)),
            wordings: self.clusters.quotes(group),
            words: weightiest(keys),
            meaning: Some(Packed::of(&Vector::mean(
                group.iter().map(|&at| &self.meanings[at]),
            ))),
            in_faq: ranks(Origin::Faq),
            in_headings: ranks(Origin::Heading),
        }
    }
}

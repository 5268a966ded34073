//! The questions that searchers ask and the pages answer, with wordings that mean the same merged.

mod asked;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use self::asked::{Asked, MOST_OF_ONE_ORIGIN, Origin};
use crate::language::meaning::{Packed, Vector};
use crate::report::corpus::{SourcePage, count_sites, excerpt};
use crate::report::headlines::{Group, Headline, Link, Reader, linked, weightiest};
use crate::report::model::Question;
use crate::report::quote::Quote;

/// A question of "People also ask" is ordered like one that this many more sites ask.
const ALSO_ASKED_SITES: usize = 2;
/// The least weight of words that can show that a draft answers a question.
const SCORABLE: f32 = 1.0;
/// The likeness at which two wordings are one question.
const ALIKE: f32 = 0.8;
const MOST_QUESTIONS: usize = 25;
/// Wordings of all pages together. Each is compared with every other, so this bounds the work.
const MOST_WORDINGS: usize = 600;

pub struct Questions<'a> {
    asked: Vec<Asked<'a>>,
    groups: Vec<Vec<usize>>,
    /// Questions of "People also ask" that have no telling word.
    unread: Vec<&'a str>,
}

impl<'a> Questions<'a> {
    pub fn gather(set: &[&'a SourcePage], also_asked: &'a [String], reader: &mut Reader) -> Self {
        let mut asked = Vec::new();
        let mut unread = Vec::new();
        for text in also_asked.iter().take(MOST_OF_ONE_ORIGIN) {
            match Asked::by_searchers(text, reader) {
                Some(question) => asked.push(question),
                None => unread.push(text.as_str()),
            }
        }
        for &source in set {
            let own = Asked::on_page(source, reader).into_iter();
            asked.extend(own.take(MOST_WORDINGS / set.len()));
        }
        Self {
            groups: groups(&asked),
            asked,
            unread,
        }
    }

    /// The most asked first, without the wordings of the page of rank `without`.
    pub fn merged(&self, without: Option<u32>) -> Vec<Question> {
        let stays = |asked: &&Asked| without.is_none() || asked.line.rank() != without;
        let members = |group: &Vec<usize>| {
            group
                .iter()
                .map(|&at| &self.asked[at])
                .filter(stays)
                .collect()
        };
        let mut groups: Vec<Vec<&Asked>> = self.groups.iter().map(members).collect();
        groups.retain(|group| group.iter().any(|asked| asked.stands_alone) || sites(group) > 1);

        // Among equals the pages take turns, so that one long FAQ does not fill the list.
        let mut ranks_before: Vec<Option<u32>> = Vec::new();
        let mut ordered = Vec::new();
        for group in groups {
            let rank = group[0].line.rank();
            let turn = ranks_before.iter().filter(|other| **other == rank).count();
            ranks_before.push(rank);
            let searchers = ALSO_ASKED_SITES * usize::from(also_asked(&group).is_some());
            ordered.push((Reverse(sites(&group) + searchers), turn, group));
        }
        ordered.sort_by_key(|(askers, turn, _)| (*askers, *turn));

        let listed = ordered.iter().map(|(.., group)| group).enumerate();
        let listed =
            listed.filter(|(at, group)| *at < MOST_QUESTIONS || also_asked(group).is_some());
        let unread = self.unread.iter().map(|text| Question {
            also_asked: Some(excerpt(text)),
            ..Question::default()
        });
        listed
            .map(|(_, group)| question(group))
            .chain(unread)
            .collect()
    }
}

/// Groups of wordings. Each question of "People also ask" is in a group of its own.
fn groups(asked: &[Asked]) -> Vec<Vec<usize>> {
    let mut links = Vec::new();
    for (b, later) in asked.iter().enumerate() {
        for (a, earlier) in asked[..b].iter().enumerate() {
            let strength = earlier.likeness(later);
            if strength > ALIKE / 2.0 {
                links.push(Link {
                    lines: [a, b],
                    strength,
                });
            }
        }
    }
    let origins: Vec<usize> = (0..asked.len()).collect();
    let mut groups = Vec::new();
    for mut group in linked(&origins, &links, ALIKE) {
        let searched = group
            .iter()
            .filter(|&&at| asked[at].origin == Origin::AlsoAsked);
        let others: Vec<usize> = searched.skip(1).copied().collect();
        group.retain(|at| !others.contains(at));
        groups.push(group);
        groups.extend(others.into_iter().map(|at| vec![at]));
    }
    groups
}

fn sites(group: &[&Asked]) -> usize {
    count_sites(group.iter().filter_map(|asked| asked.line.source))
}

fn also_asked<'g>(group: &[&'g Asked]) -> Option<&'g Headline<'g>> {
    let found = group.iter().find(|asked| asked.origin == Origin::AlsoAsked);
    found.map(|asked| &asked.line)
}

fn question(members: &[&Asked]) -> Question {
    let ranks = |origin: Origin| {
        let own = members.iter().filter(|asked| asked.origin == origin);
        let mut ranks: Vec<u32> = own.filter_map(|asked| asked.line.rank()).collect();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    };
    let mut lines: Vec<&Headline> = members.iter().map(|asked| &asked.line).collect();
    let group = Group::new(lines.clone());
    lines.sort_by(|a, b| group.plainness(b).total_cmp(&group.plainness(a)));
    let mut wordings: Vec<Quote> = Vec::new();
    for quote in lines.iter().filter_map(|line| line.quote()) {
        if wordings.iter().all(|other| other.rank != quote.rank) {
            wordings.push(quote);
        }
    }

    let also_asked = also_asked(members);
    let is_shared = sites(members) > 1;
    let mut keys = match also_asked {
        Some(line) => line.telling().collect(),
        None if is_shared => group.shared_keys(lines[0]),
        None => Vec::new(),
    };
    // One stock word, such as "put", cannot show that a draft answers a question.
    if keys.iter().map(|key| key.weight).sum::<f32>() < SCORABLE {
        keys.clear();
    }
    let shared_label = group.shared_wording().filter(|_| is_shared);
    let meaning = Vector::mean(members.iter().map(|asked| &asked.meaning));
    Question {
        also_asked: also_asked.map(|line| excerpt(line.text)),
        wordings,
        words: weightiest(keys),
        shared_label: shared_label.map(excerpt).unwrap_or_default(),
        in_faq: ranks(Origin::Faq),
        in_headings: ranks(Origin::Heading),
        meaning: (!meaning.is_zero()).then(|| Packed::of(&meaning)),
    }
}

//! Which sentences of other sites say what a quotable sentence says.

use super::glossary::Glossary;
use super::likeness::{is_copy, likeness, nearness};
use super::statement::Statement;

/// The likeness from which a sentence agrees.
pub const AGREEING: f32 = 0.5;
/// Of each page, only this many statements are compared word by word: the nearest.
const MOST_COMPARED: usize = 4;

/// A quotable statement, and the one of each other page that agrees best. Statements are named by
/// their place.
pub struct Agreement {
    pub quoted: usize,
    /// Each with its likeness, in order of rank.
    pub others: Vec<(usize, f32)>,
}

pub fn find(statements: &[Statement], glossary: &Glossary) -> Vec<Agreement> {
    let mut users = vec![Vec::new(); glossary.size()];
    for (at, statement) in statements.iter().enumerate() {
        for &word in &statement.telling {
            users[word].push(at);
        }
    }
    let search = Search {
        statements,
        glossary,
        users,
    };
    let quotable = (0..statements.len()).filter(|&at| statements[at].wording.is_some());
    quotable
        .map(|quoted| Agreement {
            quoted,
            others: search.agreeing(&statements[quoted]),
        })
        .filter(|agreement| !agreement.others.is_empty())
        .collect()
}

struct Search<'s> {
    statements: &'s [Statement<'s>],
    glossary: &'s Glossary,
    /// The statements that use each word.
    users: Vec<Vec<usize>>,
}

impl Search<'_> {
    fn agreeing(&self, quoted: &Statement) -> Vec<(usize, f32)> {
        let rank = |at: usize| self.statements[at].page.rank;
        let mut near = self.near(quoted);
        let mut others: Vec<(usize, f32)> = Vec::new();
        for of_page in near.chunk_by_mut(|a, b| rank(a.0) == rank(b.0)) {
            let Some((at, likeness)) = self.best_of(quoted, of_page) else {
                continue;
            };
            let best = &self.statements[at];
            let is_same_voice =
                |earlier: &Statement| earlier.page.site == best.page.site || is_copy(earlier, best);
            let counted = others.iter().map(|(other, _)| &self.statements[*other]);
            if !is_same_voice(quoted) && !counted.into_iter().any(is_same_voice) {
                others.push((at, likeness));
            }
        }
        others
    }

    /// The statements of other pages that share a word with `quoted` and are near it, in order.
    fn near(&self, quoted: &Statement) -> Vec<(usize, f32)> {
        let mut shares_a_word = vec![false; self.statements.len()];
        for &user in quoted.telling.iter().flat_map(|&word| &self.users[word]) {
            shares_a_word[user] = true;
        }
        let mut near = Vec::new();
        for (at, other) in self.statements.iter().enumerate() {
            if shares_a_word[at] && other.page.rank != quoted.page.rank {
                near.extend(nearness(quoted, other, self.glossary).map(|cosine| (at, cosine)));
            }
        }
        near
    }

    fn best_of(&self, quoted: &Statement, of_page: &mut [(usize, f32)]) -> Option<(usize, f32)> {
        of_page.sort_by(|a, b| b.1.total_cmp(&a.1));
        let nearest = of_page.iter().take(MOST_COMPARED);
        nearest
            .map(|&(at, _)| (at, likeness(quoted, &self.statements[at], self.glossary)))
            .filter(|(_, likeness)| *likeness >= AGREEING)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

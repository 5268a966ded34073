//! Which sentences of other sites say what a quotable sentence says.

use super::glossary::Glossary;
use super::likeness::{is_copy, likeness};
use super::statement::Statement;

/// The likeness from which a sentence agrees.
pub const AGREEING: f32 = 0.5;
/// Telling words that two sentences must share to be compared at all.
const FEWEST_SHARED: u8 = 1;
/// Of those, only this many of each page are compared: the ones that share most.
const MOST_COMPARED: usize = 12;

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
    let mut agreements = Vec::new();
    for (at, quoted) in statements.iter().enumerate() {
        if quoted.wording.is_none() {
            continue;
        }
        let near = sharing_words(quoted, statements, &users, glossary);
        let mut others: Vec<(usize, f32)> = Vec::new();
        for of_page in near.chunk_by(|a, b| statements[a.0].page.rank == statements[b.0].page.rank)
        {
            let Some((best, likeness)) = best_of(quoted, of_page, statements, glossary) else {
                continue;
            };
            let counted = others.iter().map(|(other, _)| &statements[*other]);
            let is_second_voice = |earlier: &Statement| {
                earlier.page.site == statements[best].page.site
                    || is_copy(earlier, &statements[best])
            };
            if !counted.chain([quoted]).any(is_second_voice) {
                others.push((best, likeness));
            }
        }
        if !others.is_empty() {
            agreements.push(Agreement { quoted: at, others });
        }
    }
    agreements
}

/// The statements of other pages that share words with `quoted`, in order, each with their weight.
/// `users` has the statements that use each word.
fn sharing_words(
    quoted: &Statement,
    statements: &[Statement],
    users: &[Vec<usize>],
    glossary: &Glossary,
) -> Vec<(usize, f32)> {
    let mut shared = vec![(0_u8, 0.0); statements.len()];
    for &word in &quoted.telling {
        for &user in &users[word] {
            shared[user].0 += 1;
            shared[user].1 += glossary.get(word).weight;
        }
    }
    let all = shared.into_iter().enumerate();
    all.filter(|(at, (count, _))| {
        *count >= FEWEST_SHARED && statements[*at].page.rank != quoted.page.rank
    })
    .map(|(at, (_, weight))| (at, weight))
    .collect()
}

fn best_of(
    quoted: &Statement,
    of_page: &[(usize, f32)],
    statements: &[Statement],
    glossary: &Glossary,
) -> Option<(usize, f32)> {
    let mut nearest = of_page.to_vec();
    nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
    nearest.truncate(MOST_COMPARED);
    let rated = nearest
        .iter()
        .map(|&(at, _)| (at, likeness(quoted, &statements[at], glossary)));
    rated
        .filter(|(_, likeness)| *likeness >= AGREEING)
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

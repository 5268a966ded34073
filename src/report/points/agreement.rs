//! Which sentences of other sites say what a quotable sentence says.

use super::statement::Statement;

const AGREEING: f32 = 0.55;

/// A quotable statement, and the nearest one of each other page that agrees. All are indices.
pub struct Agreement {
    pub quoted: usize,
    pub others: Vec<(usize, f32)>,
}

pub fn find(statements: &[Statement]) -> Vec<Agreement> {
    let mut agreements = Vec::new();
    for (quoted, own) in statements.iter().enumerate() {
        if own.clarity.is_none() {
            continue;
        }
        let mut others: Vec<(usize, f32)> = Vec::new();
        for (at, other) in statements.iter().enumerate() {
            let likeness = own.meaning.cosine(&other.meaning);
            if likeness < AGREEING || other.page.site == own.page.site {
                continue;
            }
            let is_shared = |(stem, _): &(u64, f32)| other.telling.iter().any(|t| t.0 == *stem);
            if !own.telling.iter().any(is_shared) {
                continue;
            }
            match others.last_mut() {
                Some(last) if statements[last.0].page.rank == other.page.rank => {
                    if likeness > last.1 {
                        *last = (at, likeness);
                    }
                }
                _ => others.push((at, likeness)),
            }
        }
        if !others.is_empty() {
            agreements.push(Agreement { quoted, others });
        }
    }
    agreements
}

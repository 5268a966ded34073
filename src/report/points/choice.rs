//! Choosing the agreements that become points.

use super::agreement::Agreement;
use super::statement::Statement;

const MOST_POINTS: usize = 40;
const SAME_POINT: f32 = 0.45;

/// The statements of each point, the quoted one first.
pub fn choose<'s, 'a>(
    statements: &'s [Statement<'a>],
    agreements: &[Agreement],
    without: Option<u32>,
) -> Vec<Vec<&'s Statement<'a>>> {
    let stays = |at: usize| Some(statements[at].page.rank) != without;
    let mut candidates = Vec::new();
    for agreement in agreements.iter().filter(|found| stays(found.quoted)) {
        let mut said = vec![&statements[agreement.quoted]];
        let mut worth = 0.0;
        for &(at, likeness) in agreement.others.iter().filter(|(at, _)| stays(*at)) {
            said.push(&statements[at]);
            worth += likeness;
        }
        if said.len() > 1 {
            candidates.push((worth, said));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<Vec<&Statement>> = Vec::new();
    for (_, said) in candidates {
        let is_same =
            |other: &Vec<&Statement>| other[0].meaning.cosine(&said[0].meaning) > SAME_POINT;
        if chosen.len() < MOST_POINTS && !chosen.iter().any(is_same) {
            chosen.push(said);
        }
    }
    chosen.sort_by_key(|said| std::cmp::Reverse(said.len()));
    chosen
}

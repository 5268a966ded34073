//! Grouping by average link: the two groups whose lines are likest on average join, until no two
//! are alike enough. One stray likeness therefore cannot chain unrelated lines together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::mem::take;

/// How alike two lines are, from 0 to 1. Lines without a link count as 0.
#[derive(Clone, Copy)]
pub struct Link {
    pub lines: [usize; 2],
    pub strength: f32,
}

struct Cluster {
    lines: Vec<usize>,
    /// The summed strength of the links to each other cluster.
    links: BTreeMap<usize, f32>,
}

/// Every line in one group. `origins` has an entry for each line: two lines of one origin were
/// never compared, so their pair is left out of an average.
pub fn linked(origins: &[usize], links: &[Link], least: f32) -> Vec<Vec<usize>> {
    let alone = |line| Cluster {
        lines: vec![line],
        links: BTreeMap::new(),
    };
    let mut clusters: Vec<Cluster> = (0..origins.len()).map(alone).collect();
    // The bits of a positive float sort as it does. A tie goes to the earliest lines.
    let mut joins = BinaryHeap::new();
    for &Link {
        lines: [a, b],
        strength,
    } in links
    {
        clusters[a].links.insert(b, strength);
        clusters[b].links.insert(a, strength);
        if strength >= least {
            joins.push((strength.to_bits(), Reverse([a, b])));
        }
    }
    while let Some((_, Reverse([a, b]))) = joins.pop() {
        if clusters[a].lines.is_empty() || clusters[b].lines.is_empty() {
            continue;
        }
        let joined = join(&mut clusters, a, b);
        for (&other, sum) in &clusters[joined].links {
            let pairs = compared_pairs(&clusters[joined].lines, &clusters[other].lines, origins);
            let average = sum / pairs.max(1) as f32;
            if average >= least {
                joins.push((average.to_bits(), Reverse([other, joined])));
            }
        }
    }
    let mut groups: Vec<Vec<usize>> = clusters.into_iter().map(|cluster| cluster.lines).collect();
    groups.retain(|group| !group.is_empty());
    groups.sort_unstable();
    groups
}

/// Empties two clusters into a new one, and gives its place.
fn join(clusters: &mut Vec<Cluster>, a: usize, b: usize) -> usize {
    let joined = clusters.len();
    let mut lines = Vec::new();
    let mut links = BTreeMap::new();
    for old in [a, b] {
        lines.append(&mut clusters[old].lines);
        for (other, sum) in take(&mut clusters[old].links) {
            if other != a && other != b {
                clusters[other].links.remove(&old);
                *clusters[other].links.entry(joined).or_default() += sum;
                *links.entry(other).or_default() += sum;
            }
        }
    }
    lines.sort_unstable();
    clusters.push(Cluster { lines, links });
    joined
}

fn compared_pairs(ours: &[usize], theirs: &[usize], origins: &[usize]) -> usize {
    let partners = |&line: &usize| {
        let others = theirs
            .iter()
            .filter(|&&other| origins[other] != origins[line]);
        others.count()
    };
    ours.iter().map(partners).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(a: usize, b: usize, strength: f32) -> Link {
        Link {
            lines: [a, b],
            strength,
        }
    }

    #[test]
    fn one_stray_likeness_joins_no_groups() {
        let links = [link(0, 1, 0.9), link(2, 3, 0.9), link(1, 2, 0.8)];
        assert_eq!(linked(&[0, 1, 2, 3], &links, 0.5), [[0, 1], [2, 3]]);
    }

    #[test]
    fn lines_of_one_origin_do_not_hold_each_other_back() {
        let links = [link(0, 2, 0.9), link(1, 2, 0.6)];
        assert_eq!(linked(&[0, 0, 1], &links, 0.5), [[0, 1, 2]]);
        assert_eq!(linked(&[0, 1, 2], &links, 0.5), [vec![0, 2], vec![1]]);
    }
}

//! Decides which segments are the main content.

use super::layout::Layout;
use super::regions::{self, Regions};
use super::substance::{AMPLE, Substance};

pub fn select(layout: &Layout, regions: &[Regions], substance: &Substance) -> Vec<bool> {
    use regions::*;
    if substance.chars < AMPLE {
        return substance.own.clone();
    }
    let furniture = SIDEBAR | COMMENTS | SHARING | RELATED | PROMOTION | BYLINE;
    let own = layout.segments.iter().zip(&substance.own);
    let mut keep: Vec<bool> = own.map(|(segment, &own)| own && regions[segment.owner] & furniture == 0).collect();
    let mut scores = vec![0.0; layout.elements.len()];
    for (segment, _) in layout.segments.iter().zip(&keep).filter(|(_, keep)| **keep) {
        scores[segment.owner] += segment.chars as f32 - 1.5 * segment.link_chars as f32 - 10.0;
    }
    for (index, element) in layout.elements.iter().enumerate().skip(1).rev() {
        scores[element.parent] += scores[index];
    }
    let best = scores.iter().copied().fold(0.0, f32::max);
    let root = scores.iter().rposition(|&score| best > 200.0 && score >= best * 0.97).unwrap_or(0);
    keep.iter_mut().enumerate().for_each(|(at, keep)| *keep &= layout.elements[root].segments.contains(&at));
    keep
}

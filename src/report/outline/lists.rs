//! Which headings are items of a list, such as products, plants or places, which head a list, and
//! which are details of one item.

use std::collections::BTreeMap;

use super::heading::{Heading, Kind};

/// Headings side by side in the shortest list.
const SHORTEST_LIST: usize = 4;
/// The share of a list's headings that read as the name of a thing.
const MOSTLY: f32 = 0.6;

/// Sets `is_item`, and the kinds that only a heading's neighbours can show.
pub fn mark(headings: &mut [Heading]) {
    let mut runs = BTreeMap::<_, Vec<usize>>::new();
    for (at, heading) in headings.iter_mut().enumerate() {
        if heading.kind == Kind::Section && announces_list(heading) {
            heading.kind = Kind::List;
        }
        if heading.kind == Kind::Section && !heading.is_in_faq {
            let run = (heading.rank(), heading.parent, heading.level);
            runs.entry(run).or_default().push(at);
        }
    }
    for ((_, parent, _), run) in runs {
        let items = items(&run, parent, headings);
        for &at in items {
            headings[at].is_item = true;
        }
        if let Some(parent) = parent.filter(|_| !items.is_empty()) {
            let above = &mut headings[parent];
            if above.kind == Kind::Section && above.line.repeats_keyword {
                above.kind = Kind::List;
            }
        }
    }
    for at in 0..headings.len() {
        let is_detail = headings[at].parent.is_some_and(|parent| {
            let above = &headings[parent];
            above.kind == Kind::Detail || (above.is_item && above.is_named())
        });
        if is_detail {
            headings[at].kind = Kind::Detail;
        }
    }
}

/// Whether a heading says no more than the keyword, or than "the best" of it.
fn announces_list(heading: &Heading) -> bool {
    let line = &heading.line;
    let says_nothing = line.telling().all(|key| key.is_praise);
    line.repeats_keyword
        && says_nothing
        && (heading.children >= SHORTEST_LIST || line.keys.iter().any(|key| key.is_praise))
}

/// The part of a run of headings from its first item to its last, if it is a list.
fn items<'r>(run: &'r [usize], parent: Option<usize>, headings: &[Heading]) -> &'r [usize] {
    let is_announced = parent.is_some_and(|parent| headings[parent].kind == Kind::List);
    let is_item = |&at: &usize| {
        let heading = &headings[at];
        heading.is_named() || (heading.is_terse() && (is_announced || heading.line.is_numbered))
    };
    let found = run.iter().filter(|at| is_item(at)).count();
    if found < SHORTEST_LIST || (found as f32) < MOSTLY * run.len() as f32 {
        return &[];
    }
    let first = run.iter().position(is_item).unwrap_or_default();
    let last = run.iter().rposition(is_item).unwrap_or_default();
    &run[first..=last]
}

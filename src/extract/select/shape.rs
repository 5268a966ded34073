//! How a page's segments hang together: in containers, in sections, and as instances of one
//! template.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use html5ever::local_name;
use rustc_hash::{FxHashMap, FxHasher};

use super::super::dom::Tag;
use super::super::layout::{LABEL_CHARS, Layout, Within};
use super::super::page::Page;
use super::columns::Sums;

/// From this many siblings alike, each is an item of a template.
const MIN_ITEMS: usize = 3;

pub struct Shape<'a> {
    pub layout: &'a Layout<'a>,
    /// The length of each segment's text.
    pub length: Sums,
    /// The part of that which is in links.
    pub linked: Sums,
    /// The part which reads as running text: outside links, and beyond a label's length.
    pub prose: Sums,
    /// For each element, the nearest above it that holds more segments.
    wider: Vec<usize>,
    /// For each element, the nearest at or above it that holds several segments and has siblings
    /// like it: a post, a card, a row. 0 if there is none.
    pub item: Vec<usize>,
    /// For each element, how many of its parent's children are like it.
    pub alike: Vec<usize>,
    /// For each segment, a number that it shares with those at the same path of tags and classes.
    pub kind: Vec<usize>,
    /// For each segment, the segments from the last heading up to the next.
    pub section: Vec<Range<usize>>,
}

impl<'a> Shape<'a> {
    pub fn of(page: &'a Page<'a>) -> Self {
        let layout = &page.layout;
        let Layout {
            elements, segments, ..
        } = layout;
        let mut wider = vec![0; elements.len()];
        // For each element, a hash of the tags and classes from the root down to it.
        let mut paths = vec![0; elements.len()];
        let mut siblings: FxHashMap<(usize, u64), usize> = FxHashMap::default();
        for (index, element) in layout.with_text().skip(1) {
            let parent = element.parent;
            wider[index] = if elements[parent].segments.len() > element.segments.len() {
                parent
            } else {
                wider[parent]
            };
            paths[index] = path_to(element.tag, paths[parent]);
            *siblings.entry((parent, paths[index])).or_default() += 1;
        }
        let mut item = vec![0; elements.len()];
        let mut alike = vec![0; elements.len()];
        for (index, element) in layout.with_text().skip(1) {
            alike[index] = siblings[&(element.parent, paths[index])];
            item[index] = if alike[index] >= MIN_ITEMS && element.segments.len() > 1 {
                index
            } else {
                item[element.parent]
            };
        }
        let mut kinds = FxHashMap::default();
        let kind = segments.iter().map(|segment| {
            let next = kinds.len();
            *kinds
                .entry(paths[layout.within(segment).block])
                .or_insert(next)
        });
        let mut section = Vec::with_capacity(segments.len());
        for run in segments.chunk_by(|_, next| layout.within(next).heading == 0) {
            section.resize(
                section.len() + run.len(),
                section.len()..section.len() + run.len(),
            );
        }
        let lengths = || {
            segments
                .iter()
                .map(|s| (s.weigh(s.chars) as f32, s.weigh(s.link_chars) as f32))
        };
        Shape {
            layout,
            length: Sums::of(lengths().map(|(all, _)| all)),
            linked: Sums::of(lengths().map(|(_, linked)| linked)),
            prose: Sums::of(
                lengths().map(|(all, linked)| (all - linked - LABEL_CHARS as f32).max(0.0)),
            ),
            kind: kind.collect(),
            wider,
            item,
            alike,
            section,
        }
    }

    pub fn rows(&self) -> usize {
        self.layout.segments.len()
    }

    pub fn owner(&self, row: usize) -> usize {
        self.layout.segments[row].owner
    }

    pub fn within(&self, row: usize) -> &Within {
        &self.layout.elements[self.owner(row)].within
    }

    pub fn span(&self, element: usize) -> &Range<usize> {
        &self.layout.elements[element].segments
    }

    /// For each segment, the nearest elements around it, each of which holds more than the last.
    pub fn containers<const N: usize>(&self) -> Vec<[usize; N]> {
        let containers = |row| {
            let owner = self.owner(row);
            let mut next = if self.span(owner).len() > 1 {
                owner
            } else {
                self.wider[owner]
            };
            [(); N].map(|()| {
                let wider = self.wider[next];
                std::mem::replace(&mut next, wider)
            })
        };
        (0..self.rows()).map(containers).collect()
    }

    /// For each element, the nearest at or above it that holds `target` too.
    pub fn meeting_points(&self, target: usize) -> Vec<usize> {
        let mut points = vec![0; self.layout.elements.len()];
        for (index, element) in self.layout.with_text() {
            points[index] = if (index..element.end).contains(&target) {
                index
            } else {
                points[element.parent]
            };
        }
        points
    }

    /// The innermost element with the highest score.
    pub fn best(&self, score: impl Fn(usize) -> f32) -> usize {
        let scored = self
            .layout
            .with_text()
            .map(|(index, _)| (index, score(index)));
        scored
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map_or(0, |(index, _)| index)
    }

    /// For each element, the amounts of the segments close under it: its own paragraphs, and half
    /// of its children's.
    pub fn gathered(&self, amounts: &Sums) -> Vec<f32> {
        let mut gathered = vec![0.0; self.layout.elements.len()];
        for (row, [near, far]) in self.containers().into_iter().enumerate() {
            gathered[near] += amounts.at(row);
            gathered[far] += amounts.at(row) / 2.0;
        }
        gathered
    }

    /// For each kind of segment, the sum of an amount.
    pub fn by_kind(&self, amount: impl Fn(usize) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; self.rows()];
        for (row, &kind) in self.kind.iter().enumerate() {
            sums[kind] += amount(row);
        }
        sums
    }
}

/// Extends a parent's path by a tag's name and first class. The class counts up to its first digit,
/// so that `post-12` and `post-13` are alike.
fn path_to(tag: &Tag, parent_path: u64) -> u64 {
    let mut path = FxHasher::with_seed(parent_path as usize);
    tag.name.hash(&mut path);
    let class = tag.value(local_name!("class")).trim_start().bytes();
    for byte in class.take_while(|byte| !byte.is_ascii_whitespace() && !byte.is_ascii_digit()) {
        path.write_u8(byte);
    }
    path.finish()
}

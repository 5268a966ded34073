//! The pairs of headings that might be one section, and what the network is told of each.

use super::heading::{Heading, Kind, TEXT_WORDS};
use crate::language::Word;
use crate::language::meaning::Packed;
use crate::report::headlines::{Key, Reader};

/// The inputs of the network.
pub const FEATURES: usize = 46;
/// Headings of a lower rough likeness are never one section.
const FAINT: f32 = 0.12;
/// The likest headings that are kept for each, so that a thousand equal ones cost no more than a few.
const MOST_NEIGHBOURS: usize = 40;
/// What shared words, the headings' meanings and their passages' meanings add to the rough likeness.
const ROUGH_SHARES: [f32; 3] = [0.3, 0.25, 0.45];

/// Two headings of different pages.
pub struct Pair {
    pub headings: [usize; 2],
    pub features: [f32; FEATURES],
}

/// What is worked out once for each heading.
struct Profile<'a> {
    heading: &'a Heading<'a>,
    /// Its page's place among the pages that have headings.
    page: usize,
    /// The heading's own words, the heading with its opening, and its text alone, less the theme.
    title: Packed,
    opening: Packed,
    text: Packed,
    /// The rough likeness of its likest heading on each page.
    likest: Vec<f32>,
}

/// Each pair that is alike at all, in order.
pub fn pairs(headings: &[Heading], reader: &Reader) -> Vec<Pair> {
    let mut profiles: Vec<Profile> = Vec::new();
    let pages = headings.chunk_by(|a, b| a.rank() == b.rank());
    let count = pages.clone().count();
    for (page, own) in pages.enumerate() {
        profiles.extend(
            own.iter()
                .map(|heading| Profile::of(heading, page, count, reader)),
        );
    }
    let pair = |[a, b]: [usize; 2], profiles: &[Profile]| Pair {
        headings: [a, b],
        features: features(&profiles[a], &profiles[b], profiles),
    };
    let near = neighbours(&mut profiles);
    near.into_iter().map(|both| pair(both, &profiles)).collect()
}

/// Finds each heading's likest on the other pages, and notes how like they are.
fn neighbours(profiles: &mut [Profile]) -> Vec<[usize; 2]> {
    let sections: Vec<usize> = (0..profiles.len())
        .filter(|&at| profiles[at].heading.kind == Kind::Section)
        .collect();
    let mut near = vec![Vec::new(); profiles.len()];
    for (done, &b) in sections.iter().enumerate() {
        for &a in &sections[..done] {
            if profiles[a].page == profiles[b].page {
                break;
            }
            let likeness = rough_likeness(&profiles[a], &profiles[b]);
            if likeness > FAINT && !name_different_things(profiles[a].heading, profiles[b].heading)
            {
                near[a].push((likeness, b));
                near[b].push((likeness, a));
            }
        }
    }
    let mut pairs = Vec::new();
    for (at, mut others) in near.into_iter().enumerate() {
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(likeness, other) in others.iter().rev() {
            let page = profiles[other].page;
            profiles[at].likest[page] = likeness;
        }
        let kept = others.iter().take(MOST_NEIGHBOURS);
        pairs.extend(kept.map(|&(_, other)| [at.min(other), at.max(other)]));
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// A heading that is a name, such as "Salesforce Sales Cloud", is one only with a heading that has
/// that name's first word, or is a name of which it has the first word.
fn name_different_things(a: &Heading, b: &Heading) -> bool {
    let is_name = |own: &Heading| {
        let names = own.line.telling().filter(|key| key.is_name).count();
        own.is_named() && (own.is_item || 2 * names > own.line.telling().count())
    };
    let is_in = |own: &Heading, other: &Heading| {
        let first = own.line.telling().next();
        first.is_some_and(|key| other.line.key(key.stem).is_some())
    };
    let is_found =
        |own: &Heading, other: &Heading| (is_name(own) || own.is_item) && is_in(own, other);
    (is_name(a) || is_name(b)) && !is_found(a, b) && !is_found(b, a)
}

fn rough_likeness(a: &Profile, b: &Profile) -> f32 {
    let [words, titles, openings] = ROUGH_SHARES;
    words * a.heading.line.likeness(&b.heading.line)
        + titles * a.heading.line.meaning.cosine(&b.heading.line.meaning)
        + openings * a.opening.cosine(&b.opening)
}

/// The same whichever heading comes first: a measure of one side is given as its lesser and greater.
fn features(a: &Profile, b: &Profile, all: &[Profile]) -> [f32; FEATURES] {
    let ours = &a.heading.line;
    let theirs = &b.heading.line;
    let rough = rough_likeness(a, b);
    let parents = a.heading.parent.zip(b.heading.parent);
    let parents = parents.filter(|&(x, y)| {
        [x, y]
            .iter()
            .all(|&at| all[at].heading.kind == Kind::Section)
    });
    let of_both = [
        ours.likeness(theirs),
        ours.shared_weight(theirs).sqrt(),
        ours.meaning.cosine(&theirs.meaning),
        a.title.cosine(&b.title),
        a.opening.cosine(&b.opening),
        a.text.cosine(&b.text),
        shared_text(a.heading, b.heading),
        f32::from(ours.opener().is_some() && ours.opener() == theirs.opener()),
        (a.heading.position - b.heading.position).abs(),
        parents.map_or(0.0, |(x, y)| rough_likeness(&all[x], &all[y])),
    ];
    let sides = one_side(a, b, rough).into_iter().zip(one_side(b, a, rough));
    let sides = sides.flat_map(|(ours, theirs)| [ours.min(theirs), ours.max(theirs)]);
    let mut features = [0.0; FEATURES];
    for (feature, value) in features.iter_mut().zip(of_both.into_iter().chain(sides)) {
        *feature = value;
    }
    features
}

/// What `own` is like, and how much of it `other` has.
fn one_side(own: &Profile, other: &Profile, rough: f32) -> [f32; 18] {
    let heading = own.heading;
    let line = &heading.line;
    let theirs = &other.heading.line;
    let is_shared = |key: &Key| theirs.key(key.stem).is_some();
    let is_in_text = |key: &Key| other.heading.text_weight(key.stem).is_some();
    let is_name = |key: &Key| key.is_name && !key.is_subject;
    let has_word = |word: &&Word| {
        theirs
            .words
            .iter()
            .any(|own| own.entry.stem == word.entry.stem)
    };
    [
        line.said_by(theirs),
        shared_lead(heading, is_shared),
        line.words.iter().filter(has_word).count() as f32 / line.words.len() as f32,
        line.share(|key| is_shared(key) || is_in_text(key)),
        line.share(|key| is_name(key) && is_shared(key)),
        line.share(|key| is_name(key) && !is_shared(key) && !is_in_text(key)),
        own.title.cosine(&other.text),
        own.likest[other.page] - rough,
        own.likest.iter().copied().fold(0.0, f32::max) - rough,
        line.weight.sqrt(),
        line.share(|key| key.is_subject),
        f32::from(line.opener().is_some()),
        f32::from(line.is_question),
        f32::from(line.is_numbered),
        f32::from(heading.is_item),
        f32::from(heading.level > 2),
        f32::from(heading.children > 1),
        (heading.passage.length.min(TEXT_WORDS as u32) as f32).sqrt(),
    ]
}

/// The shared part of the words before any colon, each counting less the more its page repeats it.
fn shared_lead(heading: &Heading, is_shared: impl Fn(&Key) -> bool) -> f32 {
    let mut shared = 0.0;
    let mut whole = f32::MIN_POSITIVE;
    for (key, &uses) in heading.line.keys.iter().zip(&heading.uses) {
        if key.is_in_lead {
            let weight = key.weight / (uses as f32).sqrt();
            whole += weight;
            shared += if is_shared(key) { weight } else { 0.0 };
        }
    }
    shared / whole
}

/// The cosine of the words under two headings.
fn shared_text(ours: &Heading, theirs: &Heading) -> f32 {
    let product =
        |(word, weight): &(&Word, f32)| Some(weight * theirs.text_weight(word.entry.stem)?);
    ours.text.iter().filter_map(product).sum()
}

impl<'a> Profile<'a> {
    fn of(heading: &'a Heading, page: usize, pages: usize, reader: &Reader) -> Self {
        let passage = &heading.passage;
        let mean = reader.theme.mean();
        Self {
            heading,
            page,
            title: Packed::of(&passage.heading().without(mean, 1.0)),
            opening: Packed::of(&passage.meaning().without(mean, 1.0)),
            text: Packed::of(&passage.opening(TEXT_WORDS).without(mean, 1.0)),

            likest: vec![FAINT; pages],
        }
    }
}

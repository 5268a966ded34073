//! Sections that only one site has, and that would set a new page apart.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::choice::Grouping;
use super::heading::Heading;
use crate::language::BOLD_LINE;
use crate::language::meaning::Vector;
use crate::report::corpus::{Theme, count_sites};
use crate::report::headlines::without_branding;
use crate::report::quote::Quote;

const MOST_ANGLES: usize = 12;
const MOST_OF_ONE_PAGE: usize = 3;
/// The weight of the words, neither subject nor stock, of a heading that says enough.
const TELLING: f32 = 2.5;
/// Words in a heading that is more than a label, and less than a sentence.
const LENGTHS: RangeInclusive<usize> = 2..=12;
/// A section with less text is a teaser or a caption.
const SHORTEST_TEXT: u32 = 30;
/// A heading with a better chance of being another site's section is not distinct.
const DISTINCT: f32 = 0.1;
/// The least cosine of a section's opening with the theme.
const ON_TOPIC: f32 = 0.4;
/// The cosine at which two angles are the same.
const SAME: f32 = 0.6;

/// Taken from each page in turn, its main and longest sections first. They are listed by page.
pub fn angles(headings: &[Heading], grouping: &Grouping, theme: &Theme) -> Vec<Quote> {
    let sites =
        |group: &&Vec<usize>| count_sites(group.iter().map(|&at| headings[at].passage.source));
    let lone = grouping.groups.iter().filter(|group| sites(group) == 1);
    let mut lone: Vec<usize> = lone.map(|group| group[0]).collect();
    lone.retain(|&at| {
        let is_item = headings[at].is_item || headings[at].is_named();
        !is_item
            && grouping.best_chance(at, |_| true) < DISTINCT
            && is_worth_a_look(&headings[at], theme)
    });
    lone.sort_by_key(|&at| {
        let heading = &headings[at];
        (
            heading.rank(),
            heading.level,
            Reverse(heading.passage.length),
            at,
        )
    });
    let pages = lone.chunk_by(|&a, &b| headings[a].rank() == headings[b].rank());
    let mut turns: Vec<(usize, usize)> = pages
        .flat_map(|page| page.iter().copied().take(MOST_OF_ONE_PAGE).enumerate())
        .collect();
    turns.sort_unstable();

    let mut taken: Vec<(usize, Vector)> = Vec::new();
    for (_, at) in turns {
        let meaning = theme.taken_off(&headings[at].passage.meaning());
        if taken.len() < MOST_ANGLES && taken.iter().all(|(_, other)| other.dot(&meaning) < SAME) {
            taken.push((at, meaning));
        }
    }
    taken.sort_by_key(|(at, _)| *at);
    let quote = |(at, _): &(usize, Vector)| {
        let Heading { line, passage, .. } = &headings[*at];
        passage
            .source
            .quote(without_branding(line.text, &line.words))
    };
    taken.iter().filter_map(quote).collect()
}

/// Whether a heading says something of the topic, and not of its own site, over real text.
fn is_worth_a_look(heading: &Heading, theme: &Theme) -> bool {
    let line = &heading.line;
    let telling = line.share(|key| !key.is_subject && !key.is_stock) * line.weight;
    let has_own_name = line.telling().any(|key| key.is_name && key.sites == 1);
    let ends = [line.words.first(), line.words.last()];
    heading.level <= BOLD_LINE
        && !heading.is_in_faq
        && heading.passage.length >= SHORTEST_TEXT
        && telling >= TELLING
        && LENGTHS.contains(&line.words.len())
        && !line.text.contains(['!', '.', '！', '。'])
        && !(line.tone.is_about_itself || line.tone.is_shop_talk || has_own_name)
        && !ends.into_iter().flatten().any(|word| word.entry.furniture)
        && heading.passage.meaning().cosine(theme.mean()) >= ON_TOPIC
}

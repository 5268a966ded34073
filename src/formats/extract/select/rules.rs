//! What is decided by rule: pages that the model is not for, and what must stay whole whatever it says.

use html5ever::{LocalName, local_name};
use rustc_hash::FxHashMap;

use super::super::layout::Segment;
use super::super::page::Page;
use super::super::regions::{self, FURNITURE, Regions};
use super::super::substance::AMPLE;
use super::columns::Sums;
use super::shape::Shape;

/// The model's time and memory are kept for pages up to this many segments.
const MAX_SEGMENTS: usize = 30_000;
/// A page with fewer links and fewer classes than these has no template to see through.
const TEMPLATE_LINKS: usize = 25;
const TEMPLATE_CLASSES: usize = 40;

pub fn suits_model(page: &Page) -> bool {
    let with = |name: LocalName| page.layout.with_text().filter(|(_, e)| e.tag.get(name.clone()).is_some()).count();
    let has_template = with(local_name!("href")) >= TEMPLATE_LINKS || with(local_name!("class")) >= TEMPLATE_CLASSES;
    has_template && (1..=MAX_SEGMENTS).contains(&page.layout.segments.len())
}

/// Takes the markup at its word: the narrowest reading that leaves the page a text.
pub fn by_markup(page: &Page) -> Vec<bool> {
    let own = || page.layout.segments.iter().zip(&page.substance.own);
    let readings: [fn(Regions) -> bool; 2] = [
        |regions| regions & FURNITURE == 0 && regions & (regions::MAIN | regions::ARTICLE) != 0,
        |regions| regions & FURNITURE == 0,
    ];
    for reading in readings {
        let keeps = |(segment, &own): (&Segment, &bool)| own && reading(page.regions[segment.owner]);
        let kept: usize = own().filter(|&pair| keeps(pair)).map(|(segment, _)| segment.substance()).sum();
        if kept > 0 && (kept >= 4 * AMPLE || kept * 3 >= page.substance.chars) {
            return own().map(keeps).collect();
        }
    }
    page.substance.own.clone()
}

/// Turns the model's chances into a choice that reads as a whole.
pub fn by_chances(page: &Page, shape: &Shape, mut chances: Vec<f32>, is_article: bool) -> Vec<bool> {
    let regions = |row: usize| page.regions[shape.owner(row)];
    discount(shape, &mut chances, 0.0, |row| regions(row) & regions::CONSENT != 0);
    if is_article {
        discount(shape, &mut chances, 0.0, |row| regions(row) & regions::COMMENTS != 0);
        discount(shape, &mut chances, 0.0, |row| shape.within(row).hidden && regions(row) & regions::FAQ == 0);
        discount(shape, &mut chances, 0.5, |row| {
            regions(row) & regions::CAPTION != 0 && shape.within(row).is_running()
        });
    }
    pool_lists_and_tables(page, shape, &mut chances);
    let bar = bar(shape, &chances) * if is_article { 1.1 } else { 0.9 };
    let mut keep: Vec<bool> = chances.iter().map(|&chance| chance > bar).collect();
    drop_repeats(shape, &mut keep);
    keep_code_and_headings(shape, &chances, &mut keep);
    // After a text has begun, an `<h1>` that the model doubts is a logo or a promotion.
    if let Some(headline) = page.headline.filter(|&row| shape.within(row).heading == 1)
        && (0..headline).filter(|&row| keep[row]).map(|row| shape.length.at(row)).sum::<f32>() < 100.0
    {
        keep[..headline].iter_mut().for_each(|kept| *kept &= !is_article);
        keep[headline] = true;
    }
    keep
}

/// Lowers the chances of some segments, provided that the page has a text without them.
fn discount(shape: &Shape, chances: &mut [f32], factor: f32, applies: impl Fn(usize) -> bool) {
    let rest: f32 = (0..shape.rows()).filter(|&row| !applies(row)).map(|row| chances[row] * shape.length.at(row)).sum();
    if rest > AMPLE as f32 {
        (0..shape.rows()).filter(|&row| applies(row)).for_each(|row| chances[row] *= factor);
    }
}

/// A table of data or a plain list is kept or dropped as one.
fn pool_lists_and_tables(page: &Page, shape: &Shape, chances: &mut [f32]) {
    let content = Sums::of(chances.iter().enumerate().map(|(row, chance)| chance * shape.length.at(row)));
    let item_starts = (0..shape.rows()).map(|row| row == 0 || shape.within(row).item != shape.within(row - 1).item);
    let items = Sums::of(item_starts.map(f32::from));
    for (index, element) in page.layout.with_text() {
        let span = &element.segments;
        let is_list = is_tag!(element.tag.name, "ul" "ol") && items.over(span) * 1.5 > span.len() as f32;
        if (is_list && element.within.lists == 1) || page.grids.contains_key(&index) {
            chances[span.clone()].fill(content.over(span) / shape.length.over(span));
        }
    }
}

/// Sites write a passage twice for small and large screens, and in carousels.
fn drop_repeats(shape: &Shape, keep: &mut [bool]) {
    let (mut first_in, containers) = (FxHashMap::default(), shape.containers::<1>());
    for (row, segment) in shape.layout.segments.iter().enumerate() {
        if keep[row] && segment.chars > 80 && shape.within(row).is_running() {
            // Copies side by side are what the author wrote, as in a refrain.
            keep[row] = *first_in.entry(shape.layout.text_of(segment)).or_insert(containers[row]) == containers[row];
        }
    }
}

/// Code beside kept text stays, and so does the heading over it.
fn keep_code_and_headings(shape: &Shape, chances: &[f32], keep: &mut [bool]) {
    for row in 1..keep.len() {
        keep[row] |= keep[row - 1] && shape.within(row).code > 0 && !shape.within(row).hidden;
    }
    for row in (0..keep.len()).rev() {
        let opens_text = keep[row + 1..].iter().take(2).any(|&kept| kept);
        keep[row] |= shape.within(row).heading > 1 && chances[row] > 0.15 && opens_text;
    }
}

/// The chance from which a segment is kept. For the best expected F1 that is half of that F1,
/// so a page on which the model is unsure keeps more.
fn bar(shape: &Shape, chances: &[f32]) -> f32 {
    let rows = || chances.iter().enumerate().map(|(row, &chance)| (chance, shape.length.at(row)));
    let wanted: f32 = rows().map(|(chance, length)| chance * length).sum();
    (0..4).fold(0.0, |bar, _| {
        let kept = rows().filter(|&(chance, _)| chance > bar);
        let (hits, all) = kept.fold((0.0, 0.0), |(hits, all), (chance, length)| (hits + chance * length, all + length));
        hits / (all + wanted + 1.0)
    })
}

//! Where a segment stands: among its neighbours, in its containers, and against the page's centre.

use std::ops::Range;

use super::super::page::Page;
use super::super::regions;
use super::columns::{Columns, Sums, count, offset, share, size};
use super::shape::Shape;

/// How many segments on either side are measured one by one.
const NEIGHBOURS: isize = 2;
/// How many segments on either side are measured together, by their lengths and by their verdicts.
const LENGTH_REACH: usize = 6;
const VERDICT_REACHES: [usize; 2] = [4, 15];
/// What prose in a menu, a sidebar or a comment counts for when the page's centre is sought.
const IMPLAUSIBLE_WEIGHT: f32 = 0.05;
/// Above this chance the first forest is sure of a segment.
const SURE_CHANCE: f32 = 0.8;
/// What each character costs an element that competes to be the fullest of content.
const LENGTH_COST: f32 = 0.35;
/// An element holds a text if it has this share of the page's content, or this many characters.
const TEXT_SHARE: f32 = 0.25;
const TEXT_CHARS: f32 = 500.0;
/// Distances through the text are measured in units of this many characters, to fit a byte.
const DISTANCE_UNIT: f32 = 8.0;

/// The segments of the headline and of the lead.
type Landmarks = [Option<usize>; 2];

/// By lengths and links alone.
pub fn measure(columns: &mut Columns, page: &Page, shape: &Shape, landmarks: Landmarks) {
    let Shape {
        length,
        linked,
        prose,
        ..
    } = shape;
    let rows = shape.rows();
    let link_share = |range: &Range<usize>| share(linked.over(range), length.over(range));
    let mean_length = |range: &Range<usize>| size(length.over(range) / range.len().max(1) as f32);
    for step in -NEIGHBOURS..=NEIGHBOURS {
        columns.add_neighbour(step, |row| size(length.at(row)));
        columns.add_neighbour(step, |row| link_share(&(row..row + 1)));
    }
    for side in 0..2 {
        columns.add(|row| size(prose.over(&Columns::windows(rows, row, LENGTH_REACH)[side])));
        columns.add(|row| link_share(&Columns::windows(rows, row, LENGTH_REACH)[side]));
    }
    columns.add(|row| share(row as f32, rows as f32));
    let containers = shape.containers::<3>();
    let item = |row: usize| shape.item[shape.owner(row)];
    let surroundings: [&dyn Fn(usize) -> Range<usize>; 5] = [
        &|row| shape.span(containers[row][0]).clone(),
        &|row| shape.span(containers[row][1]).clone(),
        &|row| shape.span(containers[row][2]).clone(),
        &|row| shape.span(item(row)).clone(),
        &|row| shape.section[row].clone(),
    ];
    for around in surroundings {
        let around: Vec<_> = (0..rows).map(around).collect();
        columns.add(|row| share(prose.over(&around[row]), prose.total()));
        columns.add(|row| link_share(&around[row]));
        columns.add(|row| mean_length(&around[row]));
        columns.add(|row| count(around[row].len()));
        columns.add(|row| {
            share(
                row.saturating_sub(around[row].start) as f32,
                around[row].len() as f32 - 1.0,
            )
        });
    }
    columns.add(|row| count(shape.alike[item(row)]));
    columns.add(|row| {
        share(
            length.over(shape.span(shape.layout.elements[item(row)].parent)),
            length.total(),
        )
    });
    let members = shape.by_kind(|_| 1.0);
    let lengths = shape.by_kind(|row| length.at(row));
    let links = shape.by_kind(|row| linked.at(row));
    columns.add(|row| size(members[shape.kind[row]]));
    columns.add(|row| size(lengths[shape.kind[row]] / members[shape.kind[row]]));
    columns.add(|row| share(links[shape.kind[row]], lengths[shape.kind[row]]));
    columns.add(|_| count(rows));
    columns.add(|_| link_share(&(0..rows)));
    columns.add(|row| link_share(&(shape.section[row].start..shape.section[row].start + 1)));
    let is_plausible = |row: usize| {
        page.substance.own[row] && page.regions[shape.owner(row)] & regions::FURNITURE == 0
    };
    let weight = |row: usize| {
        if is_plausible(row) {
            1.0
        } else {
            IMPLAUSIBLE_WEIGHT
        }
    };
    let plausible = Sums::of((0..rows).map(|row| prose.at(row) * weight(row)));
    columns.add(|_| share(plausible.total(), prose.total()));
    measure_against(columns, shape, &plausible, landmarks);
}

/// By the first forest's verdicts.
pub fn measure_verdicts(
    columns: &mut Columns,
    shape: &Shape,
    chances: &[f32],
    landmarks: Landmarks,
) {
    let rows = shape.rows();
    let length = &shape.length;
    let content = Sums::of((0..rows).map(|row| chances[row] * length.at(row)));
    let votes = Sums::of(chances.iter().copied());
    let purity = |range: &Range<usize>| share(content.over(range), length.over(range));
    for step in -NEIGHBOURS..=NEIGHBOURS {
        columns.add_neighbour(step, |row| share(chances[row], 1.0));
    }
    for reach in VERDICT_REACHES {
        for side in 0..2 {
            columns.add(|row| purity(&Columns::windows(rows, row, reach)[side]));
        }
    }
    let containers = shape.containers::<4>();
    let at_level = |level: usize| {
        containers
            .iter()
            .map(|around| shape.span(around[level]))
            .collect::<Vec<_>>()
    };
    for spans in (0..4).map(at_level) {
        let around = |row: usize| spans[row];
        columns.add(|row| purity(around(row)));
        columns.add(|row| {
            share(
                votes.over(around(row)) - chances[row],
                around(row).len() as f32 - 1.0,
            )
        });
        columns.add(|row| share(content.over(around(row)), content.total()));
    }
    columns.add(|row| purity(shape.span(shape.item[shape.owner(row)])));
    columns.add(|row| purity(&(shape.section[row].start + 1..shape.section[row].end)));
    columns.add(|row| share(chances[shape.section[row].start], 1.0));
    let lengths = shape.by_kind(|row| length.at(row));
    let contents = shape.by_kind(|row| content.at(row));
    columns.add(|row| share(contents[shape.kind[row]], lengths[shape.kind[row]]));
    let items = Sums::of((0..rows).map(|row| {
        if shape.item[shape.owner(row)] > 0 {
            content.at(row)
        } else {
            0.0
        }
    }));
    columns.add(|_| share(items.total(), content.total()));
    columns.add(|row| size(content.before(row) - items.before(row)));
    let sure = Sums::of((0..rows).map(|row| {
        if chances[row] > SURE_CHANCE {
            length.at(row)
        } else {
            0.0
        }
    }));
    columns.add(|_| share(sure.total(), content.total()));
    columns.add(|row| size(sure.before(row)));
    columns.add(|row| size(sure.over(&(row + 1..rows))));
    measure_against(columns, shape, &content, landmarks);
}

/// Finds where `mass` is densest, and places each segment against that and against the landmarks.
fn measure_against(columns: &mut Columns, shape: &Shape, mass: &Sums, landmarks: Landmarks) {
    let total = mass.total();
    columns.add(|_| size(total));
    columns.add(|row| share(mass.before(row), total));
    let of_kind = shape.by_kind(|row| mass.at(row));
    let most = of_kind.iter().copied().fold(0.0, f32::max);
    columns.add(|row| share(of_kind[shape.kind[row]], most));
    columns.add(|_| share(most, total));
    let gathered = shape.gathered(mass);
    let densest = shape.best(|element| gathered[element]);
    let containers = shape.containers::<2>();
    for level in [0, 1] {
        columns.add(|row| share(gathered[containers[row][level]], gathered[densest]));
    }
    let fullest = shape.best(|element| {
        mass.over(shape.span(element)) - LENGTH_COST * shape.length.over(shape.span(element))
    });
    let [headline, lead] = landmarks.map(|row| row.map_or(0, |row| shape.owner(row)));
    // The first element around the headline with a text in it: an article, without what follows it.
    let mut article = headline;
    while article > 0 && mass.over(shape.span(article)) < (total * TEXT_SHARE).min(TEXT_CHARS) {
        article = shape.layout.elements[article].parent;
    }
    for centre in [densest, fullest, headline, lead, article] {
        let span = shape.span(centre);
        let points = shape.meeting_points(centre);
        let depth = |element: usize| f32::from(shape.layout.elements[element].within.depth);
        let nearest = |row: usize| row.clamp(span.start, span.end.max(span.start + 1) - 1);
        columns.add(|_| share(mass.over(span), total));
        columns.add(|row| offset(nearest(row) as f32, row as f32));
        columns.add(|row| {
            offset(
                mass.before(span.start) / DISTANCE_UNIT,
                mass.before(row) / DISTANCE_UNIT,
            )
        });
        columns.add(|row| {
            share(
                shape.length.over(shape.span(points[shape.owner(row)])),
                shape.length.total(),
            )
        });
        columns.add(|row| size(depth(centre) - depth(points[shape.owner(row)])));
        columns.add(|row| size(depth(shape.owner(row)) - depth(points[shape.owner(row)])));
    }
}

//! Decides which segments are the main content.
//!
//! Each segment is a *row* of a table, and each measure of it a *column*. Forests of decision trees
//! read that table and give each row a *chance* of being content; `rules` makes a choice of the
//! chances. The forests read columns by position, so any change to a measure needs a new training.

mod columns;
mod markup;
mod model;
mod place;
mod rules;
mod shape;
mod texture;
#[cfg(feature = "internals")]
pub mod training;

use super::page::Page;
use columns::Columns;
use model::Model;
use shape::Shape;

/// A page is an article if its likely content, by length, has a higher mean vote for that.
const ARTICLE_VOTE: f32 = 0.45;

/// For each segment, whether it is main content.
pub fn select(page: &Page) -> Vec<bool> {
    select_with(page, &model::SHIPPED)
}

fn select_with(page: &Page, model: &Model) -> Vec<bool> {
    if !rules::suits_model(page) {
        return rules::by_markup(page);
    }
    let shape = Shape::of(page);
    let (columns, first) = measure(page, &shape, model);
    let votes = model.genre.judge(&columns);
    let lean: f32 = (0..shape.rows())
        .map(|row| (votes[row] - ARTICLE_VOTE) * first[row] * shape.length.at(row))
        .sum();
    let is_article = lean > 0.0;
    let forest = if is_article {
        &model.article
    } else {
        &model.other
    };
    let chances = forest.judge(&columns);
    rules::by_chances(page, &shape, chances, is_article)
}

/// All that the later forests read, and the first one's verdicts.
fn measure(page: &Page, shape: &Shape, model: &Model) -> (Columns, Vec<f32>) {
    let mut columns = Columns::new(shape.rows());
    let lead = texture::measure(&mut columns, page, shape, &model.words);
    let landmarks = [page.headline, lead];
    markup::measure(&mut columns, page, shape, &model.names);
    place::measure(&mut columns, page, shape, landmarks);
    let first = model.first.judge(&columns);
    if !model.first.is_empty() {
        place::measure_verdicts(&mut columns, shape, &first, landmarks);
    }
    (columns, first)
}

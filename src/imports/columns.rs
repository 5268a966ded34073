//! The words by which a table's columns and rows are known. They are in `data/`, one file for each
//! language.

use std::sync::LazyLock;

use crate::word_lists;

const LANGUAGES: &[&str] = &[include_str!("data/en.txt")];

type Names = LazyLock<Vec<&'static str>>;

pub static KEYWORD: Names = LazyLock::new(|| names("keyword"));
pub static ADDRESS: Names = LazyLock::new(|| names("address"));
pub static POSITION: Names = LazyLock::new(|| names("position"));
pub static TITLE: Names = LazyLock::new(|| names("title"));
/// The column that tells organic results from other blocks of the result page.
pub static KIND: Names = LazyLock::new(|| names("kind"));
/// What that column says of an organic result.
pub static ORGANIC: Names = LazyLock::new(|| names("organic"));
/// Columns that only a report on one site's rankings over time has.
pub static ONE_SITE: Names = LazyLock::new(|| names("one_site"));
/// The label of a last row that adds up the others.
pub static TOTAL: Names = LazyLock::new(|| names("total"));

fn names(list: &str) -> Vec<&'static str> {
    word_lists::merged(LANGUAGES, list)
}

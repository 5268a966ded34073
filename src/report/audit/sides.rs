//! The two sides that every check compares.

use crate::consent::Measure;
use crate::language::Stems;
use crate::report::model::{PageDetails, PageRow, Report};
use crate::report::statistics::FEWEST_PAGES;

pub struct Sides<'a> {
    pub ours: Measure,
    pub report: &'a Report,
    pub keyword: Stems,
}

impl Sides<'_> {
    /// Whether ours is a whole HTML page. Otherwise its site has yet to add the head and the
    /// markup, so their absence is no fault.
    pub fn is_whole_page(&self) -> bool {
        self.ours.census.is_some()
    }

    /// The compared pages.
    pub fn theirs(&self) -> impl Iterator<Item = (&PageRow, &PageDetails)> {
        let compared = self.report.pages.iter().filter(|page| page.compared);
        compared.filter_map(|page| Some((page, page.details.as_ref()?)))
    }

    /// How many of the compared pages pass `test`.
    pub fn share(&self, test: impl Fn(&PageRow, &PageDetails) -> bool) -> Share {
        Share::of(self.theirs().map(|(page, details)| test(page, details)))
    }
}

/// So many pages of so many.
#[derive(Clone, Copy)]
pub struct Share {
    pub count: usize,
    pub total: usize,
}

impl Share {
    pub fn of(answers: impl IntoIterator<Item = bool>) -> Self {
        let answers: Vec<bool> = answers.into_iter().collect();
        Self {
            count: answers.iter().filter(|yes| **yes).count(),
            total: answers.len(),
        }
    }

    /// Half or more, of enough pages to tell.
    pub fn is_usual(self) -> bool {
        self.total >= FEWEST_PAGES && 2 * self.count >= self.total
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} of {}", self.count, self.total)
    }
}

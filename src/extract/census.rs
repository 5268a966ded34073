//! Counts over the whole page, menus included, which its main content no longer shows.

use html5ever::local_name;

use super::Census;
use super::layout::Element;
use super::page::Page;
use super::values::line;

impl Page<'_> {
    pub fn census(&self) -> Census {
        Census {
            has_title: self.head.title.is_some(),
            h1s: self.h1s().count() as u32,
        }
    }

    /// The text of the `<h1>` that names the page, else of the first.
    pub fn h1(&self) -> Option<String> {
        let names_page = |h1: &&Element| self.headline.is_some_and(|at| h1.segments.contains(&at));
        let h1 = self.h1s().find(names_page).or_else(|| self.h1s().next())?;
        let segments = self.layout.segments[h1.segments.clone()].iter();
        let texts: Vec<_> = segments.map(|part| self.layout.text_of(part)).collect();
        line(&texts.join(" "))
    }

    fn h1s(&self) -> impl Iterator<Item = &Element<'_>> {
        let elements = self.layout.with_text().map(|(_, element)| element);
        elements.filter(|element| element.tag.name == local_name!("h1") && !element.within.hidden)
    }
}

//! A report in each of its forms. JSON is `serde_json` on the report itself; the terminal, Markdown and HTML all
//! draw one [`View`], so they cannot disagree.

mod agent;
mod changes;
mod findings;
mod html;
mod markdown;
mod overview;
pub mod ring;
mod sheets;
mod terminal;
mod verdict;
pub mod view;

pub use agent::{agent_summary, section};
pub use html::{CSS, html, html_body};
pub use markdown::markdown;
pub use sheets::{Sheet, csv, spreadsheet};
pub use terminal::terminal;
use view::{Block, Section, View};

use super::Report;

/// The names that [`section`] takes, in the report's order.
pub const SECTIONS: &[&str] = &[
    "summary",
    "pages",
    "comparison",
    "intent",
    "structure",
    "terms",
    "outline",
    "questions",
    "titles",
    "schema",
    "draft",
    "brief",
];

/// The title and the content of each of [`SECTIONS`].
type Writer = (&'static str, fn(&Report) -> Vec<Block>);
const WRITERS: [Writer; SECTIONS.len()] = [
    ("Summary", overview::summary),
    ("Pages", overview::pages),
    ("Comparison set", overview::comparison_set),
    ("Intent and format", overview::intent),
    ("Length and structure", overview::structure),
    ("Terms", findings::terms),
    ("Outline", findings::outline),
    ("Questions", findings::questions),
    ("Titles and descriptions", findings::snippets),
    ("Schema", findings::schema),
    ("Your page", verdict::draft),
    ("Model's brief", verdict::brief),
];

/// What the formats can show: a [`Report`] or a [`Comparison`](super::Comparison).
pub trait Show {
    fn view(&self) -> View;
}

impl Show for Report {
    fn view(&self) -> View {
        let sections = SECTIONS
            .iter()
            .zip(WRITERS)
            .map(|(name, (title, write))| Section {
                name,
                title,
                blocks: write(self),
            });
        View::new(
            "Keyword report",
            &self.keyword,
            overview::provenance(&self.search),
            sections,
        )
    }
}

//! The keyword report, from pages as the reader seals them.

mod any_text;
mod audit;
mod bluffs;
mod copies;
mod expiry;
mod findings;
mod formats;
mod history;
mod languages;
mod off_topic;
mod page_types;
mod score;
mod selection;
mod sourdough;
mod starters;
mod terms;
mod version_one;
mod writers_brief;

//! The keyword report, from pages as the reader seals them.

mod any_text;
mod expiry;
mod findings;
mod formats;
mod history;
mod languages;
mod score;
mod selection;
mod sourdough;

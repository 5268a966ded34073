//! The keyword report, from pages as the reader seals them.

mod findings;
mod formats;
mod history;
mod languages;
mod sample;
mod score;
mod selection;

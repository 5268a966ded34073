//! Main text, Markdown and what a page's head says.

mod blocks;
mod head;
mod limits;
mod pages;
mod stubs;
mod templates;

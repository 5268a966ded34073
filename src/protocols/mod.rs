//! The formats in which sites and bots speak to each other. Nothing here does I/O.
//!
//! `robots` says which addresses a bot may read. A bot answers to its *tokens*, the names by which
//! a robots.txt group or a meta tag can address it. A site makes *statements* about the use of its
//! text in robots.txt, in headers, in meta tags and in `tdmrep.json`; `signals` adds them up to
//! *signals*, and gives the *preferences* (restrictions) that follow. A *challenge* is a page that
//! tests for a human in place of the content. `signing` proves to a site who the bot is.

pub mod challenge;
pub mod encoding;
pub mod headers;
pub mod robots;
pub mod signals;
pub mod signing;
pub mod sitemap;
pub mod tdmrep;
#[cfg(test)]
mod tests;

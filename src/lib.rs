//! A web reader that sites are glad to let in.
//!
//! Every request that a [`Reader`] makes is signed, paced, allowed by robots.txt and on record. A page's text comes
//! [`Sealed`], and opens only for the uses that its site permits.
//!
//! ```no_run
//! # async fn example() -> wellread::Result<()> {
//! let reader = wellread::Reader::open(wellread::Settings::load(None)?).await?;
//! let page = reader.fetch("https://example.com/").await?;
//! if let Some(open) = page.content().and_then(wellread::Sealed::for_model) {
//!     println!("{}", open.markdown());
//! }
//! reader.close().await;
//! # Ok(()) }
//! ```

// `internals` makes private items reachable; they are no part of the documented API.
#![cfg_attr(feature = "internals", allow(missing_docs))]

mod base;
mod cases;
mod consent;
mod engine;
mod formats;
mod front;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod network;
mod storage;

pub use base::error::{Error, Result};
pub use base::outcome::Outcome;
pub use base::settings::Settings;
pub use consent::{KnowledgeText, May, ModelText, Sealed};
pub use engine::Page;
#[doc(hidden)]
pub use front::cli::main as run_command_line;
pub use front::library::Reader;

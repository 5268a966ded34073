//! A web reader that sites are glad to let in.

mod base;
mod cases;
mod consent;
mod engine;
mod formats;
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

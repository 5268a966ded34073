//! Page text, sealed until a site's AI-use preferences permit a use of it.
//!
//! A *preference* is something that a site says about AI use, such as `ai-input=no` or `noai`. The
//! reader gives each page's text as [`Sealed`], which holds the preferences and cannot be printed.
//! It opens in three ways:
//! - to numbers, always, with [`Sealed::measure`];
//! - to [`ModelText`], if the site lets its text reach a model;
//! - to [`KnowledgeText`], if the site also lets its text be kept in a knowledge base.
//!
//! The types made from those have private constructors, so holding one proves the permission.
//! [`KeptText`] is a page as an assistant keeps it. A [`Passage`] is any words that may reach a
//! model: prompts, the inputs of embeddings and the replies to agents take nothing else.

mod kept;
mod measure;
mod page;
mod passage;
mod prose;
mod sealed;

pub use kept::KeptText;
pub use measure::*;
pub use page::Page;
pub use passage::{Passage, TextForm};
pub use prose::prose_of;
pub use sealed::{Content, KnowledgeText, May, ModelText, Sealed, Stored};

//! Page text, sealed until a site's AI-use preferences permit a use of it.

mod measure;
mod page;
mod prose;
mod sealed;

pub use measure::*;
pub use page::Page;
pub use prose::prose_of;
pub use sealed::{Content, KnowledgeText, May, ModelText, Sealed, Stored};

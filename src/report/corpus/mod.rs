//! The pages that were read, ready to be counted. Every section is made from these.

mod language;
mod meaning;
mod source_page;
mod vocabulary;

pub use language::report_language;
pub use meaning::{PageMeaning, Theme};
pub use source_page::{SourcePage, count_sites, excerpt, fits_a_quote, site_of, text_of};
pub use vocabulary::Vocabulary;

//! web_fetch and web_search.

mod page;

pub use page::FetchedPage;

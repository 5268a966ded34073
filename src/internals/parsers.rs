//! For the fuzz targets.

pub use crate::imports::{Import, keywords};
pub use crate::profile::TdmRule;
pub use crate::protocols::challenge;
pub use crate::protocols::encoding::decompress;
pub use crate::protocols::robots::Robots;
pub use crate::protocols::signals::Signals;
pub use crate::protocols::{sitemap, tdmrep};
use crate::settings::serp::Provider;
pub use crate::site::MAX_ADDRESS;
pub use crate::text::printable;

/// Reads `body` as the reply of each search provider, and drops what comes of it.
pub fn read_as_every_reply(body: &[u8]) {
    for provider in [
        Provider::Serper,
        Provider::SerpApi,
        Provider::DataForSeo,
        Provider::Brave,
        Provider::Searxng,
    ] {
        drop(crate::imports::read_reply(provider, 200, body));
    }
}

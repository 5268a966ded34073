//! A response body, read as a sitemap and as each compressed coding.
#![no_main]

use wellread::internals::parsers::{MAX_ADDRESS, decompress, sitemap};
use wellread_fuzz::{is_web, page};

const LIMIT: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let found = sitemap::parse(body, &page());
    for url in found.pages.iter().chain(&found.sitemaps) {
        assert!(is_web(url), "{url}");
        assert!(url.as_str().len() <= MAX_ADDRESS, "{url}");
    }
    for coding in ["gzip", "deflate", "br"] {
        if let Ok(plain) = decompress(body.into(), coding, LIMIT) {
            assert!(plain.len() <= body.len().max(LIMIT + 1));
        }
    }
});

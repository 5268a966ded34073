//! A response body, read as a sitemap and as each compressed coding.
#![no_main]

use wellread_fuzz::base::site::MAX_ADDRESS;
use wellread_fuzz::formats::{encoding, sitemap};
use wellread_fuzz::{is_web, page};

const LIMIT: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let found = sitemap::parse(body, &page());
    for url in found.pages.iter().chain(&found.sitemaps) {
        assert!(is_web(url) && url.as_str().len() <= MAX_ADDRESS, "{url}");
    }
    for coding in ["gzip", "deflate", "br"] {
        if let Ok(plain) = encoding::decompress(body.into(), coding, LIMIT) {
            assert!(plain.len() <= body.len().max(LIMIT + 1));
        }
    }
});

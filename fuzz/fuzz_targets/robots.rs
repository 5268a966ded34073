//! The first line is the path that is asked about, and the rest is a robots.txt.
#![no_main]

use wellread::internals::parsers::{Robots, printable};
use wellread_fuzz::{page, tokens};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (path, file) = input.split_at(input.iter().position(|byte| *byte == b'\n').unwrap_or(0));
    let url = page()
        .join(&String::from_utf8_lossy(path))
        .unwrap_or_else(|_| page());
    let robots = Robots::parse(file, &tokens());
    if let Some(rule) = robots.deciding_rule(&url).map(ToString::to_string) {
        assert_eq!(printable(&rule), rule);
    }
    assert!(robots.bars(&page().join("/robots.txt").unwrap()).is_none());

    // The kind of line ending changes nothing.
    let old_mac: Vec<u8> = file
        .iter()
        .map(|&byte| if byte == b'\n' { b'\r' } else { byte })
        .collect();
    let same = Robots::parse(&old_mac, &tokens());
    let answers = |robots: &Robots| {
        (
            robots.bars(&url).is_some(),
            robots.crawl_delay,
            robots.signals(&url),
        )
    };
    assert_eq!(answers(&robots), answers(&same));
});

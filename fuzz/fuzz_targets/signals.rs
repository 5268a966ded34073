//! Each line `name:value` is both a header and a meta tag, and the whole input is also a
//! tdmrep.json.
#![no_main]

use http::{HeaderMap, HeaderName, HeaderValue};
use wellread::internals::parsers::{Signals, TdmRule, challenge, tdmrep};
use wellread_fuzz::{page, tokens};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let pairs = text.lines().filter_map(|line| line.split_once(':'));
    let metas: Vec<(String, String)> = pairs
        .map(|(name, value)| (name.to_lowercase(), value.into()))
        .collect();
    let header = |(name, value): &(String, String)| {
        Some((
            name.parse::<HeaderName>().ok()?,
            HeaderValue::from_bytes(value.as_bytes()).ok()?,
        ))
    };
    let headers: HeaderMap = metas.iter().filter_map(header).collect();
    challenge::by_header(&headers);

    let sources = [
        Signals::from_headers(&headers, &tokens()),
        Signals::from_metas(&metas, &tokens()),
        tdmrep::signals(input, &page()),
    ];
    for rule in [TdmRule::EitherReserves, TdmRule::MetaOverridesHeader] {
        // What a later response says can add a restriction, and never lift one.
        for (first, later) in sources
            .iter()
            .flat_map(|first| sources.map(|later| (first, later)))
        {
            let both = first.and(later.only_restrictions(rule)).preferences(rule);
            assert!(
                [first, &later]
                    .iter()
                    .flat_map(|one| one.preferences(rule))
                    .all(|said| both.contains(&said))
            );
        }
    }
});

//! Properties of the parsers of headers, signals, codings and sitemaps.

use std::io::Read;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use http::{HeaderMap, HeaderName};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;
use url::Url;

use super::encoding::decompress;
use super::signals::{Preference, Signals};
use super::{headers, sitemap, tdmrep};
use crate::profile::TdmRule;
use crate::properties::{seeded, text_from};
use crate::time::FOREVER;

const CODINGS: &[&str] = &["gzip", "deflate", "identity"];
const SIGNAL_HEADERS: &[&str] = &[
    "content-signal",
    "content-usage",
    "x-robots-tag",
    "tdm-reservation",
];
const SIGNAL_PIECES: &[&str] = &[
    "ai-input=no",
    "ai-input=yes",
    "ai-train=no",
    "use=immediate",
    "train-ai=n",
    "ai-use=y",
    "noai",
    "bot:",
    "other:",
    "0",
    "1",
    ",",
    ";",
    " ",
    "=",
    "\"",
];
const TDM_RULES: &[TdmRule] = &[TdmRule::EitherReserves, TdmRule::MetaOverridesHeader];

fn address(path: &str) -> Url {
    Url::parse(&format!("https://a.test{path}")).unwrap()
}

fn header_map(lines: &[(&'static str, String)]) -> HeaderMap {
    lines
        .iter()
        .map(|(name, value)| (HeaderName::from_static(name), value.parse().unwrap()))
        .collect()
}

fn signals(lines: &[(&'static str, String)]) -> Signals {
    Signals::from_headers(&header_map(lines), &["Bot".into()])
}

fn signal_lines() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    vec(
        (select(SIGNAL_HEADERS), text_from(SIGNAL_PIECES, 1..4)),
        0..5,
    )
}

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn compress(body: &[u8], coding: &str) -> Vec<u8> {
    match coding {
        "gzip" => all_of(GzEncoder::new(body, Compression::fast())),
        "deflate" => all_of(ZlibEncoder::new(body, Compression::fast())),
        _ => body.to_vec(),
    }
}

fn pages() -> impl Strategy<Value = Vec<Url>> {
    vec(
        "/[a-zé]{0,5}(\\?a=1&b=[a-z]{1,3})?".prop_map(|path| address(&path)),
        1..6,
    )
}

/// The same pages as a sitemap, an RSS feed, an Atom feed and plain text.
fn sitemap_forms(pages: &[Url]) -> [String; 4] {
    let each = |before: &str, after: &str| -> String {
        let escaped = pages.iter().map(|page| page.as_str().replace('&', "&amp;"));
        escaped
            .map(|page| format!("{before}{page}{after}"))
            .collect()
    };
    [
        format!("<urlset>{}</urlset>", each("<url><loc>", "</loc></url>")),
        format!("<rss>{}</rss>", each("<item><link>", "</link></item>")),
        format!(
            "<feed>{}</feed>",
            each("<entry><link href='", "'/></entry>")
        ),
        pages.iter().map(|page| format!("{page}\r\n")).collect(),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn no_header_line_lifts_what_another_restricts(
        lines in signal_lines(),
        rule in select(TDM_RULES),
    ) {
        let together = signals(&lines).preferences(rule);
        for line in lines {
            for preference in signals(&[line]).preferences(rule) {
                prop_assert!(together.contains(&preference), "{preference:?} is lost");
            }
        }
    }

    #[test]
    fn a_later_response_only_adds_restrictions(
        first in signal_lines(),
        later in signal_lines(),
        rule in select(TDM_RULES),
    ) {
        let first = signals(&first);
        let later = signals(&later);
        let both = first.and(later.only_restrictions(rule)).preferences(rule);
        for preference in [first.preferences(rule), later.preferences(rule)].concat() {
            prop_assert!(both.contains(&preference), "{preference:?} is lost");
        }
    }

    #[test]
    fn a_refusal_is_read_in_any_case_and_spacing(value in "(?i-u) ?ai-input ?= ?(no|n|\"no\") ?") {
        let said = signals(&[("content-signal", format!("search=yes,{value}"))]);
        prop_assert_eq!(said.preferences(TdmRule::EitherReserves), [Preference::NoAiInput]);
    }

    #[test]
    fn the_first_matching_tdmrep_entry_decides(
        entries in vec(("/[ab]{0,2}", 0..2), 0..5),
        path in "/[ab]{0,3}",
    ) {
        let file: Vec<_> = entries
            .iter()
            .map(|(location, value)| json!({"location": location, "tdm-reservation": value}))
            .collect();
        let said = tdmrep::signals(json!(file).to_string().as_bytes(), &address(&path));
        let first = entries.iter().find(|(location, _)| path.starts_with(location));
        prop_assert_eq!(
            said.preferences(TdmRule::EitherReserves) == [Preference::TdmReservation],
            first.is_some_and(|(_, value)| *value == 1)
        );
    }

    #[test]
    fn the_longest_retry_after_holds(waits in vec(0..2 * FOREVER.as_secs(), 1..4)) {
        let lines: Vec<_> = waits.iter().map(|wait| ("retry-after", wait.to_string())).collect();
        let longest = Duration::from_secs(*waits.iter().max().unwrap());
        prop_assert_eq!(headers::retry_after(&header_map(&lines)), Some(longest.min(FOREVER)));
    }

    #[test]
    fn layers_of_compression_are_undone(
        body in vec(any::<u8>(), 0..200),
        codings in vec(select(CODINGS), 0..=3),
    ) {
        let sent = codings.iter().fold(body.clone(), |body, coding| compress(&body, coding));
        prop_assert_eq!(decompress(sent, &codings.join(", "), 1_000)?, body);
    }

    #[test]
    fn a_body_is_cut_one_byte_past_the_limit(length in 1..4_000usize, limit in 0..4_000usize) {
        let body = vec![b'a'; length];
        let without_wrapping = all_of(DeflateEncoder::new(&body[..], Compression::fast()));
        for (sent, coding) in [(compress(&body, "gzip"), "gzip"), (without_wrapping, "deflate")] {
            prop_assert_eq!(decompress(sent, coding, limit)?.len(), length.min(limit + 1));
        }
    }

    #[test]
    fn every_form_of_sitemap_gives_its_pages(pages in pages(), coding in "gzip|identity") {
        for file in sitemap_forms(&pages) {
            let found = sitemap::parse(&compress(file.as_bytes(), &coding), &address("/"));
            prop_assert_eq!(&found.pages, &pages, "{}", file);
        }
    }

    #[test]
    fn a_sitemap_cut_short_gives_its_whole_addresses(pages in pages(), cut in any::<Index>()) {
        let [file, ..] = sitemap_forms(&pages);
        let start = &file[..cut.index(file.len())];
        let found = sitemap::parse(start.as_bytes(), &address("/"));
        prop_assert_eq!(&found.pages[..], &pages[..start.matches("</loc>").count()]);
    }
}

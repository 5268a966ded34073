//! Recognises bot challenges and block pages, which come with any status, 200 included.

use std::sync::LazyLock;

use http::HeaderMap;

use crate::word_lists;

/// The vendors with a list in `data/challenges.txt`. The first whose marker is found is named.
const VENDORS: [&str; 8] = [
    "Cloudflare",
    "AWS WAF",
    "Vercel",
    "DataDome",
    "PerimeterX",
    "Akamai",
    "Imperva",
    "Anubis",
];

/// Each vendor, with the markers of its pages.
static MARKERS: LazyLock<[(&str, Vec<&str>); 8]> = LazyLock::new(|| {
    let file = include_str!("data/challenges.txt");
    VENDORS.map(|vendor| (vendor, word_lists::merged(&[file], vendor)))
});

/// Ordinary pages hold the same markers, so a marker counts only on a page with less visible text
/// than this.
const MAX_VISIBLE_CHARS: usize = 2000;

/// The vendor whose header says that this response is a challenge.
pub fn by_header(headers: &HeaderMap) -> Option<&'static str> {
    const HEADERS: [(&str, &str, &[&str]); 4] = [
        ("Cloudflare", "cf-mitigated", &["challenge"]),
        ("AWS WAF", "x-amzn-waf-action", &["challenge", "captcha"]),
        ("Vercel", "x-vercel-mitigated", &["challenge", "deny"]),
        ("DataDome", "x-dd-b", &["1", "2"]),
    ];
    let says = |name: &str, values: &[&str]| {
        let is_known = |found: &[u8]| {
            values
                .iter()
                .any(|value| value.as_bytes().eq_ignore_ascii_case(found))
        };
        headers
            .get_all(name)
            .iter()
            .any(|found| is_known(found.as_bytes().trim_ascii()))
    };
    HEADERS
        .iter()
        .find(|(_, name, values)| says(name, values))
        .map(|(vendor, ..)| *vendor)
}

/// The vendor whose challenge this HTML is.
pub fn by_body(html: &str, visible_chars: usize) -> Option<&'static str> {
    if visible_chars >= MAX_VISIBLE_CHARS {
        return None;
    }
    let is_found = |marker: &&str| marker.split(" + ").all(|part| html.contains(part));
    MARKERS
        .iter()
        .find(|(_, markers)| markers.iter().any(is_found))
        .map(|(vendor, _)| *vendor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_needs_all_its_parts_and_a_page_with_little_text() {
        let page = "<h1>Access Denied</h1>Reference #18.2";
        assert_eq!(by_body(page, 30), Some("Akamai"));
        assert_eq!(by_body(page, MAX_VISIBLE_CHARS), None);
        assert_eq!(by_body("<h1>Access Denied</h1>", 30), None);
    }
}

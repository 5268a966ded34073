//! Recognises bot challenges and block pages, which come with any status, 200 included.

use http::HeaderMap;

/// Ordinary pages hold the same markers, so a marker counts only on a page with less visible text than this.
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
    const MARKERS: [(&str, &[&str]); 11] = [
        ("Cloudflare", &["_cf_chl_opt"]),
        ("AWS WAF", &["gokuProps", "awswaf.com"]),
        ("Vercel", &["Vercel Security Checkpoint"]),
        ("DataDome", &["captcha-delivery.com"]),
        ("PerimeterX", &["px-captcha"]),
        ("Akamai", &["Access Denied", "Reference #"]),
        ("Akamai", &["Access Denied", "Reference&#32;&#35;"]),
        ("Akamai", &["errors.edgesuite.net"]),
        ("Akamai", &["sec-if-cpt-container"]),
        ("Imperva", &["Incapsula incident ID"]),
        ("Anubis", &["anubis_challenge"]),
    ];
    if visible_chars >= MAX_VISIBLE_CHARS {
        return None;
    }
    MARKERS
        .iter()
        .find(|(_, all)| all.iter().all(|marker| html.contains(marker)))
        .map(|(vendor, _)| *vendor)
}

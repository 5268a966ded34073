//! Huge, deep and broken pages.

use proptest::prelude::*;
use proptest::sample::select;

use super::pages::*;
use crate::extract::{Document, extract};
use crate::properties::seeded;

#[test]
fn deep_nesting_within_the_limit_needs_no_stack() {
    let page = format!(
        "{}<p>{}",
        "<div class=a><ul><li><b>x</b>".repeat(400),
        PROSE[0]
    );
    let small = std::thread::Builder::new().stack_size(256 << 10);
    assert!(
        small
            .spawn(move || markdown(&page))
            .unwrap()
            .join()
            .unwrap()
            .contains(PROSE[0])
    );
}

#[test]
fn a_page_past_a_limit_is_refused_by_name() {
    let attributes: String = (0..50_000).map(|n| format!(" a{n}")).collect();
    let formatting: String = (0..1_000).map(|n| format!("<b id={n}>")).collect();
    for (page, problem) in [
        ("<span>".repeat(100_000), "nested more than 2000 deep"),
        (format!("<p{attributes}>"), "more than 2000 attributes"),
        (
            format!("<p>{formatting}{}", "<p>text".repeat(50_000)),
            "too tangled",
        ),
        (" ".repeat((64 << 20) + 1), "larger than 64 MiB"),
    ] {
        let refusal = extract(&page, None, false).unwrap_err().to_string();
        assert!(refusal.contains(problem), "{refusal}");
    }
}

#[test]
fn a_small_page_cannot_make_a_huge_document() {
    let spans = format!(
        "<table>{}",
        "<tr><td colspan=60000 rowspan=60000>a<td>b".repeat(200)
    );
    assert!(markdown(&spans).len() < 100_000);
    let links = format!(
        "<a href=/{}>{}",
        "x".repeat(4_000),
        "<div>a</div>".repeat(4_000)
    );
    assert!(markdown(&links).len() < 9 << 20);
}

const TAGS: &[&str] = &[
    "p", "div", "a", "b", "li", "ul", "table", "tr", "td", "pre", "h1", "h2", "br", "svg",
    "script", "title", "textarea", "nav", "select", "template", "math", "noscript", "meta", "body",
];
const ATTRIBUTES: &[&str] = &[
    "",
    "",
    "",
    " href=\"/x\"",
    " href='?a&amp;b'",
    " hidden",
    " class=\"menu\" class=\"x\"",
    " class = x",
    "/",
    " data-x=\"a>b\"",
    " id=\"a\"hidden",
    "\r\nname=\"n\" content=\"c\" ",
];
const TEXTS: &[&str] = &[
    "one ",
    "é",
    "&amp;",
    "&am",
    "&#x41",
    "<",
    "\r\n",
    "\0",
    "<!-- c -->",
    "<![CDATA[d]]>",
    PROSE[0],
];

/// Tags in any order, each with a text after it: once with their names in lower case, once in
/// upper.
fn tag_soup() -> impl Strategy<Value = (String, String)> {
    let piece = (
        select(&["", "", "/"][..]),
        select(TAGS),
        select(ATTRIBUTES),
        select(TEXTS),
    );
    let in_a_template = prop::bool::weighted(0.05);
    (prop::collection::vec(piece, 0..40), in_a_template).prop_map(|(pieces, in_a_template)| {
        let page = |case: fn(&str) -> String| {
            let mut soup = String::new();
            for (slash, tag, attributes, text) in &pieces {
                soup += &format!("<{slash}{}{attributes}>{text}", case(tag));
            }
            if in_a_template {
                in_template("", &soup)
            } else {
                soup
            }
        };
        (page(str::to_lowercase), page(str::to_uppercase))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Names in upper case take the complete tokenizer, and those in lower case the shortcut.
    #[test]
    fn tag_soup_reads_the_same_in_either_case((lower, upper) in tag_soup()) {
        let seen = |soup: &str| {
            let page = read(soup);
            format!("{} {:?} {:?}", page.document.markdown(), page.links, page.metas).to_lowercase()
        };
        prop_assert_eq!(seen(&lower), seen(&upper));
    }

    #[test]
    fn any_document_can_be_stored((soup, _) in tag_soup()) {
        let document = read(&soup).document;
        // PostgreSQL cannot store a NUL.
        prop_assert!(!document.markdown().contains('\0'));
        let stored = serde_json::to_string(&document)?;
        prop_assert_eq!(serde_json::from_str::<Document>(&stored)?, document);
    }
}

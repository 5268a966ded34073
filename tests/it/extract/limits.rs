//! Huge, deep and broken pages.

use wellread::internals::extract::extract;

use super::pages::*;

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

/// Names in upper case take the complete tokenizer, and those in lower case the shortcut.
#[test]
fn tag_soup_reads_the_same_in_either_case() {
    const TAGS: [&str; 24] = [
        "p", "div", "a", "b", "li", "ul", "table", "tr", "td", "pre", "h1", "h2", "br", "svg",
        "script", "title", "textarea", "nav", "select", "template", "math", "noscript", "meta",
        "body",
    ];
    const ATTRIBUTES: [&str; 12] = [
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
    const TEXTS: [&str; 11] = [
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
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..600 {
        let (mut lower, mut upper) = (String::new(), String::new());
        for _ in 0..random.usize(..40) {
            let (slash, tag) = (
                ["", "", "/"][random.usize(..3)],
                TAGS[random.usize(..TAGS.len())],
            );
            let rest = format!(
                "{}>{}",
                ATTRIBUTES[random.usize(..ATTRIBUTES.len())],
                TEXTS[random.usize(..TEXTS.len())]
            );
            lower += &format!("<{slash}{tag}{rest}");
            upper += &format!("<{slash}{}{rest}", tag.to_uppercase());
        }
        let seen = |soup: &str| {
            let page = read(&if round % 20 == 0 {
                in_template("", soup)
            } else {
                soup.into()
            });
            format!(
                "{} {:?} {:?}",
                page.document.markdown(),
                page.links,
                page.metas
            )
            .to_lowercase()
        };
        assert_eq!(seen(&lower), seen(&upper), "{lower:?}");
    }
}

//! What a page says about itself.

use crate::extract::decode;

use super::pages::*;

#[test]
fn the_charset_comes_from_the_mark_then_the_header_then_the_page() {
    assert_eq!(
        decode("\u{FEFF}ação".as_bytes(), Some("windows-1252")),
        "ação"
    );
    assert!(decode(b"<meta charset=utf-8>a\xE7\xE3o", Some("windows-1252")).ends_with("ação"));
    assert!(decode(b"<meta charset=shift_jis>\x93\xFA\x96\x7B", None).ends_with("日本"));
}

#[test]
fn links_are_absolute_by_the_base_and_each_is_given_once() {
    let page = read(
        "<base href=/x/><link rel=canonical href=c><nav><a href=y>1</a><a href='y#z'>2</a></nav>\
         <a href=mailto:a@b.test>3</a><a href='//b.test/?a=1&amp;b=2'>4</a>",
    );
    let links: Vec<&str> = page.links.iter().map(|link| link.as_str()).collect();
    assert_eq!(
        links,
        ["https://bakery.test/x/y", "https://b.test/?a=1&b=2"]
    );
    assert_eq!(page.canonical.unwrap().as_str(), "https://bakery.test/x/c");
}

#[test]
fn a_refresh_leads_away_only_from_a_page_without_text() {
    let refresh = "<noscript><meta http-equiv=Refresh content=\"0; URL='/next'\"></noscript>";
    assert_eq!(
        read(&format!("{refresh}<p>Redirecting…"))
            .refresh
            .unwrap()
            .as_str(),
        "https://bakery.test/next"
    );
    assert_eq!(
        read(&format!("{refresh}{}", paragraphs(&PROSE))).refresh,
        None
    );
    assert_eq!(read("<meta http-equiv=refresh content=30>").refresh, None);
}

#[test]
fn a_meta_tag_counts_wherever_a_browser_would_find_it() {
    let tag = "<meta name=\"Robots\" content=\"noai\">";
    let padding = " ".repeat(5_000);
    for page in [
        format!("<head>{tag}</head>"),
        format!("<p>text</p><div hidden>{tag}</div>"),
        format!("<table><tr>{tag}</table></html>"),
        format!("<svg><path/></svg>{tag}"),
        format!("<svg>{tag}</svg>"),
        format!("<script>let a = '</div>'</script>{tag}"),
        format!("<META CONTENT='noai{padding}' NAME=ROBOTS>"),
    ] {
        let metas = read(&page).metas;
        assert_eq!(metas.len(), 1, "{page}");
        let (name, content) = &metas[0];
        assert_eq!([name, content.trim()], ["robots", "noai"], "{page}");
    }
    assert_eq!(
        read(&format!(
            "<!-- {tag} --><script>'{tag}'</script><textarea>{tag}</textarea>"
        ))
        .metas,
        []
    );
}

#[test]
fn structured_data_gives_dates_types_and_questions() {
    let document = read(
        r#"<html lang=pt-BR><title> Pão
        caseiro </title><meta name=description content="Como fazer">
        <script type="application/ld+json">[{"@type":"Article","datePublished":"2024-03-05T10:00:00Z","author":"Ana",
        "comment":{"@type":"Comment","dateModified":"2025-01-01"}},
        {"@type":"FAQPage","mainEntity":[{"@type":"Question","name":"Quanto <b>tempo</b>?"}]}]</script>
        <script type="application/ld+json">{broken</script><p itemscope itemtype="https://schema.org/Recipe">Pão"#,
    )
    .document;
    assert_eq!(document.title.as_deref(), Some("Pão caseiro"));
    assert_eq!(
        (
            document.description.as_deref(),
            document.language.as_deref()
        ),
        (Some("Como fazer"), Some("pt-BR"))
    );
    assert_eq!(
        (
            document.published.as_deref(),
            document.modified,
            document.has_author
        ),
        (Some("2024-03-05"), None, true)
    );
    assert_eq!(
        document.schema_types,
        ["Article", "FAQPage", "Comment", "Question", "Recipe"]
    );
    assert_eq!(document.faq_questions, ["Quanto tempo?"]);
}

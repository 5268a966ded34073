//! Sitemaps, the rules for addresses, and chunks.

use std::io::Write;

use fastrand::Rng;
use url::Url;
use wellread::internals::knowledge::{chunks, parse_sitemap, skip_code};

const URLSET: &str = r#"<?xml version="1.0"?><urlset xmlns:image="i"><url><loc> https://a.test/1?a=1&amp;b=2 </loc>
    <image:image><image:loc>https://a.test/1.png</image:loc></image:image></url>
    <url><loc><![CDATA[https://a.test/2]]></loc></url></urlset>"#;

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn pages(file: impl AsRef<[u8]>) -> Vec<String> {
    let base = Url::parse("https://a.test/sitemap.xml").unwrap();
    parse_sitemap(file.as_ref(), &base)
        .pages
        .into_iter()
        .map(Into::into)
        .collect()
}

#[test]
fn every_form_of_sitemap_gives_the_same_addresses() {
    let forms: [Vec<u8>; 8] = [
        URLSET.into(),
        gzip(URLSET),
        format!("\u{feff}\r\n{URLSET}").into(),
        format!("\u{feff}{URLSET}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "<s:urlset><s:url><s:loc>/1?a=1&b=2</s:loc></s:url><s:url><s:loc>2#top</s:loc></s:url><s:url><s:lo".into(),
        "https://a.test/1?a=1&b=2\r\n\r\n# a note\r\n https://a.test/2 \r\nftp://a.test/3".into(),
        "<rss><channel><link>https://a.test/</link><item><link>https://a.test/1?a=1&amp;b=2</link></item>\
         <item><link>https://a.test/2</link></item></channel></rss>"
            .into(),
        "<feed><link href='/'/><entry><link rel='edit' href='/e'/><link href='/1?a=1&amp;b=2'/></entry>\
         <entry><link rel='alternate' href='/2'/></entry></feed>"
            .into(),
    ];
    for (number, form) in forms.iter().enumerate() {
        assert_eq!(
            pages(form),
            ["https://a.test/1?a=1&b=2", "https://a.test/2"],
            "form {number}"
        );
    }
    assert_eq!(
        pages("<html><body><a href='https://a.test/1'>Not found</a>"),
        [""; 0]
    );
}

#[test]
fn damaged_and_hostile_sitemaps_give_only_web_addresses() {
    let entities =
        "<!DOCTYPE a [<!ENTITY x SYSTEM 'secret.txt'>]><urlset><url><loc>/&x;</loc></url></urlset>";
    assert_eq!(pages(entities), ["https://a.test/&x;"]);
    assert_eq!(pages("<a>".repeat(100_000) + URLSET), [""; 0]);
    let mut rng = Rng::with_seed(7);
    for _ in 0..500 {
        let mut file = if rng.bool() {
            gzip(URLSET)
        } else {
            URLSET.into()
        };
        for _ in 0..3 {
            let at = rng.usize(..file.len());
            file[at] = rng.u8(..);
        }
        let found = pages(&file[..rng.usize(..=file.len())]);
        assert!(
            found.len() <= 3 && found.iter().all(|url| url.starts_with("http")),
            "{found:?}"
        );
    }
}

#[test]
fn whole_segments_decide_what_is_skipped() {
    let cases = [
        (
            "cart",
            "/cart /Checkout/ /pt/carrinho /warenkorb /%D0%BA%D0%BE%D1%80%D0%B7%D0%B8%D0%BD%D0%B0 /?add-to-cart=3",
        ),
        ("cart", "/index.php?route=checkout/cart /coș"),
        (
            "account",
            "/my-account/orders /wp-login.php /fr/mon-compte /customer/account/login",
        ),
        (
            "search",
            "/search /?s=tea /shop?filter_color=red /búsqueda /list?orderby=price",
        ),
        ("feed", "/blog/feed/ /news.rss /?feed=rss2"),
        ("tag", "/tag/tea /blogs/news/tagged/tea /schlagwort/tee"),
        (
            "category",
            "/category/tea /de/collections/tea /categorie-produit/the",
        ),
        (
            "administration",
            "/wp-admin/ /admin /administrator/index.php",
        ),
        ("file", "/a.PDF /img/a.webp?v=2 /app.js"),
        (
            "product",
            "/product/mug /collections/tea/products/mug /produtos/caneca",
        ),
        (
            "",
            "/ /cartography /research /blog/how-to-search /accounting /product /docs/admin.html /tagging /?p=12",
        ),
    ];
    for (code, paths) in cases {
        for path in paths.split(' ') {
            let url = Url::parse(&format!("https://a.test{path}")).unwrap();
            assert_eq!(skip_code(&url, false).unwrap_or_default(), code, "{path}");
            assert_eq!(
                skip_code(&url, true).unwrap_or_default(),
                code.replace("product", ""),
                "{path}"
            );
        }
    }
}

#[test]
fn chunks_know_their_headings() {
    let html = "<title>Shop</title><main><h2>Returns</h2><p>Send it back within thirty days of its arrival.</p>\
        <h3>Costs</h3><p>We pay the postage for every return.</p><h2>Hours</h2><p>We open at nine on weekdays.</p>";
    let contexts: Vec<String> = chunks(html, 256)
        .1
        .into_iter()
        .map(|(context, _)| context)
        .collect();
    assert_eq!(
        contexts,
        ["Shop > Returns", "Shop > Returns > Costs", "Shop > Hours"]
    );
}

#[test]
fn chunks_fit_the_window_and_lose_no_text() {
    let mut rng = Rng::with_seed(7);
    let pieces = [
        "word ",
        "Satz. ",
        "蜂蜜。",
        "длинное ",
        "</p><p>",
        "🐝",
        &"x".repeat(700),
    ];
    for _ in 0..40 {
        let body: String = (0..rng.usize(1..200))
            .map(|_| *rng.choice(&pieces).unwrap())
            .collect();
        let window = rng.usize(32..300);
        let (text, chunks) = chunks(
            &format!("<title>{}</title><main><p>Start {body}", "Long ".repeat(90)),
            window,
        );
        assert!(
            chunks
                .iter()
                .all(|(context, passage)| context.len() + 1 + passage.len() <= 3 * window)
        );
        let joined: String = chunks
            .iter()
            .flat_map(|(_, passage)| passage.split_whitespace())
            .collect();
        assert_eq!(joined, text.split_whitespace().collect::<String>());
    }
}

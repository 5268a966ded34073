//! Charsets, compression, and the limits on size, time, redirects and nesting.

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};

use super::{GATEWAY, fetch_each};
use crate::support::*;

const LIMIT: usize = 5 << 20;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A Brotli stream of one stored block, by RFC 7932, section 9.2.
fn brotli(bytes: &[u8]) -> Vec<u8> {
    let header = ((bytes.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    [&header[..3], bytes, &[3]].concat()
}

fn page_around(word: &[u8], head: &str) -> Vec<u8> {
    article_with("@", head)
        .as_bytes()
        .split(|byte| *byte == b'@')
        .collect::<Vec<_>>()
        .join(word)
}

#[test]
fn the_charset_is_the_byte_order_marks_then_the_headers_then_the_pages() {
    let with_bom = [b"\xEF\xBB\xBF".to_vec(), page_around("ação".as_bytes(), "")].concat();
    let replies = vec![
        Reply::new("text/html; charset=windows-1252", with_bom),
        Reply::new(
            "text/html; charset=\"ISO-8859-1\"",
            page_around(b"a\xE7\xE3o", "<meta charset=utf-8>"),
        ),
        Reply::new(
            b"text/html; name=caf\xE9",
            page_around("ação".as_bytes(), ""),
        ),
        Reply::new("text/plain", "ação"),
        Reply::new(
            "text/html",
            page_around(b"\x93\xFA\x96\x7B", "<meta charset=shift_jis>"),
        ),
    ];
    let (_, pages) = fetch_each(replies, GATEWAY);
    for (text, word) in field(&pages, "text")
        .into_iter()
        .zip(["ação", "ação", "ação", "ação", "日本"])
    {
        assert!(text.contains(word), "{text}");
    }
}

#[test]
fn every_compression_is_undone_or_named() {
    let html = article("alpha").into_bytes();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut raw = DeflateEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&html).and(raw.write_all(&html)).unwrap();
    let bodies = [
        ("GZIP", gzip(&html)),
        ("br", brotli(&html)),
        ("gzip, br", brotli(&gzip(&html))),
        ("deflate", zlib.finish().unwrap()),
        ("deflate", raw.finish().unwrap()),
        ("gzip", gzip(&html)[..200].to_vec()),
        ("zstd", html.clone()),
        ("identity", gzip(&html)),
    ];
    let replies = bodies.map(|(coding, body)| Reply::html(body).header("Content-Encoding", coding));
    let (_, pages) = fetch_each(replies.into(), GATEWAY);
    assert_eq!(
        field(&pages, "cause"),
        ["", "", "", "", "", "unreadable", "unreadable", "not_text"]
    );
}

#[test]
fn the_size_limit_is_exact_and_holds_after_decompression() {
    let forms = |size: usize| {
        let body = vec![b'a'; size];
        let packed = [
            gzip(&body[..1 << 16]).repeat(size >> 16),
            gzip(&body[..size % (1 << 16)]),
        ]
        .concat();
        let streamed = body.clone();
        [
            Reply::text(body),
            Reply::text(packed).header("Content-Encoding", "gzip"),
            Reply::text("").streamed(move |socket| socket.write_all(&streamed)),
        ]
    };
    let bomb =
        Reply::html(gzip(&vec![b' '; 1 << 18]).repeat(1600)).header("Content-Encoding", "gzip");
    let (_, pages) = fetch_each(
        [&forms(LIMIT)[..], &forms(LIMIT + 1), &[bomb]].concat(),
        GATEWAY,
    );
    assert_eq!(
        field(&pages, "cause"),
        [
            "",
            "",
            "",
            "too_large",
            "too_large",
            "too_large",
            "too_large"
        ]
    );
}

#[test]
fn a_slow_endless_silent_or_tangled_page_fails_alone() {
    let web = Web::start();
    let repeat = |piece: Vec<u8>, pause: u64| {
        move |socket: &mut std::net::TcpStream| loop {
            socket.write_all(&piece)?;
            std::thread::sleep(Duration::from_millis(pause));
        }
    };
    web.route(
        "slow.test/",
        Reply::html("").streamed(repeat(b".".into(), 500)),
    );
    web.route(
        "endless.test/",
        Reply::html("").streamed(repeat(b"<p>and so on".repeat(9999), 0)),
    );
    web.route(
        "film.test/",
        Reply::new("video/mp4", "").streamed(repeat(vec![0; 999], 100)),
    );
    web.route("silent.test/robots.txt", Reply::text("").after(HOUR));
    web.route(
        "cut.test/",
        Reply::html("<p>Half")
            .header("Content-Length", "999")
            .streamed(|_| Ok(())),
    );
    web.route("deep.test/", Reply::html("<div>".repeat(200_000)));
    web.handle("loop.test/*", |request| {
        Reply::redirect(&format!("{}a", request.path))
    });
    web.route("good.test/", Reply::html(article("alpha")));
    let (urls, causes): (Vec<_>, Vec<_>) = [
        ("http://slow.test/", "too_slow"),
        ("http://endless.test/", "too_large"),
        ("http://film.test/", "not_text"),
        ("http://silent.test/", "robots_unreachable"),
        ("http://cut.test/", "connection"),
        ("http://deep.test/", "unreadable"),
        ("http://loop.test/", "too_many_redirects"),
        ("http://good.test/", ""),
    ]
    .into_iter()
    .unzip();
    assert_eq!(
        field(&Bot::new(&web).fetch_all(&urls, GATEWAY), "cause"),
        causes
    );
    assert_eq!(
        (
            web.requests("silent.test").len(),
            web.requests("loop.test").len()
        ),
        (1, 7)
    );
}

#[test]
fn a_meta_refresh_is_followed_only_from_a_page_without_text() {
    let web = Web::start();
    let refresh = "<noscript><meta http-equiv=refresh content='0; url=/next'></noscript>";
    web.route("a.test/", Reply::html(article_with("alpha", refresh)))
        .route("b.test/", Reply::html(refresh));
    let bot = Bot::new(web.route("*/next", Reply::html(article("beta"))));
    let pages = bot.fetch_all(&["http://a.test/", "http://b.test/"], GATEWAY);
    assert_eq!(
        field(&pages, "final_url"),
        ["http://a.test/", "http://b.test/next"]
    );
}

#[test]
fn a_page_that_is_not_what_its_address_promises_is_not_read() {
    let wall = "<div id=cookie-consent><p>We use cookies to improve your experience and \
                to show you personalised \
                advertising. You can accept all cookies or manage your preferences.</p>\
                <button>Accept all</button></div>";
    let replies = vec![
        Reply::html(
            "<title>Page not found</title><h1>Page not found</h1><p>Try the home page.</p>",
        ),
        Reply::html(wall),
        Reply::html("<html><body></body></html>"),
        Reply::html(
            article("alpha").replace("Keeping bees", "What a 404 page not found error means"),
        ),
        Reply::html(format!("{wall}<aside>{}</aside>", article("alpha"))),
    ];
    assert_eq!(
        field(&fetch_each(replies, GATEWAY).1, "cause"),
        ["soft404", "consent_wall", "no_text", "", ""]
    );
}

//! Addresses that are never requested.

use super::GATEWAY;
use crate::support::*;

#[test]
fn each_kind_of_address_is_refused_with_its_cause_directly_and_after_a_redirect() {
    let web = Web::start();
    let inside = Web::start();
    let bot = Bot::new(&web);
    let port = inside.address.port();
    // Only the site's own address is allowed, and other loopback addresses stand for a private
    // network.
    let settings = format!(
        "[network]\nallow = ['127.0.0.1']\n\
         hosts = {{ test = '{}', 'inside.test' = '127.0.0.2:{port}', 'x.com' = '{}' }}",
        web.address, inside.address
    );
    bot.write("wellread.toml", settings);
    let other_port = format!("http://a.test:{port}/");
    let (urls, causes): (Vec<_>, Vec<_>) = [
        ("http://inside.test/", "not_public"),
        ("http://127.0.0.2/", "not_public"),
        ("http://0x7f000002/", "not_public"),
        ("http://[::1]/", "not_public"),
        ("http://[::ffff:127.0.0.2]/", "not_public"),
        (&other_port, "port"),
        ("http://user:secret@a.test/", "credentials"),
        ("ftp://a.test/", "scheme"),
        ("http://m.X.com./post", "social_network"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(field(&bot.fetch_all(&urls, GATEWAY), "cause"), causes);
    assert!(web.requests("").is_empty());

    let hops: Vec<String> = (0..urls.len())
        .map(|n| format!("http://s{n}.test/"))
        .collect();
    for (hop, url) in hops.iter().zip(urls) {
        web.route(&hop["http://".len()..], Reply::redirect(url));
    }
    let pages = bot.fetch_all(
        &hops.iter().map(String::as_str).collect::<Vec<_>>(),
        GATEWAY,
    );
    assert_eq!(
        (field(&pages, "cause"), field(&pages, "outcome")),
        (causes, vec!["skipped"; 9])
    );
    assert!(inside.requests("").is_empty());
}

#[test]
fn loopback_is_private_unless_allowed() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.write(
        "wellread.toml",
        format!("[network]\nports = [{}]", web.address.port()),
    );
    let urls = [
        format!("http://localhost:{}/", web.address.port()),
        format!("http://{}/", web.address),
    ];
    assert_eq!(
        field(&bot.fetch_all(&[&urls[0], &urls[1]], &[]), "cause"),
        ["not_public"; 2]
    );
    assert!(web.requests("").is_empty());
}

#[test]
fn proxy_variables_are_ignored() {
    let web = Web::start();
    let proxy = Web::start();
    let mut bot = Bot::new(web.route("a.test/", Reply::html(article("alpha"))));
    bot.env.extend(
        ["http_proxy", "HTTP_PROXY", "ALL_PROXY"]
            .map(|name| (name.into(), format!("http://{}", proxy.address))),
    );
    assert_eq!(
        field(&bot.fetch_all(&["http://a.test/"], GATEWAY), "outcome"),
        ["read"]
    );
    assert!(proxy.requests("").is_empty());
}

#[test]
fn a_block_stops_a_request_that_is_already_waiting() {
    on_both_databases(|web, bot| {
        web.route(
            "www.a.test/robots.txt",
            Reply::text("User-agent: *\nCrawl-delay: 4"),
        );
        let waiting = std::thread::scope(|scope| {
            let waiting = scope.spawn(|| bot.fetch("http://www.a.test/"));
            until("robots.txt", || web.requests("a.test").pop());
            bot.run(&["block", "add", "a.test"]);
            waiting.join().unwrap()
        });
        assert_eq!(
            (&waiting["cause"], web.requests("").len()),
            (&"blocked".into(), 1)
        );
    });
}

#[test]
fn bad_addresses_fail_alone_and_strict_says_how_many() {
    let web = Web::start();
    let bot = Bot::new(web.route("a.test/", Reply::html(article("\u{1b}[2Jalpha"))));
    let long = format!("http://a.test/{}", "a".repeat(9000));
    let pages = bot.fetch_all(&["words", "http://", &long, "http://a.test/"], GATEWAY);
    assert_eq!(
        field(&pages, "outcome"),
        ["failed", "failed", "failed", "read"]
    );
    let text = bot.run(&[&["fetch", "http://a.test/"], GATEWAY].concat());
    assert!(text.contains("alpha"));
    assert!(!text.contains('\u{1b}'));
    assert!(
        bot.fail(&[&["fetch", "--strict", "words", "http://a.test/"], GATEWAY].concat())
            .contains("1 of 2")
    );
}

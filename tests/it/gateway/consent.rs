//! What a site says, as an agent meets it.

use chrono::{DateTime, Utc};
use serde_json::json;

use super::client::Client;
use crate::support::{Bot, Reply, Web, article, article_with};

#[test]
fn the_most_specific_signal_decides_and_a_withheld_page_is_never_requested() {
    let web = Web::start();
    let rules = "User-agent: *\nContent-Signal: ai-input=no\nContent-Signal: /docs/ ai-input=yes, ai-train=no\nAllow: /";
    web.route("a.test/robots.txt", Reply::text(rules))
        .route("a.test/*", Reply::html(article("alpha")));
    web.route("b.test/", Reply::redirect("http://a.test/blog"));
    let bot = Bot::new(&web);
    let mut client = Client::start(&bot);

    for url in ["http://a.test/blog", "http://b.test/"] {
        let closed = client.fetch(url);
        assert!(closed.failed, "{closed:?}");
        assert!(closed.data["outcome"] == "reserved", "{closed:?}");
        assert!(closed.text.contains("ai-input=no"), "{closed:?}");
    }
    let open = client.fetch("http://a.test/docs/a");
    assert!(open.holds("alpha"), "{open:?}");
    assert!(open.text.contains("ai-train=no"), "{open:?}");
    assert_eq!(
        open.data["may"],
        json!({ "model": true, "knowledge": false })
    );
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/docs/a"]);
}

#[test]
fn a_reservation_withholds_every_form_of_a_page_and_the_tag_beats_the_header() {
    let web = Web::start();
    let bot = Bot::new(&web);
    let mut client = Client::start(&bot);
    let cases = [
        ("1", "", 200, false),
        ("0", "1", 200, false),
        ("1", "0", 200, true),
        ("1", "", 403, false),
        ("0", "1", 429, false),
    ];
    for (number, (header, tag, status, is_open)) in cases.into_iter().enumerate() {
        let head = if tag.is_empty() {
            String::new()
        } else {
            format!("<meta name=tdm-reservation content={tag}>")
        };
        let reply = Reply::html(article_with("alpha", &head))
            .status(status)
            .header("tdm-reservation", header);
        web.route(&format!("s{number}.test/"), reply);
        for raw in [false, true] {
            let answer = client.call(
                "web_fetch",
                json!({ "url": format!("http://s{number}.test/"), "raw": raw }),
            );
            assert_eq!(answer.holds("alpha"), is_open, "case {number}: {answer:?}");
        }
    }
}

#[test]
fn robots_txt_is_exempt_from_its_own_rules_but_not_from_a_reservation_or_a_block() {
    let web = Web::start();
    let rules = Reply::text(
        "User-agent: *\nContent-Signal: ai-input=no\nDisallow: /secret-path\nDisallow: /",
    );
    web.route("*/robots.txt", rules.clone())
        .route("b.test/robots.txt", rules.header("tdm-reservation", "1"));
    let bot = Bot::new(&web);
    bot.run(&["block", "add", "c.test"]);
    let mut client = Client::start(&bot);
    assert!(
        client
            .fetch("http://a.test/robots.txt")
            .holds("secret-path")
    );
    let closed = [
        ("a.test/robots.txt?x", "disallowed"),
        ("b.test/robots.txt", "reserved"),
        ("www.c.test/robots.txt", "skipped"),
    ];
    for (address, outcome) in closed {
        let answer = client.fetch(&format!("http://{address}"));
        assert!(answer.data["outcome"] == outcome, "{answer:?}");
        assert!(!answer.holds("secret-path"), "{answer:?}");
    }
    assert!(web.requests("c.test").is_empty());
}

#[test]
fn tdmrep_json_is_asked_for_only_when_the_setting_says_so() {
    for is_on in [false, true] {
        let web = Web::start();
        let file = Reply::new(
            "application/json",
            r#"[{"location": "/paid/", "tdm-reservation": 1}]"#,
        );
        web.route("a.test/.well-known/tdmrep.json", file)
            .route("a.test/*", Reply::html(article("alpha")));
        let bot = Bot::new(&web);
        bot.configure(if is_on { "tdmrep = true" } else { "" });
        let mut client = Client::start(&bot);
        assert_eq!(client.fetch("http://a.test/paid/a").holds("alpha"), !is_on);
        assert!(client.fetch("http://a.test/free").holds("alpha"));
        assert_eq!(
            web.paths("a.test")
                .iter()
                .filter(|path| path.contains("tdmrep"))
                .count(),
            usize::from(is_on)
        );
    }
}

#[test]
fn a_refusal_comes_as_its_status_and_shortened_text_after_one_try() {
    let web = Web::start();
    let bot = Bot::new(&web);
    let mut client = Client::start(&bot);
    let body = format!(
        "<h1>Members only</h1><p>{}</p>",
        "Please sign in first. ".repeat(2000)
    );
    for status in [401, 403, 429, 503] {
        let reply = Reply::html(body.clone()).status(status);
        let site = format!("s{status}.test");
        web.route(
            &format!("{site}/"),
            if status == 503 {
                reply.header("cf-mitigated", "challenge")
            } else {
                reply
            },
        );
        let answer = client.call(
            "web_fetch",
            json!({ "url": format!("http://{site}/"), "max_length": 100_000, "raw": true }),
        );
        assert!(answer.failed, "{answer:?}");
        assert!(answer.data["outcome"] == "refused", "{answer:?}");
        assert!(answer.data["status"] == status, "{answer:?}");
        assert!(answer.text.contains("Members only"), "{answer:?}");
        assert!(!answer.holds("<h1>"), "{answer:?}");
        assert!(answer.text.len() < 10_000, "{answer:?}");
        assert_eq!(web.paths(&site), ["/robots.txt", "/"]);
    }
}

#[test]
fn a_long_wait_comes_back_as_deferred_with_its_time() {
    let web = Web::start();
    web.route("a.test/*", Reply::empty(429).header("Retry-After", "3600"));
    let bot = Bot::new(&web);
    let mut client = Client::start(&bot);
    let before = Utc::now();
    client.fetch("http://a.test/one");
    let answer = client.fetch("http://a.test/two");
    assert_eq!(answer.data["outcome"], "deferred");
    let retry_at: DateTime<Utc> = answer.data["retry_at"].as_str().unwrap().parse().unwrap();
    assert!(
        (3600..3700).contains(&(retry_at - before).num_seconds()),
        "{answer:?}"
    );
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/one"]);
}

#[test]
fn a_licence_and_a_price_are_reported_and_nothing_more_is_asked() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::text("License: http://a.test/rsl.xml\nUser-agent: *\nAllow: /"),
    );
    web.route(
        "a.test/",
        Reply::empty(402).header("crawler-price", "USD 0.01"),
    );
    let bot = Bot::new(&web);
    let answer = Client::start(&bot).fetch("http://a.test/");
    assert_eq!(
        (&answer.data["price"], &answer.data["licence"]),
        (&json!("USD 0.01"), &json!("http://a.test/rsl.xml"))
    );
    assert!(answer.text.contains("USD 0.01"), "{}", answer.text);
    assert!(answer.text.contains("rsl.xml"), "{}", answer.text);
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/"]);
}

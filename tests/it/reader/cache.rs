//! The cache, validators and expiry.

use std::time::Duration;

use super::GATEWAY;
use crate::support::*;

#[test]
fn a_page_is_kept_a_day_then_revalidated_and_a_304_never_renews_its_expiry() {
    on_both_databases(|web, bot| {
        let date = "Mon, 05 Jan 2026 10:00:00 GMT";
        let page = move |marker| {
            Reply::html(article(marker))
                .header("ETag", "W/\"v1\"")
                .header("Last-Modified", date)
        };
        web.handle("a.test/", move |request| {
            if request.headers.contains_key("if-none-match") {
                Reply::empty(304)
            } else {
                page("alpha")
            }
        });
        let after = |time: Duration| {
            bot.age(time);
            // Keeps the test from waiting out a pause after robots.txt each time.
            bot.sql("UPDATE site_files SET next_at = next_at + 99999999999");
            let page = bot.fetch("http://a.test/");
            assert!(page["text"].as_str().unwrap().contains("alpha"));
            page["cache"].as_str().unwrap().to_owned()
        };
        assert_eq!(bot.fetch("http://a.test/#part")["cache"], "miss");
        let expiry: i64 = bot.sql("SELECT expires_at FROM pages")[0].parse().unwrap();
        assert_eq!(
            [23 * HOUR, 2 * HOUR, HOUR].map(after),
            ["fresh", "revalidated", "fresh"]
        );
        assert_eq!(
            bot.sql("SELECT expires_at FROM pages"),
            [(expiry - 26 * 3_600_000).to_string()]
        );
        let conditions = &web.requests("a.test")[2].headers;
        assert_eq!(
            (
                &*conditions["if-none-match"],
                &*conditions["if-modified-since"]
            ),
            ("W/\"v1\"", date)
        );
        assert_eq!([20 * DAY, 2 * DAY].map(after), ["revalidated", "miss"]);
    });
}

#[test]
fn a_redirect_and_its_target_are_each_downloaded_once_and_validators_stay_with_their_address() {
    let web = Web::start();
    web.route(
        "a.test/old",
        Reply::redirect("/new")
            .status(301)
            .header("ETag", "\"old\""),
    );
    let bot = Bot::new(web.route(
        "a.test/new",
        Reply::html(article("alpha")).header("ETag", "\"new\""),
    ));
    let pages = bot.fetch_all(
        &[
            "http://a.test/old",
            "http://a.test/new",
            "http://a.test/old#again",
        ],
        GATEWAY,
    );
    assert_eq!(field(&pages, "cache"), ["miss", "fresh", "fresh"]);
    bot.age(HOUR);
    bot.fetch_all(&["http://a.test/old"], GATEWAY);
    let sent: Vec<_> = web
        .requests("a.test")
        .into_iter()
        .map(|r| r.headers.get("if-none-match").cloned())
        .collect();
    assert_eq!(sent, [None, None, None, None, Some("\"new\"".into())]);
}

#[test]
fn a_refusal_is_left_alone_and_a_failure_is_soon_forgotten() {
    on_both_databases(|web, bot| {
        for (site, status) in [("a", 403), ("b", 500)] {
            web.sequence(
                &format!("{site}.test/"),
                [Reply::empty(status), Reply::html(article("alpha"))],
            );
        }
        let outcomes = || {
            field(
                &bot.fetch_all(&["http://a.test/", "http://b.test/"], GATEWAY),
                "outcome",
            )
            .join(" ")
        };
        assert_eq!(outcomes(), "refused failed");
        bot.age(HOUR / 60);
        assert_eq!(outcomes(), "refused read");
        bot.age(HOUR / 6);
        assert_eq!(outcomes(), "read read");
    });
}

#[test]
fn a_page_costs_one_unit_when_requested_or_delivered_and_the_limit_holds_across_processes() {
    on_both_databases(|web, bot| {
        web.route("*/robots.txt", Reply::text("User-agent: *\nDisallow: /no"))
            .route("*/", Reply::html(article("alpha")));
        bot.run(&["customer", "add", "shop", "--daily-pages", "5"]);
        let flags = [GATEWAY, &["--customer", "shop"]].concat();
        let urls = [
            "http://a.test/no",
            "http://x.com/",
            "http://a.test/missing",
            "http://a.test/",
            "http://a.test/#b",
        ];
        bot.fetch_all(&urls, &flags);
        assert_eq!(bot.sql("SELECT used FROM usage"), ["3"]);

        let fetch = |n: usize| {
            bot.fetch_all(&[&format!("http://s{n}.test/")], &flags)
                .remove(0)
        };
        let pages: Vec<_> = std::thread::scope(|scope| {
            [0, 1, 2, 3]
                .map(|n| scope.spawn(move || fetch(n)))
                .into_iter()
                .map(|run| run.join().unwrap())
                .collect()
        });
        let over: Vec<_> = pages
            .iter()
            .filter(|page| page["outcome"] == "over_limit")
            .collect();
        assert_eq!(over.len(), 2, "{pages:?}");
        assert!(
            over[0]["reason"].as_str().unwrap().contains("resets at"),
            "{pages:?}"
        );
        assert_eq!(
            web.requests("").len(),
            3 + 2 * 2,
            "not even robots.txt is asked for past the limit"
        );
    });
}

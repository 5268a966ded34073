//! One request at a time, the pauses, and the waits that a site asks for.

use std::process::Stdio;
use std::time::{Duration, SystemTime};

use super::GATEWAY;
use crate::support::*;

const PAUSE: Duration = Duration::from_secs(2);

#[track_caller]
fn assert_paced(web: &Web, site: &str, least: Duration) {
    let gaps = web.gaps(site);
    assert!(!gaps.is_empty(), "{site}: {gaps:?}");
    assert!(gaps.iter().all(|gap| *gap >= least), "{site}: {gaps:?}");
}

#[test]
fn subdomains_share_one_turn_and_the_pause_follows_the_answer() {
    on_both_databases(|web, bot| {
        web.route(
            "*/*",
            Reply::html(article("alpha")).after(Duration::from_millis(400)),
        );
        let pages = bot.fetch_all(&["http://a.test/1", "http://www.a.test/2"], &[]);
        assert_eq!(field(&pages, "outcome"), ["read", "read"]);
        assert_eq!(web.requests("a.test").len(), 4);
        assert_paced(web, "a.test", PAUSE);
    });
}

#[test]
fn processes_that_start_together_share_pace_key_robots_and_downloads() {
    on_both_databases(|web, bot| {
        web.route("*/*", Reply::html(article("alpha")));
        let start = |own: &str| {
            bot.command(&["fetch", "--strict", own, "http://a.test/same"])
                .stdout(Stdio::null())
                .spawn()
        };
        for child in ["http://a.test/1", "http://a.test/2", "http://a.test/1"].map(start) {
            assert!(child.unwrap().wait().unwrap().success());
        }
        let mut paths = web.paths("a.test");
        paths.sort();
        assert_eq!(paths, ["/1", "/2", "/robots.txt", "/same"]);
        assert_paced(web, "a.test", PAUSE);
        assert_eq!(
            bot.sql("SELECT COUNT(DISTINCT key_id) FROM requests"),
            ["1"]
        );
    });
}

#[test]
fn a_pause_outlives_its_process_and_binds_other_profiles() {
    let web = Web::start();
    let bot = Bot::new(web.route("*/*", Reply::html(article("alpha"))));
    bot.fetch("http://a.test/1");
    bot.fetch_all(&["http://a.test/2"], GATEWAY);
    let gaps = web.gaps("a.test");
    assert!(gaps[1] >= PAUSE, "{gaps:?}");
    assert!(gaps[2] >= Duration::from_millis(300), "{gaps:?}");
}

#[test]
fn sites_are_read_side_by_side() {
    let web = Web::start();
    let sites = web.clone();
    // No site answers until all have been asked.
    web.handle("*/", move |_| {
        until("every site's request", || {
            (sites.paths("").iter().filter(|path| *path == "/").count() == 12).then_some(())
        });
        Reply::html(article("alpha"))
    });
    let urls: Vec<String> = (0..12).map(|n| format!("http://s{n}.test/")).collect();
    let pages = Bot::new(&web).fetch_all(
        &urls.iter().map(String::as_str).collect::<Vec<_>>(),
        GATEWAY,
    );
    assert_eq!(field(&pages, "outcome"), ["read"; 12]);
}

#[test]
fn redirects_are_paced_as_their_target_and_cannot_deadlock() {
    on_both_databases(|web, bot| {
        web.route("a.test/", Reply::redirect("http://b.test/from-a"))
            .route("b.test/", Reply::redirect("http://a.test/from-b"));
        web.route("c.test/", Reply::redirect("http://b.test/from-c"))
            .route("*/*", Reply::html(article("alpha")));
        let pages = bot.fetch_all(
            &["http://a.test/", "http://b.test/", "http://c.test/"],
            GATEWAY,
        );
        assert_eq!(field(&pages, "outcome"), ["read"; 3]);
        assert_paced(web, "b.test", Duration::from_millis(300));
    });
}

#[test]
fn crawl_delay_is_kept_and_never_capped() {
    on_both_databases(|web, bot| {
        web.route(
            "a.test/robots.txt",
            Reply::text("User-agent: TestBot\nCrawl-delay: 1.5"),
        );
        web.route(
            "b.test/robots.txt",
            Reply::text("User-agent: *\nCrawl-delay: 600"),
        );
        web.route("*/*", Reply::html(article("alpha")));
        let pages = bot.fetch_all(
            &["http://a.test/1", "http://a.test/2", "http://b.test/"],
            GATEWAY,
        );
        assert_eq!(field(&pages, "outcome"), ["read", "read", "deferred"]);
        assert_paced(web, "a.test", Duration::from_millis(1500));
        bot.age(Duration::from_secs(500));
        assert_eq!(
            field(&bot.fetch_all(&["http://b.test/"], GATEWAY), "outcome"),
            ["deferred"]
        );
        bot.age(Duration::from_secs(100));
        assert_eq!(
            field(&bot.fetch_all(&["http://b.test/"], GATEWAY), "outcome"),
            ["read"]
        );
    });
}

#[test]
fn retry_after_is_waited_out_in_every_form() {
    let web = Web::start();
    // This site's clock is a year behind.
    let then = SystemTime::now() - 365 * DAY;
    let dated = Reply::empty(503).header("Date", httpdate::fmt_http_date(then));
    let firsts = [
        ("a.test", Reply::empty(429).header("Retry-After", "4")),
        (
            "b.test",
            dated.header(
                "Retry-After",
                httpdate::fmt_http_date(then + Duration::from_secs(4)),
            ),
        ),
        (
            "c.test",
            Reply::redirect("/moved").header("Retry-After", "4"),
        ),
    ];
    for (site, first) in firsts.clone() {
        web.sequence(&format!("{site}/*"), [first, Reply::html(article("alpha"))]);
    }
    let pages =
        Bot::new(&web).fetch_all(&["http://a.test/", "http://b.test/", "http://c.test/"], &[]);
    assert_eq!(field(&pages, "outcome"), ["read"; 3]);
    for (site, _) in firsts {
        assert!(
            web.gaps(site)[1] >= Duration::from_secs(4),
            "{site}: {:?}",
            web.gaps(site)
        );
    }
}

#[test]
fn a_wait_in_an_irregular_form_is_not_shortened() {
    let web = Web::start();
    let forms = [
        "60, 86400",
        "Fri, 01 Jan 2100 00:00:00 +0000",
        "Fri, 01 Jan 2100 00:00:00 UTC",
        "2100-01-01T00:00:00Z",
    ];
    for (n, form) in forms.into_iter().enumerate() {
        web.route(
            &format!("s{n}.test/"),
            Reply::empty(429).header("Retry-After", form),
        );
    }
    let urls = [
        "http://s0.test/",
        "http://s1.test/",
        "http://s2.test/",
        "http://s3.test/",
    ];
    for page in Bot::new(&web).fetch_all(&urls, GATEWAY) {
        let until: chrono::DateTime<chrono::Utc> =
            page["retry_at"].as_str().unwrap().parse().unwrap();
        assert!(until > chrono::Utc::now() + 23 * HOUR, "{page}");
    }
}

#[test]
fn a_long_wait_defers_its_host_alone_for_every_profile() {
    on_both_databases(|web, bot| {
        web.sequence(
            "a.test/*",
            [
                Reply::empty(429).header("Retry-After", "86400"),
                Reply::html(article("alpha")),
            ],
        );
        web.route("*/*", Reply::html(article("beta")));
        let pages = bot.fetch_all(&["http://a.test/1", "http://b.test/"], &[]);
        assert_eq!(field(&pages, "outcome"), ["deferred", "read"]);
        let until: chrono::DateTime<chrono::Utc> =
            pages[0]["retry_at"].as_str().unwrap().parse().unwrap();
        assert!(until > chrono::Utc::now() + 23 * HOUR);

        bot.age(23 * HOUR);
        let pages = bot.fetch_all(
            &[
                "http://a.test/2",
                "http://www.a.test/2",
                "http://shop.a.test/",
            ],
            GATEWAY,
        );
        assert_eq!(field(&pages, "outcome"), ["deferred", "deferred", "read"]);
        bot.age(HOUR);
        assert_eq!(
            field(&bot.fetch_all(&["http://a.test/2"], GATEWAY), "outcome"),
            ["read"]
        );
    });
}

#[test]
fn a_429_without_a_wait_holds_for_a_minute_and_then_two() {
    on_both_databases(|web, bot| {
        web.route("a.test/*", Reply::empty(429));
        let outcome_after = |seconds| {
            bot.age(Duration::from_secs(seconds));
            bot.json(&[
                "fetch",
                "http://a.test/",
                "--profile",
                "gateway",
                "--wait",
                "1",
            ])["outcome"]
                .clone()
        };
        bot.run(&["keys", "list"]);
        assert_eq!(
            [0, 20, 40, 70, 50].map(outcome_after),
            ["refused", "deferred", "refused", "deferred", "refused"]
        );
    });
}

#[test]
fn a_site_that_stays_busy_is_tried_three_times() {
    let web = Web::start();
    let bot = Bot::new(web.route("a.test/", Reply::empty(503).header("Retry-After", "1")));
    assert_eq!(bot.fetch("http://a.test/")["outcome"], "failed");
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/", "/", "/"]);
}

#[test]
fn a_process_killed_in_mid_request_leaves_the_site_held_and_the_request_on_record() {
    on_both_databases(|web, bot| {
        web.route(
            "a.test/slow",
            Reply::html(article("alpha")).after(Duration::from_secs(10)),
        );
        let mut doomed = bot
            .command(&["fetch", "--profile", "gateway", "http://a.test/slow"])
            .spawn()
            .unwrap();
        until("the request", || {
            (web.requests("a.test").len() == 2).then_some(())
        });
        doomed.kill().unwrap();
        doomed.wait().unwrap();
        assert_eq!(
            bot.sql("SELECT url FROM requests WHERE result IS NULL"),
            ["http://a.test/slow"]
        );
        let held = "SELECT free_at - (SELECT MAX(started_at) FROM requests) \
                    FROM leases WHERE key = 'turn:a.test'";
        assert_eq!(
            bot.sql(held),
            ["20300"],
            "the timeout, the grace and the pause"
        );

        bot.age(Duration::from_secs(21));
        assert_eq!(
            bot.fetch_all(&["http://a.test/next"], GATEWAY)[0]["status"],
            404
        );
    });
}

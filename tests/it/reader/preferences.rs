//! What sites say about AI use, and their refusals.

use serde_json::{Value, json};

use super::{GATEWAY, fetch_each};
use crate::support::*;

fn may(page: &Value) -> (bool, bool) {
    (
        page["may"]["model"] == true,
        page["may"]["knowledge"] == true,
    )
}

const OPEN: (bool, bool) = (true, true);
const NOT_KEPT: (bool, bool) = (true, false);
const NUMBERS_ONLY: (bool, bool) = (false, false);

#[test]
fn headers_and_tags_are_read() {
    let header = |name: &str, value: &str| Reply::html(article("alpha")).header(name, value);
    let tag = |name: &str, value: &str| {
        Reply::html(article_with(
            "alpha",
            &format!("<meta name={name} content='{value}'>"),
        ))
    };
    let (replies, expected): (Vec<_>, Vec<_>) = [
        (
            header("Content-Signal", "search=yes, AI-Input = no"),
            NUMBERS_ONLY,
        ),
        (header("Content-Signal", "ai-train=disallow"), NOT_KEPT),
        (header("Content-Signal", "use=immediate"), NOT_KEPT),
        (header("Content-Usage", "train-ai=n, search=y"), NOT_KEPT),
        (header("Content-Usage", "ai-use=n"), NUMBERS_ONLY),
        (header("TDM-Reservation", "1"), NUMBERS_ONLY),
        (
            tag("tdm-reservation", "0").header("TDM-Reservation", "1"),
            NUMBERS_ONLY,
        ),
        (
            header("X-Robots-Tag", "otherbot: noindex")
                .header("X-Robots-Tag", "max-snippet: 5, noai"),
            NOT_KEPT,
        ),
        (header("X-Robots-Tag", "otherbot: noindex, noai"), OPEN),
        (tag("ROBOTS", "index, NoAI"), NOT_KEPT),
        (tag("testbot", "noai"), NOT_KEPT),
        (tag("robots", "noimageai"), OPEN),
    ]
    .into_iter()
    .unzip();
    let (_, pages) = fetch_each(replies, &[]);
    assert_eq!(pages.iter().map(may).collect::<Vec<_>>(), expected);
    assert!(
        field(&pages, "text")
            .iter()
            .all(|text| text.contains("alpha")),
        "the operator sees every page"
    );
}

#[test]
fn the_longest_path_wins_and_no_header_lifts_a_no() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::text(
            "User-agent: *\nContent-Signal: ai-input=no\nContent-Signal: /docs/ ai-input=yes",
        ),
    );
    web.route(
        "a.test/*",
        Reply::html(article("alpha")).header("Content-Signal", "ai-input=yes"),
    );
    let pages = Bot::new(&web).fetch_all(&["http://a.test/blog", "http://a.test/docs/a"], &[]);
    assert_eq!(
        pages.iter().map(may).collect::<Vec<_>>(),
        [NUMBERS_ONLY, OPEN]
    );
}

#[test]
fn a_cached_page_is_judged_by_todays_rules_and_a_304_only_adds_restrictions() {
    let web = Web::start();
    let page = Reply::html(article("alpha")).header("ETag", "\"1\"");
    web.route("a.test/", page.clone());
    web.sequence(
        "a.test/robots.txt",
        [Reply::text(""), Reply::text("Content-Signal: ai-input=no")],
    );
    web.sequence(
        "b.test/",
        [
            page.clone(),
            Reply::empty(304).header("TDM-Reservation", "1"),
        ],
    );
    web.sequence(
        "c.test/",
        [
            page.header("TDM-Reservation", "1"),
            Reply::empty(304).header("TDM-Reservation", "0"),
        ],
    );
    let bot = Bot::new(&web);
    let urls = ["http://a.test/", "http://b.test/", "http://c.test/"];
    assert_eq!(
        bot.fetch_all(&urls, &[])
            .iter()
            .map(may)
            .collect::<Vec<_>>(),
        [OPEN, OPEN, NUMBERS_ONLY]
    );
    bot.sql(
        "UPDATE pages SET stale_at = 0 WHERE host <> 'a.test'; \
         UPDATE site_files SET next_at = 0 WHERE url LIKE '%a.test%'",
    );
    let pages = bot.fetch_all(&urls, &[]);
    assert_eq!(
        field(&pages, "cache"),
        ["fresh", "revalidated", "revalidated"]
    );
    assert_eq!(pages.iter().map(may).collect::<Vec<_>>(), [NUMBERS_ONLY; 3]);
}

#[test]
fn text_that_a_profile_may_not_have_is_not_even_stored() {
    let web = Web::start();
    let bot = Bot::new(web.route(
        "a.test/",
        Reply::html(article("withheldword")).header("TDM-Reservation", "1"),
    ));
    assert_eq!(
        field(&bot.fetch_all(&["http://a.test/"], GATEWAY), "outcome"),
        ["reserved"]
    );
    assert!(!bot.holds("withheldword"));
    bot.fetch("http://a.test/");
    assert!(
        bot.holds("withheldword"),
        "analysis counts it, and so keeps it"
    );
}

#[test]
fn tdmrep_json_is_read_once_if_the_operator_asks_for_it() {
    let web = Web::start();
    let file = json!([
        {"location": "/open", "tdm-reservation": 0},
        {"location": "/", "tdm-reservation": 1},
    ]);
    web.route(
        "a.test/.well-known/tdmrep.json",
        Reply::new("application/json", file.to_string()),
    );
    let bot = Bot::new(web.route("a.test/*", Reply::html(article("alpha"))));
    bot.configure("tdmrep = true");
    assert_eq!(
        field(
            &bot.fetch_all(&["http://a.test/open", "http://a.test/b"], GATEWAY),
            "outcome"
        ),
        ["read", "reserved"]
    );
    assert_eq!(
        web.paths("a.test"),
        ["/robots.txt", "/.well-known/tdmrep.json", "/open", "/b"]
    );
}

#[test]
fn refusals_challenges_and_demands_for_payment_get_no_second_request() {
    let script = "<title>One moment</title><script src=/solve.js></script>";
    let replies = vec![
        Reply::empty(401).header("WWW-Authenticate", "Basic"),
        Reply::empty(402).header("crawler-price", "USD 0.01"),
        Reply::html("No bots").status(403),
        Reply::empty(451),
        Reply::html(script)
            .status(503)
            .header("cf-mitigated", "challenge"),
        Reply::html(script)
            .status(429)
            .header("x-vercel-mitigated", "challenge"),
        Reply::html(script)
            .status(202)
            .header("x-amzn-waf-action", "challenge"),
        Reply::html(format!("{script}<script id=anubis_challenge></script>")),
        Reply::html(format!("{script}<script>_cf_chl_opt = 1</script>")).status(503),
    ];
    let (web, pages) = fetch_each(replies, &[]);
    assert_eq!(field(&pages, "outcome"), ["refused"; 9]);
    assert_eq!(pages[1]["price"], "USD 0.01");
    assert!(pages.iter().all(|page| page["text"].is_null()));
    assert_eq!(web.requests("").len(), 2 * pages.len());
}

#[test]
fn an_article_that_mentions_a_challenge_is_none() {
    let long = article("px-captcha").replace(
        "</article>",
        &"<p>Frames hang a finger's width apart, so that bees can pass.</p>".repeat(50),
    );
    assert_eq!(
        fetch_each(vec![Reply::html(long)], GATEWAY).1[0]["outcome"],
        "read"
    );
}

//! Pages that never finish.

use super::*;

#[test]
fn a_page_at_a_limit_keeps_its_text_or_fails_alone_and_for_good() {
    let Some(_chromium) = chromium() else { return };
    let web = Web::start();
    web.route(
        "greedy.test/",
        shell("show('alpha'); for (const n of [1, 2, 3]) fetch(`/${n}`).catch(() => {})"),
    )
    .route("busy.test/", shell("show('alpha'); for (;;) {}"))
    .handle("stuck.test/", with_etag(shell("for (;;) {}")))
    .route(
        "glutton.test/",
        shell("for (const all = []; ; ) all.push(new Array(1e6).fill(0.5))"),
    );
    let mut bot = Bot::new(&web);
    for (setting, value) in [
        ("at_once", 3),
        ("max_requests", 1),
        ("script_seconds", 3),
        ("memory_mb", 1024),
    ] {
        set(&mut bot, setting, value);
    }
    let pages = bot.fetch_all(
        &[
            "http://greedy.test/",
            "http://busy.test/",
            "http://stuck.test/",
        ],
        &[],
    );
    assert_eq!(
        field(&pages, "outcome"),
        ["read", "read", "failed"],
        "{pages:#?}"
    );
    assert_says(&pages[0], "partial", "browser.max_requests");
    assert_eq!(web.paths("greedy.test"), ["/robots.txt", "/", "/1"]);
    assert_says(&pages[1], "partial", "browser.script_seconds");
    assert_says(&pages[2], "reason", "browser.script_seconds");

    set(&mut bot, "script_seconds", 60);
    assert_says(
        &bot.fetch("http://glutton.test/"),
        "reason",
        "browser.memory_mb",
    );

    // Were the browser wanted again, the reason would be that it is off.
    set(&mut bot, "enabled", false);
    bot.age(DAY + HOUR);
    let again = bot.fetch("http://stuck.test/");
    assert_eq!(again["cache"], "revalidated", "{again}");
    assert_eq!(again["reason"], pages[2]["reason"], "{again}");
}

#[test]
fn a_page_that_polls_is_taken_at_the_time_limit_and_asks_for_no_more() {
    let Some(_chromium) = chromium() else { return };
    let web = Web::start();
    let mut bot = Bot::new(web.route(
        "a.test/",
        shell("show('alpha'); setInterval(() => fetch(`/${Date.now()}`), 200)"),
    ));
    set(&mut bot, "max_seconds", 5);
    let page = bot.fetch("http://a.test/");
    assert_says(&page, "text", "alpha");
    assert_says(&page, "partial", "browser.max_seconds");
    assert!(web.paths("").len() <= 5, "{:?}", web.paths(""));
}

#[test]
fn a_sites_long_wait_defers_the_render_and_spends_no_attempt() {
    let Some(_chromium) = chromium() else { return };
    let web = Web::start();
    let busy = Reply::empty(429).header("Retry-After", "600");
    web.route("a.test/", shell("import 'http://cdn.test/app.js'"))
        .sequence("cdn.test/app.js", [busy, script("show('alpha')")]);
    let bot = Bot::new(&web);
    assert_eq!(bot.fetch("http://a.test/")["outcome"], "deferred");
    bot.age(HOUR);
    assert_says(&bot.fetch("http://a.test/"), "text", "alpha");
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/"]);
}

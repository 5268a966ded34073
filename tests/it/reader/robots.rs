//! How robots.txt is fetched, kept and obeyed.

use std::time::Duration;

use super::GATEWAY;
use crate::support::*;

fn outcomes(bot: &Bot, urls: &[&str]) -> String {
    field(&bot.fetch_all(urls, GATEWAY), "outcome").join(" ")
}

#[test]
fn pages_submitted_together_wait_for_the_rules_and_our_group_decides() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::text("\u{feff}User-agent: TestBot\nDisallow: /\n\nUser-agent: *\nAllow: /"),
    );
    let bot = Bot::new(web.route("b.test/", Reply::redirect("http://a.test/6")));
    let urls = [
        "http://a.test/1",
        "http://a.test/2",
        "http://a.test/3",
        "http://a.test/4",
        "http://b.test/",
    ];
    assert_eq!(outcomes(&bot, &urls), ["disallowed"; 5].join(" "));
    assert_eq!(web.paths("a.test"), ["/robots.txt"]);
}

#[test]
fn rules_belong_to_their_port() {
    let web = Web::start();
    let mut bot = Bot::new(&web);
    bot.env.push((
        "WELLREAD_NETWORK__PORTS".into(),
        format!("80,{}", web.address.port()),
    ));
    let origin = format!("a.test:{}", web.address.port());
    web.route(
        &format!("{origin}/robots.txt"),
        Reply::text("User-agent: *\nDisallow: /"),
    );
    assert_eq!(
        outcomes(&bot, &[&format!("http://{origin}/")]),
        "disallowed"
    );
    assert_eq!(
        web.requests("")
            .iter()
            .map(|request| &request.host)
            .collect::<Vec<_>>(),
        [&origin]
    );
}

#[test]
fn an_unreachable_file_bars_the_site_and_a_missing_one_does_not() {
    let web = Web::start();
    let files = [
        ("disallowed", Reply::html("<h1>Down</h1>").status(503)),
        ("disallowed", Reply::empty(500)),
        ("disallowed", Reply::empty(429)),
        (
            "disallowed",
            Reply::html("<script id=anubis_challenge></script>Checking"),
        ),
        (
            "disallowed",
            Reply::empty(403).header("cf-mitigated", "challenge"),
        ),
        ("disallowed", Reply::redirect("http://127.0.0.2/robots.txt")),
        (
            "disallowed",
            Reply::new("application/octet-stream", "User-agent: *\nDisallow: /"),
        ),
        (
            "disallowed",
            Reply::text(format!(
                "User-agent: *\nDisallow: /\n{}",
                "# filler\n".repeat(700_000)
            )),
        ),
        ("read", Reply::empty(403)),
        ("read", Reply::redirect("/robots.txt")),
        ("read", Reply::html(article("home"))),
    ];
    web.route("*/", Reply::html(article("alpha")));
    let urls: Vec<String> = (0..files.len())
        .map(|n| format!("http://s{n}.test/"))
        .collect();
    for (n, (_, file)) in files.iter().enumerate() {
        web.route(&format!("s{n}.test/robots.txt"), file.clone());
    }
    let found = outcomes(
        &Bot::new(&web),
        &urls.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    assert_eq!(found, files.map(|(outcome, _)| outcome).join(" "));
    assert_eq!(web.paths("").iter().filter(|path| *path == "/").count(), 3);
}

#[test]
fn the_file_is_read_once_a_day_and_its_last_good_copy_serves_for_a_month() {
    on_both_databases(|web, bot| {
        web.sequence(
            "a.test/robots.txt",
            [
                Reply::text("User-agent: *\nDisallow: /no"),
                Reply::empty(500),
            ],
        );
        web.route("a.test/*", Reply::html(article("alpha")));
        let asked = || {
            web.paths("a.test")
                .iter()
                .filter(|path| *path == "/robots.txt")
                .count()
        };
        let after = |time: Duration| {
            bot.age(time);
            (
                outcomes(&bot, &["http://a.test/yes", "http://a.test/no"]),
                asked(),
            )
        };
        assert_eq!(outcomes(&bot, &["http://a.test/"]), "read");
        assert_eq!(after(23 * HOUR), ("read disallowed".into(), 1));
        assert_eq!(after(2 * HOUR), ("read disallowed".into(), 2));
        assert_eq!(after(HOUR / 12), ("read disallowed".into(), 2));
        assert_eq!(after(30 * DAY), ("disallowed disallowed".into(), 3));
        web.route("a.test/robots.txt", Reply::empty(404));
        assert_eq!(after(HOUR / 10), ("read read".into(), 4));
    });
}

#[test]
fn a_file_that_two_origins_share_is_asked_for_once() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::redirect("http://www.a.test/robots.txt"),
    );
    web.route(
        "www.a.test/robots.txt",
        Reply::text("User-agent: *\nDisallow: /no"),
    );
    let bot = Bot::new(web.route("*/*", Reply::html(article("alpha"))));
    assert_eq!(outcomes(&bot, &["http://a.test/no"]), "disallowed");
    assert_eq!(outcomes(&bot, &["http://www.a.test/no"]), "disallowed");
    assert_eq!(web.paths("a.test"), ["/robots.txt"; 2]);
}

#[test]
fn a_shared_file_is_due_for_both_origins_at_once() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::redirect("http://b.test/robots.txt"),
    );
    web.sequence(
        "b.test/robots.txt",
        [Reply::text(""), Reply::text("User-agent: *\nDisallow: /")],
    );
    let bot = Bot::new(web.route("*/*", Reply::html(article("alpha"))));
    assert_eq!(outcomes(&bot, &["http://b.test/"]), "read");
    bot.age(23 * HOUR);
    assert_eq!(outcomes(&bot, &["http://a.test/1"]), "read");
    bot.age(2 * HOUR);
    assert_eq!(outcomes(&bot, &["http://a.test/2"]), "disallowed");
}

#[test]
fn too_many_redirects_lift_no_rules_of_a_site_on_their_way() {
    let web = Web::start();
    let chain = [
        "a.test/robots.txt",
        "a.test/1",
        "a.test/2",
        "a.test/3",
        "a.test/4",
        "b.test/robots.txt",
        "b.test/r",
    ];
    for pair in chain.windows(2) {
        web.route(pair[0], Reply::redirect(&format!("http://{}", pair[1])));
    }
    web.route("b.test/r", Reply::text("User-agent: *\nDisallow: /"));
    let bot = Bot::new(web.route("*/*", Reply::html(article("alpha"))));
    assert_eq!(outcomes(&bot, &["http://a.test/"]), "read");
    assert_eq!(outcomes(&bot, &["http://b.test/"]), "disallowed");
}

#[test]
fn a_hold_between_the_files_redirects_does_not_start_them_over() {
    let web = Web::start();
    web.route("a.test/robots.txt", Reply::redirect("http://b.test/r"));
    let bot = Bot::new(web.route("b.test/*", Reply::empty(429).header("Retry-After", "3600")));
    assert_eq!(outcomes(&bot, &["http://b.test/"]), "refused");
    assert_eq!(
        outcomes(&bot, &["http://a.test/1", "http://a.test/2"]),
        "disallowed disallowed"
    );
    assert_eq!(web.paths("a.test"), ["/robots.txt"]);
}

#[test]
fn a_new_rule_bars_a_cached_page() {
    let web = Web::start();
    web.sequence(
        "a.test/robots.txt",
        [Reply::text(""), Reply::text("User-agent: *\nDisallow: /")],
    );
    let bot = Bot::new(web.route("a.test/", Reply::html(article("alpha"))));
    bot.fetch("http://a.test/");
    bot.sql("UPDATE site_files SET next_at = 0");
    let page = bot.fetch("http://a.test/");
    assert_eq!(page["outcome"], "disallowed", "{page}");
    assert!(page["text"].is_null(), "{page}");
}

#[test]
fn the_robots_command_names_the_deciding_line() {
    let bot = Bot::new(&Web::start());
    bot.write(
        "robots.txt",
        "User-agent: *\nCrawl-delay: 3\nDisallow: /*sort=\nContent-Signal: ai-train=no",
    );
    let output = bot.run(&[
        "robots",
        "robots.txt",
        "--agent",
        "AnyBot/2.0",
        "https://a.test/list?sort=up",
        "/list",
    ]);
    let expected = "disallowed  line 3: Disallow: /*sort= (group *); Crawl-delay 3 s; \
                    ai-train=no  https://a.test/list?sort=up\n\
                    allowed     no rule matches (group *); Crawl-delay 3 s; \
                    ai-train=no  /list\n";
    assert_eq!(output, expected);
    assert!(
        bot.fail(&["robots", "robots.txt", "--agent", "A", "list"])
            .contains("no address")
    );
}

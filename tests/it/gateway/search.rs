//! `web_search`

use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::{Value, json};

use super::client::Client;
use super::searching;
use crate::support::{Bot, Reply, Web, article};

fn of_pages<'a>(found: &'a Value, name: &str) -> Vec<&'a Value> {
    found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| &result["page"][name])
        .collect()
}

#[test]
fn results_come_without_a_request_to_any_site() {
    let web = Web::start();
    let bot = searching(
        &web,
        &["http://a.test/", "http://b.test/", "http://c.test/"],
    );
    let found = bot.json(&[
        "search",
        "keeping",
        "bees",
        "--max-results",
        "2",
        "--country",
        "BR",
    ]);
    let second = json!({ "rank": 2, "url": "http://b.test/", "title": "title-2", "snippet": "snippet-2", "withheld": false });
    assert_eq!(found["results"].as_array().unwrap()[1..], [second]);
    let asked: Value = serde_json::from_slice(&web.requests("")[0].body).unwrap();
    assert_eq!(
        (&asked["q"], &asked["gl"]),
        (&json!("keeping bees"), &json!("br"))
    );
    assert!(
        bot.run(&["search", "bees"])
            .contains(" 3. title-3\n    http://c.test/\n    snippet-3\n")
    );
    assert!(web.requests("test").is_empty());
}

#[test]
fn pages_are_loaded_side_by_side_and_share_one_budget() {
    let web = Web::start();
    // No site answers until all three have been asked.
    let all_asked = Arc::new(Barrier::new(3));
    for (site, length) in [("a.test/", 9000), ("b.test/", 100), ("c.test/", 5000)] {
        let all_asked = all_asked.clone();
        web.handle(site, move |_| {
            all_asked.wait();
            Reply::new("text/plain; charset=utf-8", "é".repeat(length))
        });
    }
    let bot = searching(
        &web,
        &["http://a.test/", "http://b.test/", "http://c.test/"],
    );
    let mut client = Client::start(&bot);
    let found = client.call(
        "web_search",
        json!({ "query": "bees", "load": true, "max_length": 1000 }),
    );
    let lengths: Vec<usize> = of_pages(&found.data, "text")
        .iter()
        .map(|text| text.as_str().unwrap().chars().count())
        .collect();
    assert_eq!(lengths, [450, 100, 450]);
    assert_eq!(
        of_pages(&found.data, "next_start_index"),
        [&json!(450), &Value::Null, &json!(450)]
    );
    assert_eq!(
        client
            .call(
                "web_fetch",
                json!({ "url": "http://a.test/", "start_index": 450 })
            )
            .data["cache"],
        "fresh"
    );
}

#[test]
fn each_result_has_its_own_outcome_by_one_deadline() {
    let web = Web::start();
    web.route("a.test/", Reply::html(article("alpha")));
    web.route(
        "b.test/robots.txt",
        Reply::text("User-agent: *\nDisallow: /"),
    );
    web.route("c.test/", Reply::text("No entry").status(403));
    web.route(
        "d.test/",
        Reply::html(article("late")).after(Duration::from_secs(14)),
    );
    let bot = searching(
        &web,
        &[
            "http://a.test/",
            "http://b.test/",
            "http://c.test/",
            "http://d.test/",
            "http://e.test/",
        ],
    );
    bot.configure("[gateway]\ntimeout_seconds = 6");
    let found = Client::start(&bot).call("web_search", json!({ "query": "bees", "load": true }));
    let outcomes = of_pages(&found.data, "outcome");
    assert_eq!(
        [outcomes[0], outcomes[1], outcomes[2], outcomes[4]],
        ["read", "disallowed", "refused", "failed"]
    );
    assert_eq!(of_pages(&found.data, "cause")[3], "out_of_time");
    assert!(!found.failed, "{}", found.text);
    assert!(found.text.contains("alpha"), "{}", found.text);
    assert!(found.text.contains("robots.txt bars"), "{}", found.text);
}

#[test]
fn the_providers_words_for_a_withheld_page_are_withheld_too() {
    let web = Web::start();
    web.route(
        "a.test/robots.txt",
        Reply::text("User-agent: *\nContent-Signal: ai-input=no\nAllow: /"),
    );
    web.route(
        "b.test/robots.txt",
        Reply::text("User-agent: *\nContent-Signal: ai-input=no\nDisallow: /"),
    );
    web.route(
        "c.test/",
        Reply::html(article("gamma")).header("tdm-reservation", "1"),
    );
    web.route("d.test/", Reply::html(article("delta")));
    let bot = searching(
        &web,
        &[
            "http://a.test/",
            "http://b.test/",
            "http://c.test/",
            "http://d.test/",
        ],
    );
    let mut client = Client::start(&bot);
    // What loading has shown is remembered by a search that loads nothing.
    for load in [true, false] {
        let found = client.call("web_search", json!({ "query": "bees", "load": load }));
        for rank in 1..=4 {
            for words in [format!("title-{rank}"), format!("snippet-{rank}")] {
                assert_eq!(
                    found.holds(&words),
                    rank == 4,
                    "{words} with load={load}: {}",
                    found.text
                );
            }
        }
        assert!(!found.holds("gamma"));
    }
}

#[test]
fn a_failure_never_looks_like_an_empty_list() {
    let web = Web::start();
    assert!(Bot::new(&web).fail(&["search", "bees"]).contains("[serp]"));

    let bot = searching(&web, &[]);
    bot.configure("[gateway]\ntimeout_seconds = 3");
    assert_eq!(bot.json(&["search", "bees"])["results"], json!([]));
    assert!(bot.fail(&["search", " "]).contains("the query is empty"));
    assert!(
        bot.fail(&["search", "bees", "--max-results", "31"])
            .contains("from 1 to 30")
    );

    let mut client = Client::start(&bot);
    web.route(
        "*/search",
        Reply::new(
            "application/json",
            r#"{"message": "Unauthorized: serp-secret"}"#,
        )
        .status(403),
    );
    let refused = client.call("web_search", json!({ "query": "bees" }));
    assert!(refused.failed, "{refused:?}");
    assert!(refused.text.contains("key"), "{refused:?}");
    assert!(!refused.holds("serp-secret"), "{refused:?}");
    web.route("*/search", Reply::empty(200).after(Duration::from_secs(30)));
    let silent = client.call("web_search", json!({ "query": "bees" }));
    assert!(silent.failed, "{silent:?}");
    assert!(silent.text.contains("did not answer in 3 s"), "{silent:?}");
}

#[test]
fn the_daily_limit_stops_loading_and_then_searching() {
    let web = Web::start();
    web.route("*/*", Reply::html(article("alpha")));
    let bot = searching(
        &web,
        &["http://a.test/", "http://b.test/", "http://c.test/"],
    );
    bot.run(&["customer", "add", "acme", "--daily-pages", "2"]);
    let found = bot.json(&["search", "bees", "--load", "--customer", "acme"]);
    // The results are loaded side by side, so any of them may be the one that is left over.
    let outcomes = of_pages(&found, "outcome");
    let count = |wanted: &str| {
        outcomes
            .iter()
            .filter(|outcome| **outcome == wanted)
            .count()
    };
    assert_eq!((count("read"), count("over_limit")), (2, 1));

    let requests = web.requests("").len();
    let mut client = Client::start_with(&bot, &["--customer", "acme"]);
    assert_eq!(client.fetch("http://c.test/").data["outcome"], "over_limit");
    assert!(
        client
            .call("web_search", json!({ "query": "bees" }))
            .text
            .contains("daily page limit of 2")
    );
    assert_eq!(web.requests("").len(), requests);
}

#[test]
fn a_reservation_on_a_refusal_or_a_file_or_behind_a_redirect_withholds_the_providers_words() {
    let web = Web::start();
    let reserved = |reply: Reply| reply.header("tdm-reservation", "1");
    web.route(
        "a.test/",
        reserved(Reply::html(article("alpha")).status(403)),
    );
    web.route(
        "b.test/",
        reserved(Reply::new("application/pdf", "%PDF-1.7")),
    );
    web.route("c.test/", Reply::redirect("http://moved.test/"));
    web.route(
        "moved.test/robots.txt",
        Reply::text("User-agent: *\nContent-Signal: ai-input=no\nDisallow: /"),
    );
    web.route("d.test/", Reply::empty(403));
    let bot = searching(
        &web,
        &[
            "http://a.test/",
            "http://b.test/",
            "http://c.test/",
            "http://d.test/",
        ],
    );
    let found = Client::start(&bot).call("web_search", json!({ "query": "bees", "load": true }));
    let told = [1, 2, 3, 4].map(|rank| found.holds(&format!("snippet-{rank}")));
    assert_eq!(told, [false, false, false, true], "{}", found.text);
}

#[test]
fn a_purge_also_erases_the_providers_title_of_a_page_that_was_reached_by_a_redirect() {
    let web = Web::start();
    web.route("a.test/", Reply::redirect("http://moved.test/"))
        .route("*/", Reply::html(article("alpha")));
    let bot = searching(&web, &["http://a.test/", "http://b.test/"]);
    bot.run(&["analyze", "bees"]);
    assert!(bot.holds("title-1"));
    bot.run(&["block", "add", "moved.test", "--purge"]);
    assert!(!bot.holds("title-1"));
    assert!(bot.holds("title-2"));
}

//! `keyword_report` runs the same jobs, with a worker inside `wellread mcp`.

use super::*;
use crate::gateway::client::{Answer, Client};
use crate::service::Server;
use crate::support::{HOUR, on_both_databases, until};

fn summary(client: &mut Client) -> Answer {
    let arguments = json!({"report": KEYWORD, "section": "summary"});
    client.call("keyword_report_section", arguments)
}

/// Asks for a report on a page that hangs, and kills the server meanwhile.
fn kill_in_mid_analysis(web: &Web, bot: &Bot) {
    web.sequence("b.test/guide", [page(1).after(HOUR), page(1)]);
    let mut client = Client::start(bot);
    let arguments = json!({"keyword": KEYWORD, "urls": [URLS[1]]});
    client.send(
        "tools/call",
        json!({"name": "keyword_report", "arguments": arguments}),
    );
    until("the page's request", || {
        web.paths("b.test").contains(&"/guide".into()).then_some(())
    });
}

#[test]
fn an_analysis_survives_a_restart_and_no_older_report_stands_in_for_it() {
    on_both_databases(|web, bot| {
        let older = bot.json(&["analyze", KEYWORD, "https://facebook.com/"]);
        kill_in_mid_analysis(web, &bot);

        let mut client = Client::start(&bot);
        let early = summary(&mut client);
        assert!(early.text.contains("not finished"), "{early:?}");
        bot.age(HOUR / 60);
        let finished = until("the report", || {
            Some(summary(&mut client)).filter(|answer| !answer.failed)
        });
        assert_ne!(finished.data["id"], older["id"]);
        assert_eq!(bot.sql("SELECT MAX(pages_read) FROM analyses"), ["1"]);
    });
}

#[test]
fn the_service_finishes_what_a_dead_mcp_process_has_left() {
    let web = Web::start();
    let bot = Bot::new(&web);
    kill_in_mid_analysis(&web, &bot);
    bot.age(HOUR / 60);
    let _server = Server::start(&bot);
    until("the report", || {
        bot.sql("SELECT id FROM analyses WHERE status = 'done' AND pages_read = 1")
            .pop()
    });
}

#[test]
fn mcp_keeps_its_own_settings_beside_a_service_and_no_history_if_told_so() {
    let web = Web::start();
    let bot = Bot::new(&web);
    // The service has no provider, and would fail the search.
    let _server = Server::start(&bot);
    use_provider(&web, &bot);
    bot.configure("history = false");
    rank(&web, &["ftp://mine.test/rankedword"]);
    let answer = Client::start(&bot).call("keyword_report", json!({"keyword": KEYWORD}));
    assert!(!answer.failed, "{answer:?}");
    assert!(answer.data["id"].is_null());
    assert!(!bot.holds("rankedword"));
}

#[test]
fn mcp_obeys_the_limit_of_unfinished_analyses() {
    let bot = Bot::new(&Web::start());
    let mut client = Client::start(&bot);
    bot.sql(
        "INSERT INTO analyses (id, customer, keyword, topic, status, pages, pages_read, created_at,
                               expires_at, setup)
         WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
         SELECT i, 'operator', 'tea', 'tea', 'queued', 0, 0, 0, 1 << 50, '{}' FROM n",
    );
    let answer = client.call("keyword_report", json!({"keyword": KEYWORD, "urls": URLS}));
    assert!(answer.text.contains("which is the limit"), "{answer:?}");
}

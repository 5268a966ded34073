//! The writer's brief, points and names, through the command line, the API and MCP.

use super::*;
use crate::gateway::client::Client;
use crate::service::{Server, customer};
use crate::support::{article, field};

const OWN_GUIDE: &str = "http://own.test/feeding";
const OWN_STRANGER: &str = "http://own.test/bees";

/// Reads the customer's own site, with a page on the subject and one on another, into "blog".
fn crawl_own_site(web: &Web, bot: &Bot, flags: &[&str]) {
    let listed = [OWN_GUIDE, OWN_STRANGER].map(|url| format!("<url><loc>{url}</loc></url>"));
    let sitemap = format!("<urlset>{}</urlset>", listed.concat());
    web.route(
        "own.test/sitemap.xml",
        Reply::new("application/xml", sitemap),
    );
    web.route(
        "own.test/feeding",
        Reply::html(html("Our feeding routine", ARTICLES[0])),
    );
    web.route("own.test/bees", Reply::html(article("alpha")));
    // Links need no model, so the endpoint has none.
    bot.configure(&format!(
        "[embeddings]\nendpoint = 'http://{}/none'\nname = 'none'",
        web.address
    ));
    bot.run(&[&["crawl", "http://own.test/", "--assistant", "blog"], flags].concat());
}

#[test]
fn the_command_line_prints_a_brief_with_links_to_the_pages_on_the_subject() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);

    let unknown = bot.fail(&analyze(&["--format", "brief", "--assistant", "blog"]));
    assert!(unknown.contains("no assistant \"blog\""), "{unknown}");
    assert_eq!(web.requests("").len(), 0);

    crawl_own_site(&web, &bot, &[]);
    let linked = bot.run(&analyze(&["--format", "brief", "--assistant", "blog"]));
    assert!(linked.contains(OWN_GUIDE), "{linked}");
    assert!(!linked.contains(OWN_STRANGER), "{linked}");

    let plain = bot.run(&["history", "show", KEYWORD, "--format", "brief"]);
    assert!(plain.contains(KEYWORD), "{plain}");
    assert!(!plain.contains("own.test"), "{plain}");
    let page = bot.run(&["history", "show", KEYWORD, "--format", "brief-html"]);
    assert!(page.starts_with("<!DOCTYPE html>"), "{page}");

    let misplaced = bot.fail(&["history", "show", KEYWORD, "--assistant", "blog"]);
    assert!(misplaced.contains("--format brief"), "{misplaced}");
    bot.write("keywords.txt", KEYWORD);
    let many = [
        "analyze",
        "--keywords",
        "keywords.txt",
        "--urls",
        "urls.txt",
        "--format",
        "brief",
    ];
    bot.write("urls.txt", URLS.join("\n"));
    assert!(bot.fail(&many).contains("one keyword"));
}

#[test]
fn a_brief_is_downloaded_with_links_from_its_own_customers_assistant_alone() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    let ann = customer(&bot, "ann", &[]);
    let bob = customer(&bot, "bob", &[]);
    crawl_own_site(&web, &bot, &["--customer", "ann"]);
    let server = Server::start(&bot);
    let [anns, bobs] = [&ann, &bob].map(|key| {
        let id = server.submit(key, KEYWORD, &URLS);
        server.finished(key, &id);
        id
    });
    let file = |id: &str, name: &str, key: &str| {
        server.get(&format!("/v1/analyses/{id}/files/{name}"), key)
    };

    for name in ["brief.md?assistant=blog", "brief.html?assistant=blog"] {
        assert!(file(&anns, name, &ann).body.contains(OWN_GUIDE), "{name}");
        assert_eq!(file(&bobs, name, &bob).status, 404);
        assert_eq!(file(&anns, name, &bob).status, 404);
    }
    assert!(file(&bobs, "brief.md", &bob).body.contains(KEYWORD));
    assert!(file(&bobs, "points.csv", &bob).body.lines().count() > 1);

    let visitor = server.sign_in(&ann);
    let link = format!("/analyses/{anns}/files/brief.html?assistant=blog");
    assert!(
        visitor
            .get(&format!("/analyses/{anns}"))
            .body
            .contains(&link)
    );
    assert!(visitor.get(&link).body.contains(OWN_GUIDE));
}

#[test]
fn an_agent_gets_the_points_and_changes_the_comparison_for_one_call() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    let mut client = Client::start(&bot);
    let request = json!({"keyword": KEYWORD, "urls": URLS, "exclude": [4], "hide": ["flour"]});
    let id = client.call("keyword_report", request).data["id"].take();
    let stored = || bot.json(&["history", "show", KEYWORD]);
    let report = stored();
    assert_eq!(report["pages"][3]["compared"], false);
    assert!(!field(report["terms"].as_array().unwrap(), "term").contains(&"flour"));
    let requests = web.requests("").len();

    let mut section = |name: &str, mut arguments: Value| {
        arguments["report"] = id.clone();
        arguments["section"] = name.into();
        client.call("keyword_report_section", arguments)
    };
    let quote = report["points"][0]["quote"]["text"].as_str().unwrap();
    let opening: Vec<&str> = quote.split(|c: char| c.is_ascii_punctuation()).collect();
    assert!(section("points", json!({})).holds(opening[0]), "{quote}");
    assert!(section("writers_brief", json!({})).holds(KEYWORD));
    assert!(section("comparison", json!({})).holds("from 3 pages"));
    assert!(section("comparison", json!({"include": [4]})).holds("from 4 pages"));
    assert!(
        section("summary", json!({"exclude": [9]}))
            .text
            .contains("no rank 9")
    );
    assert_eq!(stored(), report);
    assert_eq!(web.requests("").len(), requests);
}

#[test]
fn an_agent_earns_a_score_by_saying_something_and_none_by_copying() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    let mut client = Client::start(&bot);
    client.call("keyword_report", json!({"keyword": KEYWORD, "urls": URLS}));
    let report = bot.json(&["history", "show", KEYWORD]);
    let terms = field(report["terms"].as_array().unwrap(), "term");
    let mention = |term: &&str| format!("There is a lot that one could say about {term} here. ");
    let hollow: String = terms.iter().map(mention).collect();

    let [written, hollow, copied] = [DRAFT, &hollow, ARTICLES[1]]
        .map(|draft| client.call("score_draft", json!({"report": KEYWORD, "draft": draft})));
    let [written_score, hollow_score, copied_score] =
        [&written, &hollow, &copied].map(|answer| answer.data["score"].as_u64().unwrap());
    assert!(
        hollow_score * 2 < written_score,
        "{hollow_score} against {written_score}"
    );
    assert!(
        copied_score * 2 < written_score,
        "{copied_score} against {written_score}"
    );
    assert!(copied.holds("copied from #2"), "{copied:?}");
}

#[test]
fn an_off_topic_result_is_left_out_and_can_be_included_again() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    let stranger = crate::gateway::rivals::serve(&web).remove(0);
    let report = bot.json(&analyze(&[&stranger]));
    assert_eq!(report["pages"][4]["compared"], false);
    let reason = report["pages"][4]["left_out"].as_str().unwrap();
    assert!(reason.contains("topic"), "{reason}");
    let report = bot.json(&["history", "recompute", KEYWORD, "--include", "5"]);
    assert_eq!(report["pages"][4]["compared"], true);
}

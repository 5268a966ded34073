//! The tools over HTTP, with a customer's key.

use serde_json::{Value, json};

use super::client::{Answer, hello};
use super::searching;
use crate::service::{self, Server, customer};
use crate::support::{Reply, Web, article};

fn post(server: &Server, key: &str, path: &str, body: Value) -> service::Answer {
    let bearer = format!("Bearer {key}");
    let headers = [
        ("Host", "app.owner.test"),
        ("Authorization", &*bearer),
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    server.send("POST", path, &headers, body.to_string().as_bytes())
}

fn rpc(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

#[test]
fn fetch_and_search_are_served_under_the_daily_limit() {
    let web = Web::start();
    web.route("a.test/", Reply::html(article("alpha")));
    let bot = searching(&web, &["http://a.test/"]);
    let key = customer(&bot, "acme", &["--daily-pages", "2"]);
    let server = Server::start(&bot);
    let fetch = json!({ "url": "http://a.test/", "max_length": 14 });
    assert_eq!(
        post(&server, "wrong", "/v1/fetch", fetch.clone()).status,
        401
    );
    assert_eq!(
        post(
            &server,
            &key,
            "/v1/fetch",
            json!({ "url": "http://a.test/", "max_length": 0 })
        )
        .status,
        422
    );
    assert!(web.requests("").is_empty());

    let page = post(&server, &key, "/v1/fetch", fetch.clone()).json();
    assert_eq!(
        (&page["text"], &page["next_start_index"]),
        (&json!("# Keeping bees"), &json!(14))
    );
    let search = json!({ "query": "bees", "load": true });
    assert_eq!(
        post(&server, &key, "/v1/search", search.clone()).json()["results"][0]["page"]["cache"],
        "fresh"
    );

    let over = post(&server, &key, "/v1/fetch", fetch).json();
    assert!(over["outcome"] == "over_limit", "{over}");
    assert!(over["retry_at"].is_string(), "{over}");
    assert!(over["text"].is_null(), "{over}");
    let refused = post(&server, &key, "/v1/search", search);
    assert!(refused.status == 429, "{refused:?}");
    assert!(refused.headers.contains_key("retry-after"), "{refused:?}");
}

#[test]
fn each_mcp_request_acts_for_the_key_that_it_carries() {
    let web = Web::start();
    web.route("a.test/", Reply::html(article("alpha")));
    let bot = searching(&web, &[]);
    let [one, many] = [("one", "1"), ("many", "9")]
        .map(|(name, pages)| customer(&bot, name, &["--daily-pages", pages]));
    let server = Server::start(&bot);
    assert_eq!(
        post(&server, "wrong", "/mcp", rpc("initialize", hello())).status,
        401
    );
    let greeting = post(&server, &one, "/mcp", rpc("initialize", hello()));
    assert_eq!(greeting.json()["result"]["serverInfo"]["name"], "wellread");
    assert!(!greeting.headers.contains_key("mcp-session-id"));

    let call = rpc(
        "tools/call",
        json!({ "name": "web_fetch", "arguments": { "url": "http://a.test/" } }),
    );
    let outcome = |key: &String| {
        Answer::of(&post(&server, key, "/mcp", call.clone()).json()["result"]).data["outcome"]
            .take()
    };
    assert_eq!(
        [&one, &one, &many].map(outcome),
        ["read", "over_limit", "read"]
    );

    let bearer = format!("Bearer {many}");
    assert_eq!(
        server
            .send("GET", "/mcp", &[("Authorization", &bearer)], b"")
            .status,
        405
    );
    let from_a_page = [
        ("Authorization", &*bearer),
        ("Origin", "https://elsewhere.test"),
    ];
    assert_eq!(
        server
            .send("POST", "/mcp", &from_a_page, call.to_string().as_bytes())
            .status,
        403
    );
}

//! The HTTP API: its answers, errors and limits.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Answer, SKIPPED, Server, customer, three_sites};
use crate::support::{Bot, Reply, Web, article, field, on_both_databases};

const JSON: (&str, &str) = ("Content-Type", "application/json");

#[track_caller]
fn assert_problem(answer: &Answer, status: u16, detail: &str) {
    assert_eq!(
        (answer.status, &*answer.headers["content-type"]),
        (status, "application/problem+json"),
        "{answer:?}"
    );
    let problem = answer.json();
    assert!(problem["status"] == status, "{problem}");
    assert!(
        problem["detail"].as_str().unwrap().contains(detail),
        "{problem}"
    );
}

#[test]
fn an_analysis_is_followed_downloaded_and_counted_with_no_text_in_the_log() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.configure("[service]\nmetrics_token = 'scrapetoken'");
    let key = customer(&bot, "ann", &[]);
    let server = Server::start(&bot);
    let id = server.submit(&key, "abelhas ação", &three_sites(&web, "pageword"));
    let path = format!("/v1/analyses/{id}");
    let early = server.get(&path, &key).json();
    assert!(early["report"].is_null(), "{early}");
    assert!(early["progress"][2]["url"] == "http://c.test/", "{early}");

    let done = server.finished(&key, &id);
    assert_eq!(
        field(done["progress"].as_array().unwrap(), "outcome"),
        ["read"; 3]
    );
    assert_eq!(
        server
            .get(&format!("{path}/files/report.json"), &key)
            .json(),
        done["report"]
    );
    let file = server.get(&format!("{path}/files/pages.csv"), &key);
    assert!(file.body.contains("pageword"));
    assert!(file.headers["content-type"].starts_with("text/csv"));
    assert!(
        file.headers["content-disposition"].ends_with("''abelhas-a%C3%A7%C3%A3o-pages.csv"),
        "{file:?}"
    );
    assert!(
        server
            .post(
                &format!("{path}/score"),
                &key,
                json!({"draft": article("mine")})
            )
            .json()["draft"]
            .is_object()
    );
    assert_eq!(server.finished(&key, &id), done);
    let rebuilt = server
        .call(
            "PUT",
            &format!("{path}/choices"),
            &key,
            json!({"exclude": [1]}),
        )
        .json();
    assert_eq!(rebuilt["choices"]["exclude"], json!([1]));
    assert_eq!(server.get("/v1/account", &key).json()["used_today"], 3);

    assert_eq!(server.get("/metrics", &key).status, 401);
    let metrics = server.get("/metrics", "scrapetoken").body;
    for line in [
        r#"wellread_http_requests_total{route="/v1/analyses",status="202"} 1"#,
        r#"wellread_recent_site_requests{profile="analysis",status="200"} 3"#,
        "wellread_jobs 0",
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    server.get(&format!("/v1/analyses?keyword={key}"), &key);
    let log = server.log();
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        lines
            .iter()
            .any(|line| line["status"] == 202 && line["span"]["customer"].is_string()),
        "{log}"
    );
    assert!(
        [&key, "pageword", "abelhas", "scrapetoken"]
            .iter()
            .all(|secret| !log.contains(secret)),
        "{log}"
    );
}

#[test]
fn every_refusal_is_a_problem_that_names_its_cause() {
    on_both_databases(|_, bot| {
        let key = customer(&bot, "ann", &[]);
        let server = Server::start(&bot);
        let bearer = format!("bearer {key}");
        let send = |kind, body: &[u8]| {
            server.send(
                "POST",
                "/v1/analyses",
                &[("Authorization", &bearer), kind],
                body,
            )
        };
        let post = |body| server.post("/v1/analyses", &key, body);

        assert_problem(
            &server.send("GET", "/v1/analyses", &[], b""),
            401,
            "Authorization: Bearer",
        );
        assert_problem(&server.get("/v1/analyses", "wr_0"), 401, "wrong or revoked");
        assert_problem(
            &server.get("/v1/nothing", &key),
            404,
            "nothing at this address",
        );
        assert_problem(&server.get("/v1/analyses/%FF", &key), 400, "UTF-8");
        assert_problem(&server.get("/v1/analyses?keyword=%00", &key), 400, "NUL");
        assert_problem(&server.get("/v1/analyses?limit=201", &key), 400, "1 to 200");
        assert_problem(&server.get("/v1/analyses?cursor=x", &key), 422, "cursor");
        assert_problem(&server.get("/metrics", ""), 404, "metrics_token");
        assert_problem(
            &server.call("PUT", "/v1/analyses", &key, Value::Null),
            405,
            "method",
        );
        assert_problem(
            &send(("Content-Type", "text/plain"), b"{}"),
            415,
            "application/json",
        );
        assert_problem(&send(JSON, b"{\"keyword\":"), 400, "line 1");
        assert_problem(&send(JSON, b"[\"bees\"]"), 400, "JSON object");
        assert_problem(&send(JSON, &vec![b' '; (6 << 20) + 1]), 413, "6 MB");
        assert_problem(
            &post(json!({"keyword": "bees", "url": "x"})),
            422,
            "unknown field `url`",
        );
        assert_problem(
            &post(json!({"keyword": " ", "urls": SKIPPED})),
            422,
            "keyword is empty",
        );
        assert_problem(
            &post(json!({"keyword": "bees", "urls": vec!["http://a.test/"; 31]})),
            422,
            "limit is 30",
        );
        assert_problem(&post(json!({"keyword": "bees"})), 422, "no search provider");

        let marked = format!("\u{feff}{}", json!({"keyword": "be\0es", "urls": SKIPPED}));
        let accepted = send(
            ("Content-Type", "Application/JSON; charset=utf-8"),
            marked.as_bytes(),
        );
        assert_eq!(
            server.get(&accepted.headers["location"], &key).json()["keyword"],
            "bees"
        );
    });
}

#[test]
fn lists_are_paged_and_the_rate_is_limited_for_each_customer() {
    let bot = Bot::new(&Web::start());
    bot.configure("[service]\nrequests_per_minute = 10");
    let ann = customer(&bot, "ann", &[]);
    let bob = customer(&bot, "bob", &[]);
    let server = Server::start(&bot);
    let made: BTreeSet<String> = (0..5)
        .map(|_| server.submit(&ann, "bees", &SKIPPED))
        .collect();
    let mut listed = Vec::new();
    let mut cursor = Some(String::new());
    while let Some(after) = cursor {
        let page = server
            .get(&format!("/v1/analyses?limit=2&cursor={after}"), &ann)
            .json();
        listed.extend(
            field(page["items"].as_array().unwrap(), "id")
                .into_iter()
                .map(String::from),
        );
        cursor = page["next_cursor"].as_str().map(String::from);
    }
    assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (5, made));

    let refused = (0..20)
        .map(|_| server.get("/v1/account", &ann))
        .find(|answer| answer.status != 200)
        .unwrap();
    assert_problem(&refused, 429, "10 requests a minute");
    assert!((1..=6).contains(&refused.headers["retry-after"].parse::<u32>().unwrap()));
    assert_eq!(
        (
            server.get("/v1/account", &bob).status,
            server.sign_in(&ann).get("/").status
        ),
        (200, 200)
    );
}

#[test]
fn the_daily_limit_holds_across_servers_and_says_when_it_resets() {
    on_both_databases(|web, bot| {
        web.route("*/*", Reply::html(article("alpha")));
        let key = customer(&bot, "ann", &["--daily-pages", "3"]);
        let servers = [Server::start(&bot), Server::start(&bot)];
        let urls = |from: usize| {
            (from..from + 4)
                .map(|n| format!("http://s{n}.test/"))
                .collect::<Vec<_>>()
        };
        let ids = [0, 1].map(|n| servers[n].submit(&key, "bees", &urls(n * 4)));
        let pages = ids
            .map(|id| {
                servers[0].finished(&key, &id)["progress"]
                    .as_array()
                    .unwrap()
                    .clone()
            })
            .concat();
        let (read, over): (Vec<_>, Vec<_>) = pages
            .into_iter()
            .partition(|page| page["outcome"] == "read");
        assert_eq!(
            (read.len(), field(&over, "outcome")),
            (3, vec!["over_limit"; 5])
        );
        let resets_at = servers[1].get("/v1/account", &key).json()["resets_at"]
            .as_str()
            .unwrap()
            .to_owned();
        assert!(
            field(&over, "reason")
                .iter()
                .all(|reason| reason.contains(&resets_at)),
            "{over:?}"
        );
        assert_eq!(web.paths("").iter().filter(|path| *path == "/").count(), 3);
    });
}

#[test]
fn the_openapi_document_is_whole_and_every_route_in_it_needs_a_key() {
    let bot = Bot::new(&Web::start());
    let server = Server::start(&bot);
    let answer = server.get("/openapi.json", "");
    let document = answer.json();
    for rest in answer.body.split(r##""$ref":"#"##).skip(1) {
        let target = rest.split('"').next().unwrap();
        assert!(document.pointer(target).is_some(), "{target} is missing");
    }
    let mut names = BTreeSet::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            assert!(
                names.insert(operation["operationId"].to_string()),
                "{method} {path} repeats a name"
            );
            let status = server
                .send(
                    &method.to_uppercase(),
                    &path.replace(['{', '}'], ""),
                    &[],
                    b"",
                )
                .status;
            let expected = if path.starts_with("/v1/") {
                (401, true)
            } else {
                (200, false)
            };
            assert_eq!(
                (status, operation["security"].is_array()),
                expected,
                "{method} {path}"
            );
        }
    }
    assert!(names.contains("\"start_analysis\""));
}

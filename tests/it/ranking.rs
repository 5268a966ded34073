//! The five search providers, played on loopback.

use serde_json::{Value, json};
use wellread::Settings;
use wellread::internals::ranking::{Device, Import, Query, Ranking, search};

use crate::support::{Reply, Request, Web};

const KEY: &str = "login:s3cret-key";
const PROVIDERS: [&str; 5] = ["serper", "serpapi", "dataforseo", "brave", "searxng"];

fn reply(body: &Value) -> Reply {
    Reply::new("application/json", body.to_string())
}

/// A provider's reply with these results, one question and one related search.
fn results(provider: &str, ranks: std::ops::Range<usize>) -> Value {
    let item = |n| {
        let url = format!("https://s{n}.test/");
        json!({"type": "organic", "position": n, "rank_group": n, "score": 100 - n, "link": url, "url": url, "title": "A &amp; B"})
    };
    let ordered: Vec<Value> = ranks.map(item).collect();
    let mut items: Vec<Value> = ordered.iter().rev().cloned().collect();
    let (asked, related) = (
        json!([{"question": "Why?", "title": "Why?"}]),
        json!([{"query": "more"}]),
    );
    match provider {
        "serper" => json!({"organic": items, "peopleAlsoAsk": asked, "relatedSearches": related}),
        "serpapi" => {
            json!({"organic_results": items, "related_questions": asked, "related_searches": related})
        }
        "dataforseo" => {
            items.push(json!({"type": "people_also_ask", "items": asked}));
            items.push(json!({"type": "related_searches", "items": ["more"]}));
            items.push(json!({"type": "paid", "url": "https://advert.test/"}));
            json!({"status_code": 20000, "tasks": [{"status_code": 20000, "result": [{"items": items}]}]})
        }
        "brave" => json!({"type": "search", "web": {"results": ordered}}),
        _ => json!({"results": items, "suggestions": ["more"]}),
    }
}

async fn ask(
    provider: &str,
    replies: Vec<Reply>,
    query: &Query,
) -> (Result<Ranking, String>, Vec<Request>) {
    let web = Web::start();
    web.sequence("*/*", replies);
    let toml = format!(
        "[serp]\nprovider = '{provider}'\nendpoint = 'http://{}'\napi_key = '{KEY}'",
        web.address
    );
    let result = search(&Settings::from_toml(&toml).unwrap(), query).await;
    (result.map_err(|error| error.to_string()), web.requests(""))
}

#[tokio::test]
async fn each_provider_is_asked_in_its_own_way() {
    let (country, language) = (Some("BR".into()), Some("pt".into()));
    let query = Query {
        country,
        language,
        device: Device::Mobile,
        ..Query::new("c++ 100%")
    };
    let expected: [&[&str]; 5] = [
        &[
            "POST /search ",
            r#""q":"c++ 100%","gl":"br","hl":"pt","page":1"#,
            "x-api-key: login:s3cret-key",
        ],
        &[
            "GET /search.json?engine=google&q=c%2B%2B+100%25&gl=br&hl=pt&device=mobile&start=0&api_key=login%3As3cret-key",
        ],
        &[
            "POST /v3/serp/google/organic/live/advanced",
            r#"[{"keyword":"c%2B%2B 100%25","location_code":2076,"language_code":"pt","device":"mobile","depth":10}]"#,
            "authorization: Basic bG9naW46czNjcmV0LWtleQ==",
        ],
        &[
            "GET /res/v1/web/search?q=c%2B%2B+100%25&country=BR&search_lang=pt-br&count=20&offset=0",
            "x-subscription-token: login",
        ],
        &["GET /search?q=c%2B%2B+100%25&format=json&language=pt-BR&pageno=1"],
    ];
    for (provider, parts) in PROVIDERS.into_iter().zip(expected) {
        let body = results(provider, 1..11);
        let (ranking, requests) = ask(provider, vec![reply(&body)], &query).await;
        let (ranking, [request]) = (
            ranking.unwrap(),
            <[Request; 1]>::try_from(requests).unwrap(),
        );
        let headers: Vec<_> = request
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        let sent = format!(
            "{} {} {} {headers:?}",
            request.method,
            request.path,
            String::from_utf8_lossy(&request.body)
        );
        assert!(parts.iter().all(|part| sent.contains(part)), "{sent}");

        assert_eq!(
            (ranking.hits.len(), ranking.hits[0].url.as_str()),
            (10, "https://s1.test/"),
            "{provider}"
        );
        let is_google = !matches!(provider, "brave" | "searxng");
        assert_eq!(ranking.engine.as_deref() == Some("Google"), is_google);
        assert_eq!(
            ranking.questions,
            is_google.then(|| vec!["Why?".to_owned()])
        );
        assert_eq!(
            ranking.hits[0].title.as_deref() == Some("A & B"),
            provider == "brave"
        );
        let saved = Import::read(body.to_string().as_bytes(), "reply.json")
            .unwrap()
            .ranking(None)
            .unwrap();
        assert_eq!(saved.hits, ranking.hits);
    }
}

#[tokio::test]
async fn paging_drops_repeats_and_caps_paid_calls() {
    let query = Query {
        depth: 30,
        ..Query::new("tea")
    };
    let page = |ranks| reply(&results("serper", ranks));
    let (ranking, requests) = ask(
        "serper",
        vec![page(1..9), page(7..17), page(17..27), page(27..37)],
        &query,
    )
    .await;
    let urls: Vec<String> = ranking
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| hit.url)
        .collect();
    assert_eq!(
        urls,
        (1..=30)
            .map(|n| format!("https://s{n}.test/"))
            .collect::<Vec<_>>()
    );
    assert!(requests.len() == 4 && requests[3].body.ends_with(b"\"page\":4}"));

    let (ranking, requests) = ask("serper", vec![page(1..11)], &query).await;
    assert_eq!((ranking.unwrap().hits.len(), requests.len()), (10, 2));

    let ranking = ask("serper", vec![page(1..11), Reply::empty(500)], &query)
        .await
        .0
        .unwrap();
    assert!(
        ranking.hits.len() == 10
            && ranking.notes[0].starts_with("The ranking stops at 10 results: Serper failed")
    );
}

#[tokio::test]
async fn failures_are_told_apart_and_never_hold_the_key() {
    let task =
        |code: u32| json!({"status_code": 20000, "tasks": [{"status_code": code, "result": null}]});
    let cases = [
        (
            "serper",
            403,
            json!({"message": format!("Bad key {KEY}"), "statusCode": 403}),
            "rejected the API key",
        ),
        (
            "serper",
            400,
            json!({"message": "Not enough credits", "statusCode": 400}),
            "is out of credit",
        ),
        (
            "serper",
            400,
            json!({"message": "Query not allowed", "statusCode": 400}),
            "rejected the request",
        ),
        (
            "serper",
            200,
            json!("<html>"),
            "not a list of search results",
        ),
        (
            "serpapi",
            401,
            json!({"error": "Invalid API key s3cret-key."}),
            "rejected the API key",
        ),
        (
            "serpapi",
            429,
            json!({"error": "Your account has run out of searches."}),
            "is out of credit",
        ),
        (
            "serpapi",
            429,
            json!({"error": "Hourly throughput exceeded."}),
            "rate limit",
        ),
        (
            "serpapi",
            503,
            json!({"error": "No results could be had."}),
            "SerpApi failed",
        ),
        (
            "dataforseo",
            200,
            json!({"status_code": 40100}),
            "rejected the API key",
        ),
        ("dataforseo", 200, task(40200), "is out of credit"),
        ("dataforseo", 200, task(40202), "rate limit"),
        ("dataforseo", 200, task(40101), "DataForSEO failed"),
        (
            "brave",
            422,
            json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}),
            "rejected the API key",
        ),
        (
            "brave",
            422,
            json!({"error": {"code": "VALIDATION"}}),
            "rejected the request",
        ),
        (
            "searxng",
            403,
            json!("Forbidden"),
            "add `json` to `search.formats`",
        ),
        (
            "searxng",
            200,
            json!({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}),
            "google: CAPTCHA",
        ),
    ];
    for (provider, status, body, expected) in cases {
        let answer = reply(&body).status(status).header("Retry-After", "0");
        let (result, requests) = ask(provider, vec![answer], &Query::new("tea")).await;
        let message = result.unwrap_err();
        assert!(
            message.contains(expected) && !message.contains("s3cret"),
            "{message}"
        );
        assert_eq!(
            requests.len(),
            if expected == "rate limit" { 3 } else { 1 },
            "{message}"
        );
    }
}

#[tokio::test]
async fn an_empty_ranking_is_no_failure_and_an_opaque_link_keeps_its_rank() {
    let empty = [
        (
            "serpapi",
            json!({"search_metadata": {"status": "Success"}, "error": "Google has no results."}),
        ),
        (
            "dataforseo",
            json!({"status_code": 20000, "tasks": [{"status_code": 40102, "result": null}]}),
        ),
        ("brave", json!({"type": "search"})),
    ];
    for (provider, body) in empty {
        assert_eq!(
            ask(provider, vec![reply(&body)], &Query::new("tea"))
                .await
                .0
                .unwrap()
                .hits,
            []
        );
    }
    let links = [
        "/goto?url=abc",
        "https://www.google.com/goto?url=def",
        "https://a.test/?utm_source=x",
        "https://www.a.test/#top",
    ];
    let body = json!({"organic_results": links.map(|link| json!({"link": link}))});
    let ranking = ask("serpapi", vec![reply(&body)], &Query::new("tea"))
        .await
        .0
        .unwrap();
    assert_eq!(
        ranking
            .hits
            .iter()
            .map(|hit| hit.unresolved)
            .collect::<Vec<_>>(),
        [true, true, false]
    );
}

#[tokio::test]
async fn a_query_that_cannot_be_asked_costs_nothing() {
    let cases = [
        (Query::new(" "), "the keyword is empty"),
        (
            Query {
                depth: 31,
                ..Query::new("tea")
            },
            "from 1 to 30",
        ),
        (
            Query {
                country: Some("Brazil".into()),
                ..Query::new("tea")
            },
            "not a country code",
        ),
        (
            Query {
                language: Some("english".into()),
                ..Query::new("tea")
            },
            "not a language code",
        ),
    ];
    for (query, expected) in cases {
        let (result, requests) = ask("serper", vec![Reply::empty(500)], &query).await;
        assert!(result.unwrap_err().contains(expected) && requests.is_empty());
    }
}

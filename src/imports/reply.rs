//! One page of a search provider's results, live or saved. Every field but the address is optional.

use serde_json::Value;
use url::Url;

use super::failure::{Failure, FailureKind, dataforseo_status, unresponsive_engines};
use super::{Hit, Ranking, list};
use crate::settings::serp::Provider;
use crate::site::Site;
use crate::text::one_line;

/// Each provider's names for the blocks of a result page, under one name each.
const FEATURES: [(&str, &[&str]); 8] = [
    (
        "featured_snippet",
        &["answerBox", "answer_box", "featured_snippet"],
    ),
    ("ai_overview", &["ai_overview"]),
    (
        "knowledge_graph",
        &["knowledgeGraph", "knowledge_graph", "infobox", "infoboxes"],
    ),
    (
        "local_pack",
        &["places", "local_results", "local_pack", "locations"],
    ),
    (
        "shopping",
        &[
            "shopping",
            "shopping_results",
            "immersive_products",
            "popular_products",
        ],
    ),
    ("video", &["videos", "inline_videos", "video"]),
    ("top_stories", &["topStories", "top_stories", "news"]),
    ("discussions", &["discussions", "discussions_and_forums"]),
];

/// The results in a provider's reply, or the failure that it reports.
pub fn read_reply(provider: Provider, status: u16, body: &[u8]) -> Result<Ranking, Failure> {
    interpret(
        provider,
        status,
        &serde_json::from_slice(body).unwrap_or_default(),
    )
}

/// The ranking in a saved reply or a JSON list of addresses. `None` if the text is not JSON at all.
pub(super) fn saved(text: &str) -> Option<Result<Ranking, String>> {
    let body: Value = match (
        serde_json::from_str(text),
        text.trim_start().starts_with('{'),
    ) {
        (Ok(body @ (Value::Object(_) | Value::Array(_))), _) => body,
        (Err(error), true) => {
            return Some(Err(format!(
                "is not valid JSON ({error}); save the whole reply again"
            )));
        }
        _ => return None,
    };
    // Several pages of one search are saved as an array.
    let pages = body
        .as_array()
        .map_or(std::slice::from_ref(&body), Vec::as_slice);
    Some(pages.iter().try_fold(Ranking::listed([]), |earlier, page| {
        let mut page = saved_page(page)?;
        if earlier.hits.is_empty() {
            return Ok(page);
        }
        let mut all = earlier;
        all.hits.append(&mut page.hits);
        Ok(all)
    }))
}

fn saved_page(page: &Value) -> Result<Ranking, String> {
    if let Some(address) = [page, &page["url"], &page["link"]]
        .into_iter()
        .find_map(Value::as_str)
    {
        return Ok(Ranking::listed(list::in_line(address)));
    }
    let provider = author(page)
        .ok_or("is JSON, but not a reply of Serper, SerpApi, DataForSEO, Brave or SearXNG")?;
    let ranking =
        interpret(provider, 200, page).map_err(|failure| format!("holds no ranking: {failure}"))?;
    Ok(Ranking {
        source: format!("a saved {} reply", provider.name()),
        ..ranking
    })
}

/// The provider that writes replies of this shape.
fn author(body: &Value) -> Option<Provider> {
    let has = |keys: &[&str]| keys.iter().any(|key| !body[key].is_null());
    [
        (
            Provider::Serper,
            has(&["organic", "searchParameters", "statusCode"]),
        ),
        (
            Provider::SerpApi,
            has(&["organic_results", "search_metadata"]),
        ),
        (Provider::DataForSeo, has(&["tasks", "status_code"])),
        (
            Provider::Brave,
            has(&["web"]) || body["type"] == "search" || body["type"] == "ErrorResponse",
        ),
        (Provider::Searxng, body["results"].is_array()),
    ]
    .into_iter()
    .find_map(|(provider, matches)| matches.then_some(provider))
}

fn interpret(provider: Provider, status: u16, body: &Value) -> Result<Ranking, Failure> {
    if let Some(failure) = Failure::reported(provider, status, body) {
        return Err(failure);
    }
    let ranking = (author(body) == Some(provider)).then(|| match provider {
        Provider::Serper => Some(serper(body)),
        Provider::SerpApi => Some(serpapi(body)),
        Provider::DataForSeo => dataforseo(body),
        Provider::Brave => Some(brave(body)),
        Provider::Searxng => Some(searxng(body)),
    });
    let detail = "its answer is not a list of search results".into();
    let ranking = ranking.flatten().ok_or(Failure {
        provider,
        kind: FailureKind::Broken,
        detail,
    })?;
    Ok(Ranking {
        source: provider.name().into(),
        engine: Some(provider.engine().into()),
        ..ranking
    })
}

fn serper(body: &Value) -> Ranking {
    Ranking {
        hits: hits(
            ordered(items(&body["organic"]), |item| item["position"].as_f64()),
            "link",
            "snippet",
        ),
        questions: Some(texts(items(&body["peopleAlsoAsk"]), "question")),
        related_searches: Some(texts(items(&body["relatedSearches"]), "query")),
        features: blocks(body),
        ..Ranking::default()
    }
}

fn serpapi(body: &Value) -> Ranking {
    Ranking {
        hits: hits(
            ordered(items(&body["organic_results"]), |item| {
                item["position"].as_f64()
            }),
            "link",
            "snippet",
        ),
        questions: Some(texts(items(&body["related_questions"]), "question")),
        related_searches: Some(texts(items(&body["related_searches"]), "query")),
        features: blocks(body),
        ..Ranking::default()
    }
}

fn dataforseo(body: &Value) -> Option<Ranking> {
    let (code, message) = dataforseo_status(body);
    let result = &body["tasks"][0]["result"][0];
    if result.is_null() && code != Some(40_102) {
        return None;
    }
    let of_type =
        |kind: &'static str| items(&result["items"]).filter(move |item| item["type"] == kind);
    let inside = |kind| of_type(kind).flat_map(|block| items(&block["items"]));
    Some(Ranking {
        hits: hits(
            ordered(of_type("organic"), |item| item["rank_group"].as_f64()),
            "url",
            "description",
        ),
        questions: Some(texts(inside("people_also_ask"), "title")),
        related_searches: Some(inside("related_searches").filter_map(text).collect()),
        features: features(|name| of_type(name).next().is_some()),
        notes: Vec::from_iter(
            (code == Some(40_106))
                .then(|| format!("The ranking is partial: {}", one_line(&message))),
        ),
        ..Ranking::default()
    })
}

fn brave(body: &Value) -> Ranking {
    // Brave's text is HTML even when decorations are turned off.
    let plain = |html: String| {
        one_line(
            &scraper::Html::parse_fragment(&html)
                .root_element()
                .text()
                .collect::<String>(),
        )
    };
    let decoded = |hit: Hit| Hit {
        title: hit.title.map(plain),
        snippet: hit.snippet.map(plain),
        ..hit
    };
    let faq = &body["faq"]["results"];
    Ranking {
        hits: hits(items(&body["web"]["results"]), "url", "description")
            .into_iter()
            .map(decoded)
            .collect(),
        questions: faq.is_array().then(|| {
            texts(items(faq), "question")
                .into_iter()
                .map(plain)
                .collect()
        }),
        features: blocks(body),
        ..Ranking::default()
    }
}

fn searxng(body: &Value) -> Ranking {
    let missing = unresponsive_engines(body).map(|engines| one_line(&engines));
    Ranking {
        hits: hits(
            ordered(items(&body["results"]), |item| {
                item["score"].as_f64().map(|s| -s)
            }),
            "url",
            "content",
        ),
        related_searches: Some(items(&body["suggestions"]).filter_map(text).collect()),
        features: blocks(body),
        notes: Vec::from_iter(
            missing.map(|engines| format!("The ranking is partial: no answer from {engines}.")),
        ),
        ..Ranking::default()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Items by their rank, if every one of them has one.
fn ordered<'a>(
    items: impl Iterator<Item = &'a Value>,
    rank: impl Fn(&Value) -> Option<f64>,
) -> impl Iterator<Item = &'a Value> {
    let mut items: Vec<&Value> = items.collect();
    if items.iter().all(|item| rank(item).is_some()) {
        items.sort_by(|a, b| {
            rank(a)
                .unwrap_or_default()
                .total_cmp(&rank(b).unwrap_or_default())
        });
    }
    items.into_iter()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(one_line).filter(|text| !text.is_empty())
}

fn texts<'a>(items: impl Iterator<Item = &'a Value>, field: &str) -> Vec<String> {
    items.filter_map(|item| text(&item[field])).collect()
}

fn hits<'a>(items: impl Iterator<Item = &'a Value>, address: &str, snippet: &str) -> Vec<Hit> {
    let hit = |item: &Value| {
        let url = text(&item[address])?;
        Some(Hit {
            unresolved: is_opaque(&url),
            url,
            title: text(&item["title"]),
            snippet: text(&item[snippet]),
        })
    };
    items.filter_map(hit).collect()
}

/// Google's `/goto?url=…` holds an encrypted token where the address should be.
fn is_opaque(address: &str) -> bool {
    let is_goto =
        |url: Url| url.path() == "/goto" && Site::of(&url).as_str().starts_with("google.");
    address.starts_with('/') || crate::site::parse_address(address).is_ok_and(is_goto)
}

fn features(is_present: impl Fn(&'static str) -> bool) -> Vec<String> {
    let present = FEATURES
        .iter()
        .filter(|(_, names)| names.iter().any(|name| is_present(name)));
    present.map(|(feature, _)| (*feature).to_owned()).collect()
}

/// The features of a reply that gives each block a key of its own.
fn blocks(body: &Value) -> Vec<String> {
    features(|name| body[name].is_object() || !body[name][0].is_null())
}

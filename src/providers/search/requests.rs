//! How each provider is asked.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use http::Method;
use reqwest::RequestBuilder;
use serde_json::{Map, Value, json};

use super::{Device, Query, countries};
use crate::providers::client::Service;
use crate::settings::serp::Provider;

/// Google gives about this many results a page, whatever is asked for.
const GOOGLE_PAGE: usize = 10;
const BRAVE_PAGE: usize = 20;

pub fn base_address(provider: Provider) -> Option<&'static str> {
    match provider {
        Provider::Serper => Some("https://google.serper.dev"),
        Provider::SerpApi => Some("https://serpapi.com"),
        Provider::DataForSeo => Some("https://api.dataforseo.com"),
        Provider::Brave => Some("https://api.search.brave.com"),
        Provider::Searxng => None,
    }
}

/// The cap on paid calls for one search: one more than the depth needs, since pages come short.
pub fn most_pages(provider: Provider, depth: usize) -> usize {
    match provider {
        Provider::DataForSeo => 1,
        Provider::Brave => depth.div_ceil(BRAVE_PAGE) + 1,
        Provider::Serper | Provider::SerpApi | Provider::Searxng => depth.div_ceil(GOOGLE_PAGE) + 1,
    }
}

/// What the query asks for and the provider cannot give.
pub fn ignored(provider: Provider, query: &Query) -> Vec<String> {
    let has_devices = matches!(provider, Provider::SerpApi | Provider::DataForSeo);
    let device = query.device != Device::Desktop && !has_devices;
    let country =
        provider == Provider::Searxng && query.country.is_some() && query.language.is_none();
    let notes = [
        (device, "has no separate mobile ranking"),
        (country, "takes a country only with a language"),
    ];
    notes
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, what)| format!("{} {what}.", provider.name()))
        .collect()
}

/// The request for one page of results, counted from 0.
pub fn build(
    service: &Service,
    provider: Provider,
    key: &str,
    query: &Query,
    page: usize,
) -> RequestBuilder {
    let Query {
        keyword,
        country,
        language,
        ..
    } = query;
    let device = query.device.as_str();
    let get = |path, fields| service.request(Method::GET, path).query(&stated(fields));
    match provider {
        Provider::Serper => {
            let body =
                stated(json!({"q": keyword, "gl": country, "hl": language, "page": page + 1}));
            service
                .request(Method::POST, "search")
                .header("X-API-KEY", key)
                .json(&body)
        }
        Provider::SerpApi => get(
            "search.json",
            json!({
                "engine": "google", "q": keyword, "gl": country, "hl": language, "device": device,
                "start": page * GOOGLE_PAGE, "api_key": key,
            }),
        ),
        Provider::DataForSeo => {
            // The account page shows the credentials both as a pair and already encoded.
            let credentials = if key.contains(':') {
                STANDARD.encode(key)
            } else {
                key.to_owned()
            };
            let request = service.request(Method::POST, "v3/serp/google/organic/live/advanced");
            request
                .header("Authorization", format!("Basic {credentials}"))
                .json(&[dataforseo_task(query)])
        }
        Provider::Brave => {
            let fields = json!({
                "q": keyword, "country": country.as_deref().map(str::to_uppercase), "search_lang": brave_language(query),
                "count": BRAVE_PAGE, "offset": page, "text_decorations": false,
            });
            get("res/v1/web/search", fields)
                .header("X-Subscription-Token", key)
                .header("Accept", "application/json")
        }
        Provider::Searxng => get(
            "search",
            json!({"q": keyword, "format": "json", "language": searxng_language(query), "pageno": page + 1}),
        ),
    }
}

/// The fields of an object that have a value.
fn stated(fields: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = fields else {
        return Map::new();
    };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// DataForSEO requires a place and a language.
fn dataforseo_task(query: &Query) -> Value {
    // Google's id for a country is 2000 plus its ISO number.
    let location =
        countries::number(query.country.as_deref().unwrap_or("us")).map(|number| 2000 + number);
    let language = match (query.base_language(), is_traditional_chinese(query)) {
        (Some("zh"), true) => "zh-TW",
        (Some("zh"), false) => "zh-CN",
        (language, _) => language.unwrap_or("en"),
    };
    json!({
        "keyword": query.keyword.replace('%', "%25").replace('+', "%2B"),
        "location_code": location, "language_code": language, "device": query.device.as_str(), "depth": query.depth,
    })
}

/// Brave takes only the codes on its own list, on which some languages differ from ISO 639.
fn brave_language(query: &Query) -> Option<&str> {
    Some(match (query.base_language()?, region(query)) {
        ("pt", Some("pt")) => "pt-pt",
        ("pt", _) => "pt-br",
        ("en", Some("gb")) => "en-gb",
        ("zh", _) if is_traditional_chinese(query) => "zh-hant",
        ("zh", _) => "zh-hans",
        ("ja", _) => "jp",
        ("no", _) => "nb",
        (language, _) => language,
    })
}

/// SearXNG has no country of its own, but reads one from a tag like `pt-BR`.
fn searxng_language(query: &Query) -> Option<String> {
    let language = query.base_language()?;
    let region = region(query).filter(|region| region.len() == 2);
    Some(region.map_or(language.into(), |region| {
        format!("{language}-{}", region.to_uppercase())
    }))
}

/// What follows the language in its tag, or else the country.
fn region(query: &Query) -> Option<&str> {
    let own = query
        .language
        .as_deref()
        .and_then(|tag| tag.split_once('-'));
    own.map(|(_, region)| region).or(query.country.as_deref())
}

fn is_traditional_chinese(query: &Query) -> bool {
    matches!(region(query), Some("hant" | "tw" | "hk"))
}

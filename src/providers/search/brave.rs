//! Brave Search, which has an index of its own.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::failure::{Complaint, FailureKind};
use super::fields::{features_by_key, has_any, hits, items, string, texts};
use super::provider::{PageRequest, Provider};
use super::query::Query;
use crate::imports::Ranking;
use crate::text::one_line;

const PAGE_SIZE: usize = 20;

pub struct Brave;

impl Provider for Brave {
    fn name(&self) -> &'static str {
        "Brave"
    }

    fn engine(&self) -> &'static str {
        "Brave Search"
    }

    fn base_address(&self) -> Option<&'static str> {
        Some("https://api.search.brave.com")
    }

    fn page_size(&self) -> Option<usize> {
        Some(PAGE_SIZE)
    }

    fn request(&self, page: &PageRequest) -> RequestBuilder {
        let parameters = json!({
            "q": page.query.keyword,
            "country": page.query.country.as_deref().map(str::to_uppercase),
            "search_lang": language(page.query),
            "count": PAGE_SIZE,
            "offset": page.number,
            "text_decorations": false,
        });
        page.get("res/v1/web/search", parameters)
            .header("X-Subscription-Token", page.key)
            .header("Accept", "application/json")
    }

    fn wrote(&self, body: &Value) -> bool {
        has_any(body, &["web"]) || matches!(string(&body["type"]), "search" | "ErrorResponse")
    }

    fn complaint(&self, status: u16, body: &Value) -> Option<Complaint> {
        let error = &body["error"];
        let kind = match string(&error["code"]) {
            "SUBSCRIPTION_TOKEN_INVALID" | "SUBSCRIPTION_NOT_FOUND" => FailureKind::BadKey,
            "QUOTA_LIMITED" | "USAGE_LIMIT_EXCEEDED" => FailureKind::OutOfCredit,
            _ => FailureKind::of_repeated_status(status, &error["status"])?,
        };
        Some(kind.with_detail(string(&error["detail"])))
    }

    fn ranking(&self, body: &Value) -> Option<Ranking> {
        let mut hits = hits(items(&body["web"]["results"]), "url", "description");
        for hit in &mut hits {
            hit.title = hit.title.take().map(plain_text);
            hit.snippet = hit.snippet.take().map(plain_text);
        }
        let faq = &body["faq"]["results"];
        let questions = texts(items(faq), "question").into_iter().map(plain_text);
        Some(Ranking {
            hits,
            questions: faq.is_array().then(|| questions.collect()),
            features: features_by_key(body),
            ..Ranking::default()
        })
    }
}

/// Brave takes only the codes on its own list, on which some languages differ from ISO 639.
fn language(query: &Query) -> Option<&str> {
    Some(match (query.base_language()?, query.region()) {
        ("pt", Some("pt")) => "pt-pt",
        ("pt", _) => "pt-br",
        ("en", Some("gb")) => "en-gb",
        ("zh", _) if query.is_traditional_chinese() => "zh-hant",
        ("zh", _) => "zh-hans",
        ("ja", _) => "jp",
        ("no", _) => "nb",
        (language, _) => language,
    })
}

/// Brave's text is HTML even when decorations are turned off.
fn plain_text(html: String) -> String {
    let fragment = scraper::Html::parse_fragment(&html);
    one_line(&fragment.root_element().text().collect::<String>())
}

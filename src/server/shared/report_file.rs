//! A report as a file to download.

use axum::response::{IntoResponse, Response};
use http::header;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::report::Report;
use crate::report::formats::{self, Sheet};

/// Characters of the keyword in a file's name.
const LONGEST_NAME: usize = 60;

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub enum ReportFile {
    #[serde(rename = "report.html")]
    Html,
    #[serde(rename = "report.md")]
    Markdown,
    #[serde(rename = "report.json")]
    Json,
    #[serde(rename = "terms.csv")]
    Terms,
    #[serde(rename = "pages.csv")]
    Pages,
    #[serde(rename = "questions.csv")]
    Questions,
}

impl ReportFile {
    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().into()
    }

    pub fn of(self, report: &Report) -> Response {
        let sheet = |sheet| ("text/csv; charset=utf-8", formats::csv(report, sheet));
        let (media_type, body) = match self {
            Self::Html => ("text/html; charset=utf-8", formats::html(report)),
            Self::Markdown => ("text/markdown; charset=utf-8", formats::markdown(report)),
            Self::Json => ("application/json", format!("{:#}", json!(report))),
            Self::Terms => sheet(Sheet::Terms),
            Self::Pages => sheet(Sheet::Pages),
            Self::Questions => sheet(Sheet::Questions),
        };
        let name = self.name();
        let keyword: String = report.keyword.chars().take(LONGEST_NAME).collect();
        let words = keyword
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let prefix: String = words
            .map(|word| format!("{}-", utf8_percent_encode(word, NON_ALPHANUMERIC)))
            .collect();
        let disposition =
            format!("attachment; filename=\"{name}\"; filename*=UTF-8''{prefix}{name}");
        let headers = [
            (header::CONTENT_TYPE, media_type.to_owned()),
            (header::CONTENT_DISPOSITION, disposition),
        ];
        (headers, body).into_response()
    }
}

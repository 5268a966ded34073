//! Lists, a page at a time.

use axum::extract::{FromRequestParts, Query};
use http::StatusCode;
use http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Problem;

const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 200;

/// Which part of a list is wanted.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many items to give at most.
    #[param(minimum = 1, maximum = 200, default = 50, required = false)]
    #[serde(default = "default_limit")]
    pub limit: usize,
    /// The `next_cursor` of the page before.
    #[param(nullable = false)]
    pub cursor: Option<String>,
}

fn default_limit() -> usize {
    DEFAULT_LIMIT
}

impl<S: Sync> FromRequestParts<S> for Paging {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let refuse = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail);
        let Query(paging) = Query::<Self>::try_from_uri(&parts.uri)
            .map_err(|rejection| refuse(rejection.body_text()))?;
        if !(1..=MAX_LIMIT).contains(&paging.limit) {
            return Err(refuse(format!("`limit` must be from 1 to {MAX_LIMIT}")));
        }
        Ok(Self {
            cursor: paging.cursor.filter(|cursor| !cursor.is_empty()),
            ..paging
        })
    }
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct Paged<T> {
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page. Null on the last.
    pub next_cursor: Option<String>,
}

impl<T> Paged<T> {
    /// Makes a page from up to `limit + 1` items; the one too many only shows that there is a next page.
    pub fn new(mut items: Vec<T>, limit: usize, cursor_after: impl FnOnce(&T) -> String) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Self {
            next_cursor: items.last().filter(|_| has_more).map(cursor_after),
            items,
        }
    }
}

//! `/v1/fetch` and `/v1/search`.

use axum::extract::State;
use http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::server::shared::{App, Caller, Json, Problem};
use crate::web_tools::{Excerpt, FetchRequest, SearchRequest, SearchResults};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(web_fetch))
        .routes(routes!(web_search))
}

/// Read a page
#[utoipa::path(
    post,
    path = "/v1/fetch",
    tag = "gateway",
    request_body = FetchRequest,
    responses((
        status = 200,
        description = "The page, or in `outcome` why it was not read.",
        body = Excerpt
    ))
)]
async fn web_fetch(
    State(app): State<App>,
    caller: Caller,
    Json(request): Json<FetchRequest>,
) -> Result<Json<Excerpt>, Problem> {
    Ok(Json(app.gateway.fetch(&caller.customer, &request).await?))
}

/// Search the web
#[utoipa::path(
    post,
    path = "/v1/search",
    tag = "gateway",
    request_body = SearchRequest,
    responses(
        (status = 200, description = "The results.", body = SearchResults),
        (
            status = 502,
            description = "The search provider failed.",
            body = Problem,
            content_type = "application/problem+json"
        )
    )
)]
async fn web_search(
    State(app): State<App>,
    caller: Caller,
    Json(request): Json<SearchRequest>,
) -> Result<Json<SearchResults>, Problem> {
    app.gateway
        .search(&caller.customer, &request)
        .await?
        .map(Json)
        .map_err(|over_limit| {
            let wait = over_limit
                .retry_at()
                .and_then(|reset| (reset - chrono::Utc::now()).to_std().ok());
            Problem::new(StatusCode::TOO_MANY_REQUESTS, over_limit.to_string())
                .retry_after(wait.unwrap_or_default())
        })
}

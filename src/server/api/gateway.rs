//! `/v1/fetch`, `/v1/search` and `/mcp`.

use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::post;
use http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Caller, Json, Problem, read_body};
use crate::server::mcp::Server;
use crate::web_tools::{Excerpt, FetchRequest, SearchRequest, SearchResults};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(web_fetch))
        .routes(routes!(web_search))
        .route("/mcp", post(mcp))
}

/// Read a page
#[utoipa::path(post, path = "/v1/fetch", tag = "gateway", request_body = FetchRequest,
    responses((status = 200, description = "The page, or in `outcome` why it was not read.", body = Excerpt)))]
async fn web_fetch(
    State(app): State<App>,
    caller: Caller,
    Json(request): Json<FetchRequest>,
) -> Result<Json<Excerpt>, Problem> {
    Ok(Json(app.gateway.fetch(&caller.customer, &request).await?))
}

/// Search the web
#[utoipa::path(post, path = "/v1/search", tag = "gateway", request_body = SearchRequest, responses(
    (status = 200, description = "The results.", body = SearchResults),
    (status = 502, description = "The search provider failed.", body = Problem, content_type = "application/problem+json"),
))]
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

async fn mcp(
    State(app): State<App>,
    caller: Caller,
    request: Request,
) -> Result<Response, Problem> {
    // The body is read here, so that it is under the same limits of size and time as any other.
    let (parts, body) = request.into_parts();
    let request = Request::from_parts(parts, read_body(body).await?.into());
    let App {
        engine,
        gateway,
        knowledge,
        ..
    } = app;
    Ok(Server {
        engine,
        gateway,
        knowledge,
        customer: caller.customer,
    }
    .over_http(request)
    .await)
}

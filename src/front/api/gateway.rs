//! `/v1/fetch`, `/v1/search` and `/mcp`.

use utoipa_axum::router::OpenApiRouter;

use super::App;

pub fn routes(_app: &App) -> OpenApiRouter<App> {
    OpenApiRouter::new()
}

//! Writing a draft against a report.

use axum::Router;

use crate::front::api::App;

pub fn routes() -> Router<App> {
    Router::new()
}

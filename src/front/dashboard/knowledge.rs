//! An assistant's knowledge: reading a site, its pages, and search.

use axum::Router;

use crate::front::api::App;

pub fn routes() -> Router<App> {
    Router::new()
}

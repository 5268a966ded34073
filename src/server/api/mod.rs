//! The HTTP service: public pages, the customers' API under `/v1`, and the dashboard.

mod account;
mod analyses;
mod app;
mod assistants;
mod auth;
mod gateway;
mod json;
mod metrics;
mod observe;
mod openapi;
mod paging;
mod problem;
mod public;
mod report_file;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use utoipa_axum::router::OpenApiRouter;

pub use self::app::{App, Door};
pub use self::json::{Json, MAX_BODY, read_body};
pub use self::paging::{Paged, Paging};
pub use self::problem::Problem;
pub use self::report_file::ReportFile;
use super::dashboard;
pub use crate::admin::accounts::{Caller, Role};

pub fn router(app: App) -> Router {
    let (keyed, keyed_document) = OpenApiRouter::new()
        .merge(account::routes())
        .merge(analyses::routes())
        .merge(assistants::routes())
        .merge(gateway::routes())
        .route_layer(from_fn_with_state(app.clone(), auth::require_key))
        .split_for_parts();
    let (public, public_document) = public::routes().split_for_parts();
    keyed
        .merge(public)
        .merge(openapi::route(keyed_document, public_document))
        .merge(dashboard::routes(&app))
        .fallback(problem::no_such_route)
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app)
}

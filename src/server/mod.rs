//! The HTTP service. Each handler parses a request, calls one feature and formats the result; none
//! touches the database itself.
//!
//! There are three *fronts*, which do not import each other:
//!
//! - `api` is JSON for programs: `/v1` for customers, and a few public routes.
//! - `dashboard` is HTML for people: the customers' pages, and the bot's page for site owners.
//! - `mcp` is tools for AI agents, over HTTP or standard input and output.
//!
//! All three stand on `shared`. There, the *app* is the state that every handler gets, a *caller*
//! is whoever has shown a valid key, and a *problem* is an error as HTTP reports it. `observe`
//! wraps every request.

mod api;
mod dashboard;
pub mod mcp;
mod observe;
mod shared;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use http::StatusCode;

pub use self::shared::App;
use self::shared::{MAX_BODY, Problem};

/// Every route of the service.
pub fn router(app: App) -> Router {
    Router::new()
        .merge(api::routes(&app))
        .merge(dashboard::routes(&app))
        .merge(mcp::routes(&app))
        .fallback(no_such_route)
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app)
}

async fn no_such_route() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "there is nothing at this address")
}

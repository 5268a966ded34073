//! What anyone may ask for: the key directory, the bot's addresses, and health.

use axum::extract::State;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::get;
use chrono::Utc;
use http::{HeaderMap, StatusCode, Uri, header};
use ipnet::IpNet;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::metrics;
use crate::admin::health::{self, Health};
use crate::profile::{ANALYSIS, PROFILES};
use crate::protocols::signing;
use crate::server::shared::{App, Json, Problem, header_text};
use crate::settings::identity::{Bot, DIRECTORY_PATH};
use crate::time::show;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_addresses))
        .routes(routes!(get_health))
        .route(DIRECTORY_PATH, get(directory))
        .route("/metrics", get(metrics::scrape))
}

/// Signed for a configured origin, never for whatever host the request names.
async fn directory(
    State(app): State<App>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let host = header_text(&headers, header::HOST);
    let host = host
        .or(uri.authority().map(|authority| authority.as_str()))
        .unwrap_or_default();
    let settings = app.engine.settings();
    let mut bots = PROFILES.iter().map(|profile| settings.bot(profile));
    let bot = bots
        .find(|bot| is_served_at(bot, host))
        .unwrap_or_else(|| settings.bot(&ANALYSIS));
    let keys = app.engine.keyring(bot.profile).listed().await?;
    let (headers, body) = signing::directory(&keys, &bot.identity, Utc::now())?;
    Ok((AppendHeaders(headers), axum::body::Body::from(body)).into_response())
}

fn is_served_at(bot: &Bot, host: &str) -> bool {
    let default_port = if bot.identity.origin().starts_with("https:") {
        ":443"
    } else {
        ":80"
    };
    bot.identity
        .authority()
        .eq_ignore_ascii_case(host.strip_suffix(default_port).unwrap_or(host))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Addresses {
    #[schema(format = DateTime)]
    creation_time: String,
    prefixes: Vec<Prefix>,
}

#[derive(Serialize, ToSchema)]
enum Prefix {
    #[serde(rename = "ipv4Prefix")]
    V4(String),
    #[serde(rename = "ipv6Prefix")]
    V6(String),
}

/// List the addresses that the bot connects from
#[utoipa::path(
    get,
    path = "/bot/ips.json",
    tag = "public",
    responses((
        status = 200,
        description = "Address ranges, in the form that search engines use.",
        body = Addresses
    ))
)]
async fn get_addresses(State(app): State<App>) -> impl IntoResponse {
    let prefix = |range: &IpNet| match range.trunc() {
        IpNet::V4(range) => Prefix::V4(range.to_string()),
        IpNet::V6(range) => Prefix::V6(range.to_string()),
    };
    let egress = &app.engine.settings().identity.egress;
    let addresses = Addresses {
        creation_time: show(&Utc::now()),
        prefixes: egress.iter().map(prefix).collect(),
    };
    (
        [(header::CACHE_CONTROL, "public, max-age=3600")],
        Json(addresses),
    )
}

/// Say whether the service can keep its promises
#[utoipa::path(get, path = "/healthz", tag = "public", responses(
    (status = 200, description = "All is well.", body = Health),
    (status = 503, description = "One of the checks fails.", body = Health)))]
async fn get_health(State(app): State<App>) -> (StatusCode, Json<Health>) {
    let health = health::check(&app.engine).await;
    let status = if health.is_good() {
        StatusCode::OK
    } else {
        StatusCode::SERVICE_UNAVAILABLE
    };
    (status, Json(health))
}

//! Prometheus metrics. No label holds a customer, a site or an address.

use std::sync::atomic::AtomicI64;

use axum::extract::State;
use axum::response::IntoResponse;
use http::{HeaderMap, StatusCode, header};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use crate::admin::health;
use crate::error::{Error, Result};
use crate::ids::digest;
use crate::server::shared::{App, Labels, Problem, bearer};

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn scrape(
    State(app): State<App>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let Some(token) = &app.engine.settings().service.metrics_token else {
        return Err(Problem::new(
            StatusCode::NOT_FOUND,
            "metrics are served once service.metrics_token is set",
        ));
    };
    // Comparing digests leaks nothing through timing.
    let expected = digest(token.expose().as_bytes());
    if bearer(&headers).is_none_or(|given| digest(given.as_bytes()) != expected) {
        return Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "send service.metrics_token as the bearer token",
        ));
    }
    let mut registry = Registry::with_prefix("wellread");
    app.metrics.register(&mut registry);
    let is_up = register_fleet(&app, &mut registry).await.is_ok();
    registry.register(
        "database_up",
        "Whether the database answers",
        ConstGauge::new(i64::from(is_up)),
    );
    let mut text = String::new();
    encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}

/// Adds what is read from the database at each scrape, and so covers every process.
async fn register_fleet(app: &App, registry: &mut Registry) -> Result<()> {
    let activity = health::activity(&app.engine).await?;
    registry.register(
        "jobs",
        "Job steps that are queued, parked or running",
        ConstGauge::new(activity.job_steps),
    );
    let swept_at = activity.last_sweep.map_or(0, |time| time.timestamp());
    registry.register(
        "retention_last_success_timestamp_seconds",
        "The last full sweep",
        ConstGauge::new(swept_at),
    );
    let recent = Family::<Labels, Gauge<i64, AtomicI64>>::default();
    for (profile, status, count) in activity.recent_requests {
        let status = status.map_or_else(|| "none".into(), |status| status.to_string());
        recent
            .get_or_create(&vec![("profile", profile), ("status", status)])
            .set(count);
    }
    registry.register(
        "recent_site_requests",
        "Requests to sites in the last five minutes",
        recent,
    );
    Ok(())
}

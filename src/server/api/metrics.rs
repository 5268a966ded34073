//! Prometheus metrics. No label holds a customer, a site or an address.

use std::sync::atomic::AtomicI64;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use http::{HeaderMap, StatusCode, header};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::auth::bearer;
use super::{App, Problem};
use crate::error::{Error, Result};
use crate::ids::digest;
use crate::time::MINUTE;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

/// What this process counts. The rest is read from the database at each scrape, and so covers the whole fleet.
pub struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 9));
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(seconds),
        }
    }
}

impl Metrics {
    pub fn count_request(&self, route: String, status: u16, took: Duration) {
        self.requests
            .get_or_create(&vec![
                ("route", route.clone()),
                ("status", status.to_string()),
            ])
            .inc();
        self.seconds
            .get_or_create(&vec![("route", route)])
            .observe(took.as_secs_f64());
    }
}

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
    if bearer(&headers)
        .is_none_or(|given| digest(given.as_bytes()) != digest(token.expose().as_bytes()))
    {
        return Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "send service.metrics_token as the bearer token",
        ));
    }
    let mut registry = Registry::with_prefix("wellread");
    registry.register(
        "http_requests",
        "Requests that this process answered",
        app.metrics.requests.clone(),
    );
    registry.register(
        "http_request_seconds",
        "Time to answer",
        app.metrics.seconds.clone(),
    );
    let is_up = register_fleet(&app, &mut registry).await.is_ok();
    registry.register(
        "database_up",
        "Whether the database answers",
        ConstGauge::new(i64::from(is_up)),
    );
    let mut text = String::new();
    encode(&mut text, &registry).map_err(|error| Error::Internal(error.to_string()))?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}

async fn register_fleet(app: &App, registry: &mut Registry) -> Result<()> {
    let store = app.store();
    registry.register(
        "jobs",
        "Job steps that are queued, parked or running",
        ConstGauge::new(store.count_jobs(None).await?),
    );
    let swept_at = store
        .last_sweep()
        .await?
        .1
        .map_or(0, |time| time.timestamp());
    registry.register(
        "retention_last_success_timestamp_seconds",
        "The last full sweep",
        ConstGauge::new(swept_at),
    );
    let recent = Family::<Labels, Gauge<i64, AtomicI64>>::default();
    for (profile, status, count) in store.count_recent_requests(5 * MINUTE).await? {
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

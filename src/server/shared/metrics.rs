//! What this process counts about the requests that it answers.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// The buckets for the time to answer run from a millisecond to about a minute.
const FIRST_BUCKET_S: f64 = 0.001;
const BUCKET_GROWTH: f64 = 4.0;
const BUCKETS: u16 = 9;

pub type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds: fn() -> Histogram =
            || Histogram::new(exponential_buckets(FIRST_BUCKET_S, BUCKET_GROWTH, BUCKETS));
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(seconds),
        }
    }
}

impl Metrics {
    pub fn count_request(&self, route: String, status: u16, took: Duration) {
        let mut labels = vec![("route", route)];
        self.seconds
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn register(&self, registry: &mut Registry) {
        registry.register(
            "http_requests",
            "Requests that this process answered",
            self.requests.clone(),
        );
        registry.register(
            "http_request_seconds",
            "Time to answer",
            self.seconds.clone(),
        );
    }
}

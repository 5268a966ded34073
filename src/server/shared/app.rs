//! What all requests share.

use std::sync::Arc;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::Notify;

use super::Problem;
use super::metrics::Metrics;
use crate::ids::CustomerId;
use crate::knowledge::Knowledge;
use crate::reader::Engine;
use crate::web_tools::Gateway;

/// The features that handlers call. Clones share all state.
#[derive(Clone)]
pub struct App {
    pub engine: Engine,
    pub gateway: Gateway,
    pub knowledge: Knowledge,
    pub metrics: Arc<Metrics>,
    pub new_jobs: Arc<Notify>,
    rates: Arc<DefaultKeyedRateLimiter<(CustomerId, RateBucket)>>,
}

/// A customer has a request rate for each of these, so that a runaway script does not lock its
/// owner out of the dashboard.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RateBucket {
    Api,
    Dashboard,
}

impl App {
    pub fn new(engine: Engine, knowledge: Knowledge, new_jobs: Arc<Notify>) -> Self {
        let quota = Quota::per_minute(engine.settings().service.requests_per_minute);
        Self {
            gateway: Gateway::new(engine.clone()),
            engine,
            knowledge,
            metrics: Arc::default(),
            new_jobs,
            rates: Arc::new(DefaultKeyedRateLimiter::keyed(quota)),
        }
    }

    /// Spares new jobs the wait for the worker's next look at the queue.
    pub fn wake_worker(&self) {
        self.new_jobs.notify_one();
    }

    /// Counts one request against the customer's rate.
    pub fn admit(&self, customer: &CustomerId, bucket: RateBucket) -> Result<(), Problem> {
        self.rates
            .check_key(&(customer.clone(), bucket))
            .map_err(|refusal| {
                let limit = self.engine.settings().service.requests_per_minute;
                Problem::new(
                    http::StatusCode::TOO_MANY_REQUESTS,
                    format!("the limit is {limit} requests a minute"),
                )
                .retry_after(refusal.wait_time_from(self.rates.clock().now()))
            })
    }
}

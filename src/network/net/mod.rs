//! The only HTTP clients.

mod admission;
mod exchange;
pub mod headers;
pub mod hub;
pub mod model;
mod resolver;
pub mod service;

pub use self::admission::{Admitted, Screened};
pub use self::exchange::{Net, Resource, Response};

/// The innermost message of a client error, which says what happened and never holds the address.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

//! The only HTTP client for sites.

mod admission;
mod exchange;
mod resolver;

pub use self::admission::{Admitted, Screened};
pub use self::exchange::{Net, Resource, Response};

//! The main job: a ranking is fetched, its pages are read, and the report on them is built and kept.
//!
//! [`start`] does that as durable jobs and [`run`] in the caller's process. Both store the same rows, so the history
//! does not tell them apart.

mod brief;
mod history;
mod inline;
mod keeping;
mod material;
mod request;
mod revising;
mod steps;

pub use self::history::{
    Analysis, Filter, Listing, Progress, compare, delete, find, get, list, report,
};
pub use self::inline::{Event, Finished, run};
pub use self::request::{MAX_URLS, Own, Plan, Request};
pub use self::revising::{draft, recompute, save_draft, score};
pub use self::steps::{JOB_KIND, run_step, start};
pub use crate::store::analyses::{Overview, Status};

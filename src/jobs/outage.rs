//! A database error costs a job an attempt only if the database is up and refuses the job's query.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Connections that a restart has cut keep failing for a little while after it.
const AFTERMATH: Duration = Duration::from_secs(30);

/// When the queue's own queries last failed.
#[derive(Default)]
pub struct Outage(Mutex<Option<Instant>>);

impl Outage {
    pub fn note(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    pub fn is_recent(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_some_and(|at| at.elapsed() < AFTERMATH)
    }
}

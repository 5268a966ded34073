//! A queue per key within this process, so that only its head asks the database.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OwnedMutexGuard;

type Lock = Arc<tokio::sync::Mutex<()>>;

#[derive(Clone, Default)]
struct Queue {
    /// Batch work passes this first, so a waiting caller is never behind more than one of it.
    outer: Lock,
    /// Held by the head.
    inner: Lock,
    members: usize,
}

#[derive(Clone, Default)]
pub struct Queues(Arc<Mutex<HashMap<String, Queue>>>);

/// The head of a queue. Dropping it lets the next one in.
pub struct Head {
    // Dropped in this order, so that a waiting caller gets `inner` before batch work can ask for
    // it.
    inner: Option<OwnedMutexGuard<()>>,
    outer: Option<OwnedMutexGuard<()>>,
    queues: Queues,
    key: String,
}

impl Queues {
    /// Waits to become the head of `key`'s queue. An urgent caller goes ahead of batch work.
    pub async fn join(&self, key: &str, is_urgent: bool) -> Head {
        let queue = {
            let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let queue = queues.entry(key.into()).or_default();
            queue.members += 1;
            queue.clone()
        };
        // Made before the wait, so that a caller who leaves the queue is counted out.
        let mut head = Head {
            inner: None,
            outer: None,
            queues: self.clone(),
            key: key.into(),
        };
        if !is_urgent {
            head.outer = Some(queue.outer.lock_owned().await);
        }
        head.inner = Some(queue.inner.lock_owned().await);
        head
    }

    pub fn is_empty(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_empty()
    }
}

impl Drop for Head {
    fn drop(&mut self) {
        let mut queues = self.queues.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_last = queues.get_mut(&self.key).is_some_and(|queue| {
            queue.members -= 1;
            queue.members == 0
        });
        if is_last {
            queues.remove(&self.key);
        }
    }
}

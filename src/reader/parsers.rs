//! The threads that parse bodies, one for each core.
//!
//! Tokio's blocking pool would pass this work around its many threads, and the allocator would keep
//! a page's worth of memory for each of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};

use tokio::sync::oneshot;

use crate::outcome::Cause;

type Work = Box<dyn FnOnce() + Send>;

/// The threads end when this is dropped.
pub struct Parsers(mpsc::Sender<Work>);

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Parsers {
    pub fn start() -> Self {
        let (sender, queue) = mpsc::channel::<Work>();
        let queue = Arc::new(Mutex::new(queue));
        for queue in std::iter::repeat_n(queue, cores()) {
            let next = move || queue.lock().ok()?.recv().ok();
            std::thread::spawn(move || {
                while let Some(work) = next() {
                    // After a panic the work's caller finds its channel closed.
                    let _ = catch_unwind(AssertUnwindSafe(work));
                }
            });
        }
        Self(sender)
    }

    /// If the work panics, its page fails alone.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Cause> {
        let (caller, result) = oneshot::channel();
        drop(self.0.send(Box::new(move || drop(caller.send(work())))));
        result.await.map_err(|_| Cause::Unreadable {
            problem: "the parser failed on it".into(),
        })
    }
}

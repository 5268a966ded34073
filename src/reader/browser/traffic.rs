//! One render's downloads: how many may be made, and whether any is under way.

use std::sync::Mutex;

use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::pipe::lock;
use super::{Limit, LoadedFile};

pub struct Traffic {
    most: u16,
    /// A permit for each download that may still reach a site. One that the cache answers gives its
    /// permit back.
    budget: Semaphore,
    counts: Mutex<Counts>,
}

struct Counts {
    under_way: usize,
    last_ended: Instant,
    spent: u16,
    too_many: bool,
    tried_to_leave: bool,
}

impl Traffic {
    pub fn new(most: u16) -> Self {
        let counts = Counts {
            under_way: 0,
            last_ended: Instant::now(),
            spent: 0,
            too_many: false,
            tried_to_leave: false,
        };
        Self {
            most,
            budget: Semaphore::new(most.into()),
            counts: Mutex::new(counts),
        }
    }

    /// Runs a download, if the budget allows another.
    pub async fn download(
        &self,
        download: impl Future<Output = Option<LoadedFile>>,
    ) -> Option<LoadedFile> {
        let Ok(permit) = self.budget.acquire().await else {
            self.note_too_many();
            return None;
        };
        lock(&self.counts).under_way += 1;
        let file = download.await;
        let mut counts = lock(&self.counts);
        counts.under_way -= 1;
        counts.last_ended = Instant::now();
        if !file.as_ref().is_some_and(|file| file.cached) {
            permit.forget();
            counts.spent += 1;
        }
        if counts.spent == self.most {
            self.budget.close();
        }
        file
    }

    /// When the last download ended, unless one is under way.
    pub fn idle_since(&self) -> Option<Instant> {
        let counts = lock(&self.counts);
        (counts.under_way == 0).then_some(counts.last_ended)
    }

    /// The page itself counts as the first download.
    pub fn note_opened(&self) {
        lock(&self.counts).last_ended = Instant::now();
    }

    pub fn note_too_many(&self) {
        lock(&self.counts).too_many = true;
    }

    /// The limit on requests, if one was failed because of it.
    pub fn limit(&self) -> Option<Limit> {
        lock(&self.counts)
            .too_many
            .then_some(Limit::Requests(self.most))
    }

    pub fn note_leaving(&self) {
        lock(&self.counts).tried_to_leave = true;
    }

    pub fn tried_to_leave(&self) -> bool {
        lock(&self.counts).tried_to_leave
    }
}

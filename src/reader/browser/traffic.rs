//! One render's downloads: how many may be made, and whether any is under way.

use std::sync::Mutex;

use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::pipe::lock;
use super::{Limit, Loaded};

pub struct Traffic {
    most: u16,
    /// A permit for each download that may still reach a site. One that the cache answers gives its permit back.
    budget: Semaphore,
    state: Mutex<State>,
}

struct State {
    under_way: usize,
    last_ended: Instant,
    spent: u16,
    too_many: bool,
    tried_to_leave: bool,
}

impl Traffic {
    pub fn new(most: u16) -> Self {
        let state = State {
            under_way: 0,
            last_ended: Instant::now(),
            spent: 0,
            too_many: false,
            tried_to_leave: false,
        };
        Self {
            most,
            budget: Semaphore::new(most.into()),
            state: Mutex::new(state),
        }
    }

    /// Runs a download, if the budget allows another.
    pub async fn download(&self, download: impl Future<Output = Option<Loaded>>) -> Option<Loaded> {
        let Ok(permit) = self.budget.acquire().await else {
            self.note_too_many();
            return None;
        };
        lock(&self.state).under_way += 1;
        let file = download.await;
        let mut state = lock(&self.state);
        state.under_way -= 1;
        state.last_ended = Instant::now();
        if !file.as_ref().is_some_and(|file| file.cached) {
            permit.forget();
            state.spent += 1;
        }
        if state.spent == self.most {
            self.budget.close();
        }
        file
    }

    /// When the last download ended, unless one is under way.
    pub fn idle_since(&self) -> Option<Instant> {
        let state = lock(&self.state);
        (state.under_way == 0).then_some(state.last_ended)
    }

    /// The page itself counts as the first download.
    pub fn note_opened(&self) {
        lock(&self.state).last_ended = Instant::now();
    }

    pub fn note_too_many(&self) {
        lock(&self.state).too_many = true;
    }

    /// The limit on requests, if one was failed because of it.
    pub fn limit(&self) -> Option<Limit> {
        lock(&self.state)
            .too_many
            .then_some(Limit::Requests(self.most))
    }

    pub fn note_leaving(&self) {
        lock(&self.state).tried_to_leave = true;
    }

    pub fn tried_to_leave(&self) -> bool {
        lock(&self.state).tried_to_leave
    }
}

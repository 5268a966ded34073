//! A command reads each host's pages in rank order, so that a site which asks for a long wait
//! halfway through costs the last ranks and not the first.

use tokio::sync::Notify;

use super::page_record::PageRecord;
use crate::error::Result;
use crate::site::{Host, parse_address};
use crate::store::Store;
use crate::store::analyses::{AnalysisHandle, PageState};

/// Shared by the page jobs of one command, which all run at once in its process.
#[derive(Default)]
pub struct HostOrder {
    page_ended: Notify,
}

impl HostOrder {
    /// Returns when no better-ranked page of this page's host is still to be read.
    pub async fn wait_for_better_ranks(
        &self,
        store: &Store,
        analysis: &AnalysisHandle,
        page: &PageRecord,
    ) -> Result<()> {
        let host_of = |page: &PageRecord| parse_address(&page.url).ok().map(|url| Host::of(&url));
        let host = host_of(page);
        let goes_first = |other: &PageRecord| {
            other.rank < page.rank && other.state == PageState::Pending && host_of(other) == host
        };
        loop {
            // Made before the query, so that a page which ends meanwhile is not missed.
            let page_ended = self.page_ended.notified();
            let pages: Vec<PageRecord> = store.analysis_pages(analysis).await?;
            if !pages.iter().any(goes_first) {
                return Ok(());
            }
            page_ended.await;
        }
    }

    pub fn note_page_ended(&self) {
        self.page_ended.notify_waiters();
    }
}

//! The reader, for other Rust programs.

use tokio::time::Instant;

use crate::error::public::Result;
use crate::ids::CustomerId;
use crate::profile::GATEWAY;
use crate::reader::{Engine, Page, ReadRequest};
use crate::settings::Settings;

/// Reads pages with every promise kept. It shares its pace, cache and records with every other
/// process on the same database. Clones share one set of connections; all methods need a Tokio
/// runtime.
#[derive(Clone)]
pub struct Reader(Engine);

impl Reader {
    /// Opens the settings' database, which is created and migrated if need be.
    pub async fn open(settings: Settings) -> Result<Self> {
        Ok(Self(Engine::open(settings).await?))
    }

    /// Reads one page as `web_fetch` does, within 20 seconds. Whatever is wrong with the page is in
    /// [`Page::outcome`]; an error means that the installation cannot read any.
    pub async fn fetch(&self, address: &str) -> Result<Page> {
        let deadline = Instant::now() + GATEWAY.longest_wait;
        let request = ReadRequest::until(&GATEWAY, CustomerId::operator(), deadline);
        Ok(self.0.read(address, &request).await?)
    }

    /// Finishes the requests in flight, puts them on record and closes the database.
    pub async fn close(self) {
        self.0.close().await;
    }
}

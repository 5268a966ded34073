//! Reads one address, keeping every promise on the way.
//!
//! `read` follows redirects hop by hop. Each hop passes the `gate` under its site's `rules`, is looked up in the
//! `cache`, and is otherwise requested and handed to `answer`, which makes sealed text of it.

mod answer;
mod batch;
pub mod browser;
mod cache;
mod download;
mod gate;
mod hop;
pub mod keys;
pub mod lease;
pub mod net;
mod parsers;
mod read;
mod request;
mod rules;
mod scripts;

use std::sync::Arc;

pub use self::download::Download;
use self::parsers::Parsers;
pub use self::request::ReadRequest;
pub use crate::consent::Page;
use crate::error::Result;
use crate::outcome::Cause;
use crate::profile::{PROFILES, Profile};
use crate::reader::browser::Browser;
use crate::reader::keys::Keyring;
use crate::reader::lease::{Leases, Stop};
use crate::reader::net::Net;
pub use crate::reader::net::Resource;
use crate::settings::Settings;
use crate::settings::identity::Bot;
use crate::store::Store;

/// The reader. Clones share its connections and queues.
#[derive(Clone)]
pub struct Engine(Arc<Parts>);

struct Parts {
    settings: Settings,
    store: Store,
    leases: Leases,
    net: Net,
    browser: Browser,
    bots: Vec<(Bot, Keyring)>,
    parsers: Parsers,
}

impl Engine {
    /// Opens the database, which is created and migrated if need be.
    pub async fn open(settings: Settings) -> Result<Self> {
        let store = Store::open(settings.database.expose()).await?;
        let leases = Leases::new(store.clone());
        let with_keys = |bot: Bot| {
            let keyring = Keyring::new(&bot, store.clone());
            (bot, keyring)
        };
        let bots = PROFILES
            .iter()
            .map(|profile| with_keys(settings.bot(profile)))
            .collect();
        Ok(Self(Arc::new(Parts {
            net: Net::new(&settings.network, store.clone(), leases.clone()),
            browser: Browser::new(&settings.browser),
            parsers: Parsers::start(),
            bots,
            settings,
            store,
            leases,
        })))
    }

    /// Waits for the requests in flight, puts them on record and closes the database.
    pub async fn close(&self) {
        self.0.leases.drain().await;
        self.0.store.close().await;
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn bot(&self, profile: &Profile) -> &Bot {
        &self.bot_and_keys(profile).0
    }

    pub(crate) fn keyring(&self, profile: &Profile) -> &Keyring {
        &self.bot_and_keys(profile).1
    }

    fn bot_and_keys(&self, profile: &Profile) -> &(Bot, Keyring) {
        self.0
            .bots
            .iter()
            .find(|(bot, _)| bot.profile.name == profile.name)
            .expect("every profile has a bot")
    }
}

/// Parts what is wrong with the installation from what is wrong with the page.
fn settle<T>(result: Result<T, Stop>) -> Result<Result<T, Cause>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Page(cause)) => Ok(Err(cause)),
        Err(Stop::Fault(error)) => Err(error),
    }
}

//! The signing keys: files in a folder, checked against the history that the database holds for the
//! whole fleet.
//!
//! A key is **published** in the directory that sites fetch, becomes **active** and signs once
//! their cached copies have expired, is **retiring** for a day after its successor has taken over,
//! and is then **retired**. A **revoked** key leaves the directory at once. These states are never
//! stored: a key's **standing** follows from the `history` of publications and revocations.
//!
//! The private keys are only in the `folder`. The history is in the folder and in the database, so
//! a machine whose keys differ from the fleet's knows that it must not sign.

mod error;
mod folder;
mod history;

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use self::error::KeyError;
use self::folder::{KeyFolder, Stamp};
use self::history::{Event, History};
pub use self::history::{Standing, State};
use crate::error::{Error, Result};
use crate::protocols::signing::{DIRECTORY_MAX_AGE, Key};
use crate::settings::identity::Bot;
use crate::store::Store;
use crate::time::{HOUR, Time};

/// A change in this folder is seen at once; one made on another machine, within this time.
const RECHECK: Duration = Duration::from_secs(1);
/// Added to the directory's cache lifetime, for a new key to reach every machine that serves the
/// directory.
const SPREAD: Duration = HOUR;

/// One set of keys.
pub struct Keyring {
    folder: KeyFolder,
    name: &'static str,
    store: Store,
    signing: Mutex<Option<CheckedKey>>,
}

/// The active key, as it was when the folder and the database were last compared.
struct CheckedKey {
    key: Key,
    checked: Instant,
    stamp: Option<Stamp>,
}

/// The published history at one moment.
struct HistoryView {
    history: History,
    now: Time,
}

impl Keyring {
    pub fn new(bot: &Bot, store: Store) -> Self {
        Self {
            folder: KeyFolder(bot.keys.clone()),
            name: bot.key_set,
            store,
            signing: Mutex::default(),
        }
    }

    /// The active key. The first one is made on first use.
    pub async fn signing_key(&self) -> Result<Key> {
        let mut signing = self.signing.lock().await;
        let stamp = self.folder.stamp();
        if let Some(known) = signing
            .as_ref()
            .filter(|known| known.stamp == stamp && known.checked.elapsed() < RECHECK)
        {
            return Ok(known.key.clone());
        }
        let key = self.listed().await?.swap_remove(0);
        *signing = Some(CheckedKey {
            key: key.clone(),
            checked: Instant::now(),
            stamp,
        });
        Ok(key)
    }

    /// The keys of the directory, the active one first.
    pub async fn listed(&self) -> Result<Vec<Key>> {
        // A revocation can take a file away between the two reads; the second history then no
        // longer lists it.
        match self.load(&self.view().await?) {
            Err(_) => self.load(&self.view().await?),
            keys => keys,
        }
    }

    /// Reads the listed keys from the folder.
    fn load(&self, view: &HistoryView) -> Result<Vec<Key>> {
        let standings = view.history.standings(view.now);
        if standings
            .first()
            .is_none_or(|first| first.state != State::Active)
        {
            return Err(KeyError::NoneActive.into());
        }
        let is_current = self
            .folder
            .history()?
            .is_some_and(|own| own == view.history);
        let load = |standing: &Standing| match self.folder.key(&standing.key_id) {
            Err(_) if !is_current => Err(self.differs()),
            key => key,
        };
        standings
            .iter()
            .filter(|standing| standing.state.is_listed())
            .map(load)
            .collect()
    }

    /// Every key that there has been.
    pub async fn standings(&self) -> Result<Vec<Standing>> {
        self.view()
            .await
            .map(|view| view.history.standings(view.now))
    }

    /// Publishes a new key. It signs once cached directories have expired or, if `at_once`, from
    /// now.
    pub async fn rotate(&self, at_once: bool) -> Result<Standing> {
        let key = Key::generate();
        let wait = if at_once {
            Duration::ZERO
        } else {
            DIRECTORY_MAX_AGE + SPREAD
        };
        let standings = self.change(|view| {
            let standings = view.history.standings(view.now);
            let waiting = standings.iter().find(|key| key.state == State::Published);
            match waiting {
                Some(waiting) if !at_once => Err(Error::Input(format!(
                    "key {} is already published and signs from {}; use `--now` for a key that \
                     signs at once",
                    waiting.key_id,
                    crate::time::show(&waiting.signs_from)
                ))),
                _ => self.publication(&key, view.now, wait),
            }
        });
        let new = standings
            .await?
            .into_iter()
            .find(|standing| standing.key_id == key.id());
        new.ok_or_else(|| Error::internal("the new key is not in the history"))
    }

    /// Takes a key out of the directory and deletes it.
    pub async fn revoke(&self, key_id: &str) -> Result<()> {
        let revocation =
            |view: &HistoryView| {
                let standings = view.history.standings(view.now);
                let standing = standings.iter().find(|key| key.key_id == key_id);
                match standing.map(|standing| standing.state) {
                None => Err(Error::NotFound(format!(
                    "there is no key {key_id:?}; `wellread keys list` shows the ids"
                ))),
                Some(State::Active) => Err(Error::Input(
                    "this key is the one that signs; run `wellread keys rotate --now` first, then \
                     revoke it".into(),
                )),
                Some(_) => Ok(Event::Revoked { key: key_id.into(), at: view.now }),
            }
            };
        self.change(revocation).await?;
        Ok(())
    }

    /// Starts a new history with a new key, for keys that are lost or damaged. Sites that have
    /// cached the old directory cannot verify requests until it expires.
    pub async fn reset(&self) -> Result<String> {
        let _lock = self.folder.lock().await?;
        let (now, published) = self.store.key_history(self.name).await?;
        let key = Key::generate();
        let history = History {
            events: vec![self.publication(&key, now, Duration::ZERO)?],
        };
        self.folder.write_history(&history)?;
        self.publish(published.as_deref(), &history).await?;
        Ok(key.id().into())
    }

    /// Deletes the files of keys that are no longer listed.
    pub async fn prune(&self) -> Result<()> {
        let (now, _) = self.store.key_history(self.name).await?;
        let standings = self.folder.history()?.unwrap_or_default().standings(now);
        for standing in standings {
            if !standing.state.is_listed() {
                self.folder.remove_key(&standing.key_id)?;
            }
        }
        Ok(())
    }

    /// Adds one event to the history, in the folder and then in the database.
    async fn change(
        &self,
        event: impl FnOnce(&HistoryView) -> Result<Event>,
    ) -> Result<Vec<Standing>> {
        // This may make the first key, which takes the lock itself.
        self.view().await?;
        let _lock = self.folder.lock().await?;
        let mut view = self.view().await?;
        if self.folder.history()?.as_ref() != Some(&view.history) {
            return Err(self.differs());
        }
        let event = event(&view)?;
        view.history.events.push(event);
        self.folder.write_history(&view.history)?;
        // If the process dies here, the next use of the folder publishes the change.
        let view = self.view().await?;
        self.prune().await?;
        Ok(view.history.standings(view.now))
    }

    /// Writes a key's file, and gives the event by which it signs after `wait`.
    fn publication(&self, key: &Key, now: Time, wait: Duration) -> Result<Event> {
        self.folder.write_key(key)?;
        Ok(Event::Published {
            key: key.id().into(),
            at: now,
            signs_from: now + wait,
        })
    }

    /// The published history, brought up to date with this folder's if that is ahead of it.
    async fn view(&self) -> Result<HistoryView> {
        loop {
            // The database is read first: a folder is always written before it, so it cannot then
            // seem to lag.
            let (now, text) = self.store.key_history(self.name).await?;
            let published = text
                .as_deref()
                .map(serde_json::from_str::<History>)
                .transpose();
            let published =
                published.map_err(|error| Error::damaged("the history of the keys", error))?;
            match (self.folder.history()?, published) {
                (None, None) => self.make_first(now).await?,
                (Some(own), Some(history)) if history.starts_with(&own) => {
                    return Ok(HistoryView { history, now });
                }
                (Some(own), published)
                    if own.starts_with(&published.clone().unwrap_or_default()) =>
                {
                    self.publish(text.as_deref(), &own).await?;
                }
                // A folder that holds the published keys but no history, such as a mounted secret,
                // is enough.
                (None, Some(history)) => return Ok(HistoryView { history, now }),
                (Some(_), _) => return Err(self.differs()),
            }
        }
    }

    /// Starts a history, unless another process just has.
    async fn make_first(&self, now: Time) -> Result<()> {
        let _lock = self.folder.lock().await?;
        if self.folder.history()?.is_some() {
            return Ok(());
        }
        let key = self.folder.lone_key()?.unwrap_or_else(Key::generate);
        self.folder.write_history(&History {
            events: vec![self.publication(&key, now, Duration::ZERO)?],
        })
    }

    async fn publish(&self, expected: Option<&str>, history: &History) -> Result<bool> {
        self.store
            .publish_key_history(self.name, expected, &serde_json::json!(history).to_string())
            .await
    }

    fn differs(&self) -> Error {
        let folder = self.folder.0.clone();
        KeyError::NotThePublished { folder }.into()
    }
}

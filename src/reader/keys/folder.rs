//! The files of a key set. Each is written whole or not at all, and a key before the history that names it.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;

use super::history::History;
use crate::error::{Error, Result};
use crate::protocols::signing::Key;

const HISTORY: &str = "keyring.json";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// Keeps other processes from changing the folder until the handle is dropped. Makes the folder if need be.
    pub async fn lock(&self) -> Result<File> {
        let path = self.0.clone();
        let locking = tokio::task::spawn_blocking(move || {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&path)?;
            let handle = File::open(&path)?;
            handle.lock().map(|()| handle)
        });
        locking
            .await
            .map_err(io::Error::from)
            .flatten()
            .map_err(|error| self.fault("", error))
    }

    /// Changes whenever the history is replaced.
    pub fn stamp(&self) -> Option<(u64, i64, i64)> {
        fs::metadata(self.0.join(HISTORY))
            .ok()
            .map(|file| (file.ino(), file.ctime(), file.ctime_nsec()))
    }

    pub fn history(&self) -> Result<Option<History>> {
        match fs::read(self.0.join(HISTORY)) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map(Some)
                .map_err(|_| self.fault(HISTORY, "it is damaged")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.fault(HISTORY, error)),
        }
    }

    pub fn key(&self, id: &str) -> Result<Key> {
        let name = format!("{id}.pem");
        let key = self.read_key(&name)?;
        if key.id() == id {
            Ok(key)
        } else {
            Err(self.fault(&name, "it holds another key than its name says"))
        }
    }

    fn read_key(&self, name: &str) -> Result<Key> {
        let pem = fs::read_to_string(self.0.join(name)).map_err(|error| self.fault(name, error))?;
        Key::from_pem(&pem).map_err(|problem| self.fault(name, format!("it is {problem}")))
    }

    /// The key in a folder that has no history: the operator's own, or one left by a first run that was cut short.
    pub fn lone_key(&self) -> Result<Option<Key>> {
        let entries = fs::read_dir(&self.0).map_err(|error| self.fault("", error))?;
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        match &names
            .filter(|name| name.ends_with(".pem"))
            .collect::<Vec<_>>()[..]
        {
            [] => Ok(None),
            [name] => self.read_key(name).map(Some),
            _ => Err(self.fault(HISTORY, "it is missing, and there are several keys")),
        }
    }

    pub fn write_key(&self, key: &Key) -> Result<()> {
        self.write(&format!("{}.pem", key.id()), key.to_pem().as_bytes())
    }

    pub fn write_history(&self, history: &History) -> Result<()> {
        self.write(
            HISTORY,
            format!("{:#}\n", serde_json::json!(history)).as_bytes(),
        )
    }

    pub fn remove_key(&self, id: &str) -> Result<()> {
        let name = format!("{id}.pem");
        match fs::remove_file(self.0.join(&name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(self.cannot_write(&name, &error))
            }
            _ => Ok(()),
        }
    }

    /// A temporary file has mode 0600 from its start, and keeps it when it is moved into place.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let written = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(self.0.join(name))?;
            File::open(&self.0)?.sync_all()
        };
        written().map_err(|error| self.cannot_write(name, &error))
    }

    fn cannot_write(&self, name: &str, error: &io::Error) -> Error {
        Error::keys(format!(
            "cannot write {}: {error}",
            self.0.join(name).display()
        ))
    }

    fn fault(&self, name: &str, problem: impl std::fmt::Display) -> Error {
        Error::keys(format!(
            "cannot use {}: {problem}. Nothing is sent unsigned: restore the keys folder from a backup, or start \
             over with `wellread keys reset`",
            self.0.join(name).display()
        ))
    }
}

//! Why the keys cannot be used. Each message names the fix.

use std::io;
use std::path::PathBuf;

use crate::error::Error;
use crate::protocols::signing::UnusableKey;

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("cannot write {}: {source}", file.display())]
    CannotWrite { file: PathBuf, source: io::Error },
    #[error(
        "cannot use {}: {source}. Nothing is sent unsigned: restore the keys folder from a \
         backup, or start over with `wellread keys reset`",
        file.display()
    )]
    Unusable { file: PathBuf, source: FileFault },
    #[error("no key is active; make one with `wellread keys rotate --now`")]
    NoneActive,
    #[error(
        "the keys in {} are missing or differ from those of the published directory, so nothing \
         is signed. Copy the current keys folder there or, if it is lost, start over with \
         `wellread keys reset`",
        folder.display()
    )]
    NotThePublished { folder: PathBuf },
}

/// What is wrong with the keys folder or one of its files.
#[derive(Debug, thiserror::Error)]
pub enum FileFault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is damaged")]
    DamagedHistory(#[from] serde_json::Error),
    #[error("it is missing, and there are several keys")]
    MissingHistory,
    #[error("it is {0}")]
    NoKey(#[from] UnusableKey),
    #[error("it holds another key than its name says")]
    OtherKey,
}

impl From<KeyError> for Error {
    fn from(error: KeyError) -> Self {
        Self::keys(error)
    }
}

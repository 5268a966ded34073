//! The folder that holds everything one Chromium writes.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const PREFIX: &str = "wellread-browser-";
/// Turns off preconnecting and speculative loading, which request interception does not see.
const PREFERENCES: &str = r#"{"net":{"network_prediction_options":2}}"#;

/// A fresh profile. Its lock tells [`sweep`], in any process, that it is in use.
pub struct ProfileFolder {
    path: PathBuf,
    _lock: File,
}

impl ProfileFolder {
    pub fn create() -> io::Result<Self> {
        loop {
            let made = tempfile::Builder::new()
                .prefix(PREFIX)
                .permissions(Permissions::from_mode(0o700))
                .tempdir()?;
            match Self::furnish(made.path()) {
                Ok(lock) => {
                    return Ok(Self {
                        path: made.keep(),
                        _lock: lock,
                    });
                }
                // Another process swept it away before it was locked.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn furnish(path: &Path) -> io::Result<File> {
        let lock = File::open(path)?;
        lock.lock()?;
        fs::create_dir(path.join("Default"))?;
        fs::write(path.join("Default/Preferences"), PREFERENCES)?;
        Ok(lock)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Removes the profiles that no process is using. Those of other users cannot be opened, and stay.
pub fn sweep() {
    let entries = fs::read_dir(std::env::temp_dir())
        .into_iter()
        .flatten()
        .flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
            && let Err(error) = fs::remove_dir_all(entry.path())
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("cannot remove {}: {error}", entry.path().display());
        }
    }
}

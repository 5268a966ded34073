//! Downloads a model from the Hugging Face Hub, once, into the user's cache folder.
#![expect(
    clippy::disallowed_types,
    reason = "the hub is the operator's provider, and its files lie behind redirects"
)]

use std::env;
use std::error::Error as Problem;
use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::root_cause;
use crate::error::{Error, Result};

const HUB: &str = "https://huggingface.co";
/// A large file may take hours, so only silence ends a download.
const SILENCE: Duration = Duration::from_secs(60);
const BAR: &str = "{msg} {wide_bar} {bytes} of {total_bytes}, {eta} left";

type Attempt<T> = Result<T, Box<dyn Problem + Send + Sync>>;

/// The folder that holds these files of a model, after downloading any that it lacks.
pub async fn fetch(model: &str, files: &[&str]) -> Result<PathBuf> {
    let folder = folder_of(model)?;
    if files.iter().any(|file| !folder.join(file).exists()) {
        download_missing(model, files, &folder).await.map_err(|problem| {
            Error::provider(format!(
                "cannot download the model {model} into {}: {problem}; set embeddings.folder to a copy of it, or \
                 embeddings.endpoint to a server",
                folder.display()
            ))
        })?;
    }
    Ok(folder)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn folder_of(model: &str) -> Result<PathBuf> {
    let cache = variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    let homeless = || {
        Error::Settings(
            "there is no home folder for the embedding model; set XDG_CACHE_HOME".into(),
        )
    };
    Ok(cache
        .ok_or_else(homeless)?
        .join("wellread/models")
        .join(model))
}

async fn download_missing(model: &str, files: &[&str], folder: &Path) -> Attempt<()> {
    fs::create_dir_all(folder)?;
    // Processes that start together download once.
    let lock = File::create(folder.join(".lock"))?;
    let _held = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;

    let client = reqwest::Client::builder()
        .user_agent(concat!("wellread/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(SILENCE)
        .read_timeout(SILENCE)
        .build()
        .map_err(root_cause)?;
    let hub = variable("HF_ENDPOINT").unwrap_or_else(|| HUB.into());
    if !std::io::stderr().is_terminal() {
        tracing::warn!(
            "downloading the embedding model {model} into {}; this happens once",
            folder.display()
        );
    }
    for file in files.iter().filter(|file| !folder.join(file).exists()) {
        let url = format!("{}/{model}/resolve/main/{file}", hub.trim_end_matches('/'));
        let response = client.get(url).send().await.map_err(root_cause)?;
        if !response.status().is_success() {
            return Err(format!("the hub answered {} for {file}", response.status()).into());
        }
        let bar = ProgressBar::new(response.content_length().unwrap_or(0))
            .with_style(ProgressStyle::with_template(BAR)?)
            .with_message(format!("Downloading the embedding model, once: {file}"));
        let saved = save(response, &folder.join(file), &bar).await;
        bar.finish_and_clear();
        saved?;
    }
    Ok(())
}

/// The file gets its name only when it is whole.
async fn save(mut response: reqwest::Response, path: &Path, bar: &ProgressBar) -> Attempt<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let partial = path.with_extension("part");
    let mut file = File::create(&partial)?;
    while let Some(chunk) = response.chunk().await.map_err(root_cause)? {
        file.write_all(&chunk)?;
        bar.inc(chunk.len() as u64);
    }
    file.sync_all()?;
    Ok(fs::rename(partial, path)?)
}

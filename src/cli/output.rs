//! Reading the user's files and writing to the terminal. A closed pipe is an error here, never a
//! panic.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use serde::Serialize;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::layer;
use tracing_subscriber::prelude::*;

/// The largest file that a command reads.
const MAX_FILE: u64 = 100 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn line(text: impl Display) -> io::Result<()> {
    // In one write, since a page has hundreds of lines and standard output is flushed at each.
    io::stdout().write_all(format!("{text}\n").as_bytes())
}

/// One JSON value on one line.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(value)?;
    bytes.push(b'\n');
    io::stdout().write_all(&bytes)
}

/// A line on standard error.
pub fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A file's bytes; `-` is standard input.
pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(std::fs::File::open(path)?)
        };
        let mut bytes = Vec::new();
        source
            .take(MAX_FILE + 1)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    };
    let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE,
        "{} is larger than the limit of {} MB",
        path.display(),
        MAX_FILE >> 20
    );
    Ok(bytes)
}

#[derive(Clone, Copy)]
pub enum Log {
    /// For a person at a terminal.
    Warnings,
    /// One JSON object a line, for a server.
    Structured,
}

/// Logs this program's own events to standard error. Those of its libraries could hold an address
/// or a secret.
pub fn start_logging(log: Log) {
    let own =
        |level| tracing_subscriber::registry().with(Targets::new().with_target("wellread", level));
    // Starting fails only if a log is running already.
    let _ = match log {
        Log::Warnings => {
            let plain = layer().without_time().with_target(false);
            own(Level::WARN)
                .with(plain.with_writer(io::stderr))
                .try_init()
        }
        Log::Structured => {
            let json = layer().json().flatten_event(true);
            own(Level::INFO)
                .with(json.with_writer(io::stderr))
                .try_init()
        }
    };
}

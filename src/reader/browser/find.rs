//! Where Chromium is.

use std::path::PathBuf;

use super::error::Unavailable;
use crate::settings::browser::Browser as Settings;

/// Names on PATH, then the places where packages put it.
const USUAL: [&str; 13] = [
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "chromium-browser",
    "chrome",
    "chrome-headless-shell",
    "/usr/bin/chromium",
    "/usr/local/bin/chromium",
    "/usr/lib/chromium/chromium",
    "/opt/google/chrome/chrome",
    "/usr/bin/chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// The program that renders pages.
pub fn find_chromium(settings: &Settings) -> Result<PathBuf, Unavailable> {
    if !settings.enabled {
        return Err(Unavailable::TurnedOff);
    }
    let found = match &settings.path {
        Some(path) => which::which(path).map_err(|source| Unavailable::NotAtPath {
            path: path.clone(),
            source,
        }),
        None => USUAL
            .iter()
            .find_map(|name| which::which(name).ok())
            .ok_or(Unavailable::NotFound),
    };
    // Chromium starts in another folder, where a relative path would mean something else.
    found.map(|path| std::path::absolute(&path).unwrap_or(path))
}

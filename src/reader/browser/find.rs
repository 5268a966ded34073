//! Where Chromium is.

use std::path::PathBuf;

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

/// The program that renders pages, or a clause that says why there is none and what to do about it.
pub fn find_chromium(settings: &Settings) -> Result<PathBuf, String> {
    if !settings.enabled {
        return Err("the browser is turned off (browser.enabled)".into());
    }
    let found = match &settings.path {
        Some(path) => which::which(path).map_err(|_| {
            format!("there is no program at {}: install Chromium there, or correct browser.path", path.display())
        }),
        None => USUAL.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
            "no browser was found: install Chromium (`apt install chromium`) or Google Chrome, or set browser.path"
                .into()
        }),
    };
    // Chromium starts in another folder, where a relative path would mean something else.
    found.map(|path| std::path::absolute(&path).unwrap_or(path))
}

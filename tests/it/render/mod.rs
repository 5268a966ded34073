//! Script-only pages, in real Chromium.

mod leaks;
mod lifetime;
mod limits;
mod pages;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::support::*;

/// Where the tests look for the browser. The binary finds each of these by itself.
const CHROMIUM_NAMES: [&str; 6] = [
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// Chromium's path, with a permit to use it: many browsers at once would starve each other. `None`
/// skips the test.
fn chromium() -> Option<(PathBuf, SemaphorePermit<'static>)> {
    static TESTS_AT_ONCE: Semaphore = Semaphore::const_new(3);
    let Some(path) = CHROMIUM_NAMES
        .iter()
        .find_map(|name| which::which(name).ok())
    else {
        skip("no Chromium is on PATH");
        return None;
    };
    let waiting = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    Some((path, waiting.block_on(TESTS_AT_ONCE.acquire()).unwrap()))
}

/// A page with a menu, a notice and nothing else until `code` has run. It may call `show(marker)`.
fn shell_with(code: &str, head: &str) -> Reply {
    let article = Value::from(article("MARKER"));
    Reply::html(format!(
        "<!doctype html><html><head><title>App</title>{head}</head>\
         <body><nav><a href=/>Home</a></nav>\
         <noscript>Please enable JavaScript to use this site.</noscript><div id=root></div>\
         <script>const fill = marker => {article}.replaceAll('MARKER', marker);\
         const show = marker => root.innerHTML = fill(marker)</script>\
         <script type=module>{code}</script>"
    ))
}

fn shell(code: &str) -> Reply {
    shell_with(code, "")
}

fn script(code: &str) -> Reply {
    Reply::new("text/javascript", code)
}

fn set(bot: &mut Bot, setting: &str, value: impl ToString) {
    bot.env.push((
        format!("WELLREAD_BROWSER__{}", setting.to_uppercase()),
        value.to_string(),
    ));
}

/// Has the bot start a shell script in Chromium's place.
fn stand_in(bot: &mut Bot, commands: &str) {
    let path = bot.path("browser");
    bot.write("browser", format!("#!/bin/sh\n{commands}\n"));
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    set(bot, "path", path.display());
}

#[track_caller]
fn assert_says(page: &Value, field: &str, words: &str) {
    assert!(
        page[field]
            .as_str()
            .is_some_and(|text| text.contains(words)),
        "no {words:?} in {field} of {page:#}"
    );
}

/// Answers 304 to whoever has the page.
fn with_etag(page: Reply) -> impl Fn(&Request) -> Reply {
    move |request| match request.headers.get("if-none-match") {
        Some(_) => Reply::empty(304),
        None => page.clone().header("ETag", "\"1\""),
    }
}

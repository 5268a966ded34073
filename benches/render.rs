//! What a render costs when no site makes it wait, and whether 50 of them leave anything behind.
//! Linux only.

use std::fs;
use std::num::NonZeroU16;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http::{HeaderMap, HeaderValue};
use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};
use tokio::time::{Instant, sleep};
use url::Url;
use wellread::internals::browser::{
    Browser, BrowserSettings, FileKind, FileLoader, LoadedFile, RenderError, RenderJob,
};

const APP: &str = r#"<div id="root"></div><script type="module" src="/app.js"></script>"#;
const LOOP: &str = "<script>for (;;) {}</script>";
const GLUTTON: &str =
    "<script>for (const all = []; ; ) all.push(new Array(1e6).fill(0.5))</script>";
const SENTENCE: &str =
    "Hard water leaves a crust of limescale on the element, and the kettle takes longer to boil. ";

/// Answers at once, so that only the browser is timed.
struct Files;

impl FileLoader for Files {
    async fn get(&self, url: &Url, kind: FileKind, _by: Instant) -> Option<LoadedFile> {
        let (media_type, body) = match kind {
            FileKind::Script => (
                "text/javascript",
                "root.innerHTML = await (await fetch('/data')).json()".into(),
            ),
            FileKind::Data => (
                "application/json",
                format!("{:?}", format!("<p>{}</p>", SENTENCE.repeat(5)).repeat(25)),
            ),
        };
        let headers = HeaderMap::from_iter([(
            http::header::CONTENT_TYPE,
            HeaderValue::from_static(media_type),
        )]);
        Some(LoadedFile {
            url: url.clone(),
            status: 200,
            headers,
            body: body.into_bytes(),
            cached: false,
        })
    }
}

async fn gives_text(browser: &Browser, html: &str) -> bool {
    let url = Url::parse("https://example.com/").unwrap();
    match browser
        .render(
            RenderJob {
                url: &url,
                html,
                user_agent: "Bench/1.0",
                deadline: None,
            },
            &Files,
        )
        .await
    {
        Ok(page) => page.html.contains(SENTENCE),
        Err(RenderError::Unavailable(problem)) => panic!("{problem}"),
        Err(_) => false,
    }
}

/// The fields of a process's `stat` file that follow its name.
fn stat(process: &str) -> Vec<u64> {
    let text = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = text.rsplit_once(") ").unwrap_or_default().1;
    fields
        .split(' ')
        .map(|field| field.parse().unwrap_or(0))
        .collect()
}

/// Collects the orphans that have ended, as `init` would, which adds their processor time to ours.
async fn reap() {
    sleep(Duration::from_millis(500)).await;
    while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
}

fn processor_seconds() -> f64 {
    stat("self")[11..15].iter().sum::<u64>() as f64 / 100.0
}

#[derive(Debug, PartialEq)]
struct Remains {
    processes: usize,
    folders: usize,
    open_files: usize,
}

fn remains() -> Remains {
    let names = |folder| {
        fs::read_dir(folder)
            .unwrap()
            .flatten()
            .map(|entry| entry.file_name().display().to_string())
    };
    let is_ours = |name: &String| stat(name).get(1) == Some(&std::process::id().into());
    Remains {
        processes: names("/proc".into()).filter(is_ours).count(),
        folders: names(std::env::temp_dir())
            .filter(|name| name.starts_with("wellread-browser-"))
            .count(),
        open_files: names("/proc/self/fd".into()).count(),
    }
}

fn resident_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))
        .unwrap()
        .trim()
        .into()
}

#[tokio::main]
async fn main() {
    // Whatever a render leaves running becomes our child, and so is counted.
    set_child_subreaper(Some(getpid())).unwrap();
    let script_seconds = NonZeroU16::new(5).unwrap();
    let browser = Browser::new(&BrowserSettings {
        script_seconds,
        ..BrowserSettings::default()
    });

    let mut times = Vec::new();
    for _ in 0..11 {
        let start = Instant::now();
        assert!(gives_text(&browser, APP).await);
        times.push(start.elapsed());
    }
    times.sort();
    reap().await;
    println!(
        "one render: median {:.2?}, from {:.2?} to {:.2?}",
        times[5], times[0], times[10]
    );
    println!(
        "processor time of one render, Chromium's included: {:.2} s",
        processor_seconds() / 11.0
    );

    let idle = remains();
    println!("idle:             {idle:?}, {}", resident_memory());
    let pages = [APP, APP, LOOP, APP, APP, APP, GLUTTON, APP, LOOP, APP].repeat(5);
    let results: Vec<bool> = stream::iter(&pages)
        .map(|html| gives_text(&browser, html))
        .buffered(2)
        .collect()
        .await;
    reap().await;
    println!("after 50 renders: {:?}, {}", remains(), resident_memory());
    assert_eq!(
        results,
        pages.iter().map(|html| *html == APP).collect::<Vec<_>>()
    );
    assert_eq!(remains(), idle);
}

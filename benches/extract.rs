//! What extraction costs beside a bare parse, and how it takes huge and tangled pages.
//!
//! `cargo bench -F internals --bench extract -- [FOLDER…]` reads the `.html` and `.html.gz` files
//! of the folders, or without any a page of its own making.

use std::hint::black_box;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use wellread::internals::extract::{decode, extract};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The fastest of a few runs, in milliseconds, which a busy machine disturbs least.
fn time<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..runs).map(run).fold(f64::MAX, f64::min)
}

fn read(path: &Path) -> std::io::Result<String> {
    let mut bytes = std::fs::read(path)?;
    if path.extension().is_some_and(|extension| extension == "gz") {
        flate2::read::GzDecoder::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes)?;
    }
    Ok(decode(&bytes, None).into_owned())
}

fn article(sections: usize) -> String {
    let menu: String = (0..120)
        .map(|n| format!("<li class=menu-item><a href=/topic/{n}>Topic {n}</a></li>"))
        .collect();
    let sentence =
        "Water the plant when the top of the soil is <em>dry</em>, and let the pot drain. "
            .repeat(5);
    let body: String = (0..sections)
        .map(|n| format!("<h2>Step {n}</h2><p>{sentence}<a href=/{n}>More</a>"))
        .collect();
    format!(
        "<title>Plants</title><nav><ul>{menu}</ul></nav><article><h1>Plants</h1>{body}</article>"
    )
}

fn main() -> std::io::Result<()> {
    let mut pages = Vec::new();
    for folder in std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
    {
        for file in std::fs::read_dir(folder)? {
            let path = file?.path();
            if path
                .to_string_lossy()
                .trim_end_matches(".gz")
                .ends_with(".html")
            {
                pages.push(read(&path)?);
            }
        }
    }
    if pages.is_empty() {
        pages.push(article(40));
    }
    let url = "https://example.com/guide".parse().ok();
    let mut ours = 0.0;
    let mut bare = 0.0;
    for page in &pages {
        ours += time(5, || {
            extract(page, url.as_ref(), false).map(|page| page.document.text())
        }) / pages.len() as f64;
        bare += time(5, || scraper::Html::parse_document(page)) / pages.len() as f64;
    }
    println!(
        "{} pages: extraction {ours:.2} ms a page, a bare parse {bare:.2} ms, ratio {:.2}",
        pages.len(),
        ours / bare
    );

    let attributes: String = (0..300_000).map(|n| format!(" a{n}")).collect();
    let formatting: String = (0..1_000).map(|n| format!("<b id={n}>")).collect();
    for (name, page) in [
        ("a 5 MB article", article(11_000)),
        ("400,000 paragraphs", "<p>A word.".repeat(400_000)),
        (
            "a table of 200,000 cells",
            format!("<table>{}", "<tr><td>a<td>b<td>c<td>d".repeat(50_000)),
        ),
        (
            "1,900 nested divs",
            "<div class=a>Some words.".repeat(1_900),
        ),
        ("100,000 nested divs", "<div>".repeat(100_000)),
        (
            "300,000 attributes on a tag",
            format!("<p{attributes}>text"),
        ),
        (
            "1,000 tags reopened in 50,000 paragraphs",
            format!("<p>{formatting}{}", "<p>text".repeat(50_000)),
        ),
        (
            "500,000 stray end tags, 1,900 deep",
            "<span>".repeat(1_900) + &"</x>".repeat(500_000),
        ),
    ] {
        let outcome = extract(&page, None, true)
            .map_or_else(|problem| problem.to_string(), |_| "read".into());
        println!(
            "{name:<42}{:>8.1} ms  {outcome}",
            time(2, || extract(&page, url.as_ref(), true))
        );
    }
    Ok(())
}

//! Times a search over 2,000 pages, from the embedded query to the passages read from the database.
//!
//! `cargo bench -F internals --bench knowledge`. Pages are seeded random words with the frequencies
//! of natural text.

use std::time::Instant;

use fastrand::Rng;
use wellread::Settings;
use wellread::internals::knowledge::Shelf;

const PAGES: usize = 2000;
const SECTIONS: usize = 4;
const PARAGRAPHS: usize = 5;
const WORDS: usize = 50;
const VOCABULARY: f64 = 50_000.0;
const SEARCHES: usize = 200;
/// A name, the window in tokens, and the dimensions.
const MODELS: [(&str, usize, usize); 2] = [
    ("local default", 128, 384),
    ("text-embedding-3-small", 256, 1536),
];

/// Words by Zipf's law, the common ones short.
fn words(rng: &mut Rng, count: usize) -> String {
    let word = |_| {
        let rank = VOCABULARY.powf(rng.f64()) as usize;
        let digits =
            std::iter::successors(Some(rank), |rest| Some(rest / 60).filter(|rest| *rest > 0));
        digits
            .flat_map(|n| [b"bdfgklmnprst"[n % 12], b"aeiou"[n % 60 / 12]])
            .map(char::from)
            .chain(['n'])
            .collect()
    };
    (0..count).map(word).collect::<Vec<String>>().join(" ")
}

fn page(rng: &mut Rng) -> String {
    let mut html = format!("<title>{}</title><main>", words(rng, 4));
    for _ in 0..SECTIONS {
        html += &format!("<h2>{}</h2>", words(rng, 3));
        html.extend((0..PARAGRAPHS).map(|_| format!("<p>{}.</p>", words(rng, WORDS))));
    }
    html
}

fn vector(rng: &mut Rng, dimensions: usize) -> Vec<f32> {
    (0..dimensions).map(|_| rng.f32() - 0.5).collect()
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    for (model, window, dimensions) in MODELS {
        let folder = tempfile::tempdir()?;
        let mut rng = Rng::with_seed(7);
        let path = folder.path().display();
        let settings = Settings::from_toml(&format!(
            "database = 'sqlite://{path}/bench.db'\nkeys = '{path}/keys'"
        ))?;
        let shelf = Shelf::open(settings).await?;
        let mut chunks = 0;
        for number in 0..PAGES {
            let url = format!("https://example.com/{number}").parse()?;
            chunks += shelf
                .add(url, &page(&mut rng), window, || {
                    vector(&mut rng, dimensions)
                })
                .await?;
        }

        let mut times = Vec::new();
        for _ in 0..=SEARCHES {
            let query = words(&mut rng, 8);
            let vector = vector(&mut rng, dimensions);
            let start = Instant::now();
            let found = shelf.search(&query, &vector).await?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            anyhow::ensure!(found.len() == 5, "a search found {} pages", found.len());
        }
        let first = times.remove(0);
        times.sort_by(f64::total_cmp);
        println!(
            "{model}: {PAGES} pages, {chunks} chunks of {dimensions} dimensions: median {:.1} ms, 95th percentile \
             {:.1} ms; the first search, which loads the index, {first:.0} ms",
            times[SEARCHES / 2],
            times[SEARCHES * 95 / 100]
        );
    }
    Ok(())
}

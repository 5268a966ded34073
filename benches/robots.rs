//! Parsing robots.txt and matching an address against it:
//! `cargo bench -F internals --bench robots`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use url::Url;
use wellread::internals::reader::Robots;

fn mean(mut work: impl FnMut()) -> Duration {
    let start = Instant::now();
    let mut rounds = 0;
    while start.elapsed() < Duration::from_millis(500) {
        work();
        rounds += 1;
    }
    start.elapsed() / rounds
}

fn main() {
    let rules = |count: usize, rule: fn(usize) -> String| (0..count).map(rule).collect::<String>();
    let shop = |n| format!("Disallow: /section-{n}/*?sort=\n");
    let files = [
        (
            "20 rules",
            rules(20, shop),
            "/section-7/kettles?page=2".to_owned(),
        ),
        (
            "15,000 rules",
            rules(15_000, shop),
            "/section-7/kettles?page=2".to_owned(),
        ),
        (
            "1,000 rules of 200 stars",
            rules(1000, |_| format!("Disallow: /{}b\n", "*a".repeat(200))),
            "/a".repeat(4000),
        ),
    ];
    for (name, rules, path) in files {
        let file = format!("User-agent: *\n{rules}");
        let tokens = ["Bot".to_owned()];
        let url = Url::parse(&format!("https://example.com{path}")).unwrap();
        let robots = Robots::parse(file.as_bytes(), &tokens);
        let parsing = mean(|| drop(black_box(Robots::parse(file.as_bytes(), &tokens))));
        let matching = mean(|| assert!(black_box(&robots).bars(&url).is_none()));
        println!("{name:<26} parse {parsing:>10.1?}   match {matching:>10.1?}");
    }
}

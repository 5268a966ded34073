//! Building a report from 30 pages, and rescoring a 5,000-word draft.
//!
//! `cargo bench -F internals --bench report [-- FOLDER]` reads the `*.html` files of a folder, or
//! else makes pages up.

use std::hint::black_box;
use std::time::Instant;

use wellread::internals::report::{Draft, Input, Scorer, build, formats, input, page};

const PAGES: usize = 30;
const PAGE_WORDS: usize = 2500;
const DRAFT_WORDS: usize = 5000;

/// Made-up words whose frequencies follow Zipf's law, as those of real text do.
fn words(count: usize, random: &mut fastrand::Rng) -> String {
    const COMMON: [&str; 12] = [
        "the", "and", "of", "to", "a", "in", "is", "that", "for", "with", "you", "it",
    ];
    const SYLLABLES: [&str; 12] = [
        "ter", "ing", "sta", "pro", "light", "wa", "con", "er", "ment", "the", "ight", "ly",
    ];
    let word = |at: usize| {
        let rank = 20_000_f64.powf(random.f64()) as usize - 1;
        let made_up = || {
            [rank, rank / 12, rank / 144, rank / 1728]
                .map(|digit| SYLLABLES[digit % 12])
                .concat()
        };
        COMMON.get(rank).map_or_else(made_up, |&word| word.into())
            + if at % 16 == 15 { ". The " } else { " " }
    };
    (0..count).map(word).collect()
}

fn article(length: usize, random: &mut fastrand::Rng) -> String {
    let section = |_| format!("<h2>{}</h2><p>{}</p>", words(5, random), words(113, random));
    format!(
        "<html lang=en><title>A guide</title><article>{}</article>",
        (0..length / 125).map(section).collect::<String>()
    )
}

fn saved_pages(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder).expect("the folder can be listed");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "html")
    });
    paths.sort();
    paths
        .iter()
        .take(PAGES)
        .map(|path| std::fs::read_to_string(path).expect("the page is UTF-8"))
        .collect()
}

/// The pages' own text with every third word left out, so that it is on their topic and is no copy:
/// a copied sentence would be spared most of the work.
fn draft_from(input: &Input) -> String {
    let pages = input
        .results
        .iter()
        .filter_map(|result| result.page.content()?.for_model());
    let text: String = pages.map(|page| page.markdown() + "\n\n").collect();
    let words = text.split_inclusive([' ', '\n']).enumerate();
    let kept = words.filter(|(at, word)| at % 3 != 0 || word.contains(['.', '#', '\n']));
    let mut count = 0;
    let within_length = kept.map(|(_, word)| word).take_while(|word| {
        count += usize::from(word.contains(char::is_alphabetic));
        count <= DRAFT_WORDS
    });
    within_length.collect()
}

fn measure<T>(name: &str, work: impl Fn() -> T) {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..15).map(run).collect();
    times.sort();
    println!(
        "{name:<44} median {:>7.1?}, fastest {:>7.1?}",
        times[7], times[0]
    );
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let folder = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    let texts = match folder {
        Some(folder) => saved_pages(&folder),
        None => (0..PAGES)
            .map(|_| article(PAGE_WORDS, &mut random))
            .collect(),
    };
    let mut input = input(
        "guide",
        texts
            .iter()
            .enumerate()
            .map(|(at, html)| page(&format!("https://s{at}.test/a"), html)),
    );
    input.choices.include = (1..=PAGES as u32).collect();
    let report = build(&input);
    let length: u32 = report.pages.iter().filter_map(|page| page.words).sum();
    measure(
        &format!("build: {} pages, {length} words", report.compared()),
        || build(&input),
    );

    let draft = &draft_from(&input);
    let rescore =
        || Scorer::new(&report).score(&Draft::parse(draft).expect("the draft is within the limit"));
    measure(
        &format!("parse and rescore a draft of {} words", rescore().words),
        rescore,
    );
    measure("write HTML", || formats::html(&report));
}

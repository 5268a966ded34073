//! Articles on sourdough that share a vocabulary and some sections, but no passage.

use crate::consent::Page;
pub use crate::report::samples::{input, page, refused};
use crate::report::{Draft, Input, Quote, Report, Scorer, Term, build};

pub const KEYWORD: &str = "sourdough bread";

const TERMS: &str = "rye flour,Dutch oven,starter,starters,bulk fermentation,banneton,crumb,hydration,gluten,crust,\
    wild yeast,dough,levain,steam";
const GLUE: &str = "the of and to in that it with for when you your this from but so if then we \
    they was will have some more about after before because while there very should would could \
    each other into over only such than";

/// Each section in the wordings of different sites.
const SECTIONS: [[&str; 3]; 3] = [
    [
        "Feeding your starter",
        "1. Feed the starter",
        "Step 1: Starter feeding",
    ],
    [
        "Shaping the loaf",
        "2. Shape the loaves",
        "How to shape a loaf",
    ],
    [
        "Why is the crumb gummy?",
        "Why is my crumb gummy?",
        "What makes a crumb gummy?",
    ],
];

/// Sentences in which about one word in eight is of the subject.
pub fn prose(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (terms, glue): (Vec<_>, Vec<_>) = (TERMS.split(',').collect(), GLUE.split(' ').collect());
    let sentence = |_| {
        let mut words: Vec<_> = (0..9).map(|_| glue[random.usize(..glue.len())]).collect();
        words.insert(4, terms[random.usize(..terms.len())]);
        format!("It is {}. ", words.join(" "))
    };
    (0..sentences).map(sentence).collect()
}

pub fn html(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html><html><head><title>{title}</title>{head}</head><body><article>{body}</article></body></html>"
    )
}

/// About 450 words under three headings, and then `more`.
pub fn body(seed: u64, more: &str) -> String {
    let section = |(at, wordings): (u64, [&str; 3])| {
        format!(
            "<h2>{}</h2><p>{}</p>",
            wordings[seed as usize % 3],
            prose(10 * seed + at, 11 + seed as usize % 4)
        )
    };
    (0..).zip(SECTIONS).map(section).collect::<String>() + more
}

pub fn article_with(seed: u64, head: &str, more: &str) -> Page {
    page(
        &format!("https://site{seed}.test/blog/bread"),
        &html("How to bake sourdough bread", head, &body(seed, more)),
    )
}

pub fn article(seed: u64) -> Page {
    article_with(seed, "", "")
}

/// Five articles, then `more`.
pub fn ranking(more: impl IntoIterator<Item = Page>) -> Input {
    input(KEYWORD, (1..=5).map(article).chain(more))
}

pub fn report() -> Report {
    build(&ranking([]))
}

pub fn draft(text: &str) -> Draft {
    Draft::parse(text).unwrap()
}

pub fn score(report: &Report, text: &str) -> u32 {
    Scorer::new(report).score(&draft(text)).score.unwrap()
}

pub fn quote(rank: u32, words: &str) -> Quote {
    let open = article(1).content().unwrap().for_model().unwrap();
    Quote::new(&open, rank, words.into())
}

pub fn names(report: &Report) -> Vec<&str> {
    report.terms.iter().map(|term| term.term.as_str()).collect()
}

pub fn term<'a>(report: &'a Report, name: &str) -> &'a Term {
    report
        .terms
        .iter()
        .find(|term| term.term == name)
        .unwrap_or_else(|| panic!("no {name} in {:?}", names(report)))
}

pub fn json(report: &Report) -> String {
    serde_json::to_string(report).unwrap()
}

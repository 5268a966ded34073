//! Any text can be a draft, a keyword or a heading.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::formats::every_form;
use super::sourdough::*;
use crate::properties::{seeded, text_from};
use crate::report::{Report, Scorer, build};

const PIECES: &[&str] = &[
    "starter",
    " ",
    " ",
    "\n",
    "\n\n",
    "## ",
    "**",
    "<b>",
    "</b>",
    "<h2>",
    "</h2>",
    "-",
    "'",
    "’",
    ".",
    "?",
    "¿",
    ":",
    "3",
    "#",
    "C++",
    "é",
    "e\u{301}",
    "İ",
    "ß",
    "咖啡",
    "カフェ",
    "กาแฟ",
    "؟",
    "\u{AD}",
    "\u{202E}",
    "\0",
    "|",
    "http://",
    "(",
    "😀",
];

static REPORT: LazyLock<Report> = LazyLock::new(report);

fn noise(most_pieces: usize) -> impl Strategy<Value = String> {
    text_from(PIECES, 0..most_pieces)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_draft_is_scored_and_highlighted(text in noise(60)) {
        let scorer = Scorer::new(&REPORT);
        prop_assert!(scorer.score(&draft(&text)).score <= Some(100));
        let found = scorer.highlights(&text);
        prop_assert!(found.iter().all(|found| text.get(found.range.clone()).is_some()));
        prop_assert!(found.is_sorted_by(|a, b| a.range.end <= b.range.start));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_pages_give_a_report(
        language in prop::sample::select(&["en", "fr", "tr", "ja"][..]),
        sections in prop::collection::vec((noise(8), noise(30)), 12),
        titles in prop::collection::vec(noise(6), 3),
        keyword in noise(6),
        question in noise(8),
    ) {
        let shared: String = sections
            .iter()
            .map(|(heading, text)| format!("<h2>{heading}</h2><p>{text}</p>"))
            .collect();
        let pages = titles.iter().enumerate().map(|(site, title)| {
            page(&format!("https://s{site}.test/"), &html(title, "", &shared))
        });
        let mut odd = input(&keyword, pages);
        odd.search.language = Some(language.into());
        odd.choices.include = vec![1, 2, 3];
        odd.also_asked = Some(vec![question]);
        odd.draft = Some(draft(&shared));
        prop_assert!(!every_form(&build(&odd)).contains("NaN"));
    }
}

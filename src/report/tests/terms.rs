//! What is a term, and what is not.

use super::sourdough::*;
use crate::report::*;

/// Three sites with the same text, compared all the same.
fn report_on(keyword: &str, text: &str) -> Report {
    let body = html("", "", &format!("<p>{text}</p>"));
    let pages = (1..=3).map(|site| page(&format!("https://s{site}.test/a"), &body));
    let mut input = input(keyword, pages);
    input.choices.include = vec![1, 2, 3];
    build(&input)
}

#[test]
fn a_repeated_phrase_may_start_with_a_stock_word() {
    let report = report_on(
        "llc",
        "You begin with the articles of organization, and that is all there is to it. \
         When the state has your articles of organization, you will hear from them.",
    );
    let example = &term(&report, "articles of organization").example;
    assert!(example.is_some());
}

#[test]
fn verbs_and_adverbs_are_no_terms() {
    for (text, wanted) in [
        (
            "It began in the monastery, and they quickly exported it. So it became what it is.",
            "monastery",
        ),
        (
            "Como vimos, não é só isso que se faz com o repositório, mas ele é normalmente seu.",
            "repositório",
        ),
        (
            "Das ist beispielsweise auf der Festplatte, und wir können es dort auch nicht löschen.",
            "Festplatte",
        ),
    ] {
        assert_eq!(names(&report_on("x", text)), [wanted]);
    }
}

#[test]
fn variants_of_the_keyword_are_listed_once() {
    let report = report_on(
        "email marketing",
        "This is about email campaigns, and there is more on marketing campaigns. \
         We have all of the email marketing campaigns, as well as those of the others.",
    );
    assert_eq!(names(&report).len(), 1, "{:?}", names(&report));
}

#[test]
fn a_term_belongs_to_the_section_that_uses_it() {
    let more = |seed| {
        let text = prose(90 + seed, 6);
        format!("<h2>Scoring with a razor</h2><p>Do it with a scalpel. {text}</p>")
    };
    let report = build(&input(
        KEYWORD,
        (1..=5).map(|seed| article_with(seed, "", &more(seed))),
    ));
    let section = term(&report, "scalpel").section.unwrap();
    assert!(report.outline[section].words.contains(&"razor".to_owned()));
}

#[test]
fn a_folder_in_a_path_is_no_term() {
    let report = report_on(
        "x",
        "It is in the monastery, or else in /usr/sbin/ as it was. We have it in /usr/sbin/ too.",
    );
    assert_eq!(names(&report), ["monastery"]);
}

#[test]
fn one_german_page_does_not_decide_a_spelling() {
    let shared = "Das ist mit dpkg so, und wir können es dort auch nicht ohne dpkg. \
                  Wenn es aber nicht so ist, dann ist dpkg auch noch für uns da.";
    let pages = ["", "", "Und das ist nicht Dpkg's Sache."]
        .into_iter()
        .zip(1..)
        .map(|(own, site)| {
            let body = html("", "", &format!("<p>{shared} {own}</p>"));
            page(&format!("https://s{site}.test/a"), &body)
        });
    let mut input = input("x", pages);
    input.choices.include = vec![1, 2, 3];
    assert_eq!(names(&build(&input)), ["dpkg"]);
}

//! A marker planted in any part of a page is gone, from every format, once the page's words go.

use super::formats::every_form;
use super::sourdough::*;
use crate::consent::Page;
use crate::report::{Report, build};

const MARKED_RANK: u32 = 6;
const MARKERS: [&str; 7] = [
    "zqtitle",
    "zqdescription",
    "zqheading",
    "zqquestion",
    "zqbody",
    "zqfaq",
    "zqschema",
];

fn marked_page() -> Page {
    let head = r#"<meta name="description" content="All about zqdescription">
        <script type="application/ld+json">{"@type":["FAQPage","Zqschema"],
        "mainEntity":[{"@type":"Question","name":"Is zqfaq bread good?"}]}</script>"#;
    let more = "<h2>Altitude zqheading adjustments</h2>\
        <p>Thin air makes the dough rise sooner.</p>\
        <h2>Can sourdough bread survive zqquestion freezing?</h2><p>It can, for a month or so.</p>";
    // In every sentence, so that whichever becomes an example has the marker. Its capital
    // makes it look like a name.
    let text = body(6, more).replace("It is ", "It is Zqbody ");
    page(
        "https://marked.test/blog/bread",
        &html("Sourdough zqtitle", head, &text),
    )
}

/// A report with a draft, in which every marker shows.
fn marked_report() -> Report {
    let mut input = ranking([marked_page()]);
    input.draft = Some(draft(&prose(50, 5)));
    let report = build(&input);
    assert_eq!(markers_in(&report), MARKERS);
    report
}

fn markers_in(report: &Report) -> Vec<&'static str> {
    let shown = every_form(report).to_lowercase();
    MARKERS
        .into_iter()
        .filter(|marker| shown.contains(marker))
        .collect()
}

#[test]
fn no_marker_outlives_expiry() {
    let expired = marked_report().without_quotations();
    assert_eq!(markers_in(&expired), [""; 0]);
    assert_eq!(names(&expired), names(&marked_report()));
}

#[test]
fn no_marker_outlives_the_withholding_of_its_page() {
    let mut report = marked_report();
    report.withhold(&[MARKED_RANK]);
    assert_eq!(markers_in(&report), [""; 0]);
    assert!(report.pages[0].title.is_some());
    assert!(!report.outline[0].headings.is_empty());
}

#[test]
fn withholding_no_page_changes_nothing() {
    let mut report = marked_report();
    report.withhold(&[]);
    assert_eq!(report, marked_report());
}

#[test]
fn a_heading_in_shared_words_goes_with_its_page() {
    const HEADINGS: [&str; 2] = [
        "Can I score with a razor?",
        "How do you score with a razor?",
    ];
    let pages = (1..=5).map(|seed| {
        let heading = HEADINGS[usize::from(seed > 1)];
        let more = format!("<h2>{heading}</h2><p>{}</p>", prose(90 + seed, 6));
        article_with(seed, "", &more)
    });
    let whole = build(&input(KEYWORD, pages));
    let expired = whole.without_quotations();
    let kept = HEADINGS
        .iter()
        .position(|own| every_form(&expired).contains(own));
    let kept = kept.expect("one heading is the shared label");
    let its_pages: &[u32] = if kept == 0 { &[1] } else { &[2, 3, 4, 5] };
    for mut report in [whole, expired] {
        report.withhold(its_pages);
        assert!(!every_form(&report).contains(HEADINGS[kept]));
    }
}

#[test]
fn a_heading_of_one_site_expires_although_each_of_its_words_is_shared() {
    use super::sourdough::{article_with, json, prose, ranking};

    let headings = [
        "Should I let my oven cool down before I clean it?",
        "Do you have to let the oven cool down to clean it?",
    ];
    let pages = (6..).zip(headings).map(|(seed, heading)| {
        article_with(
            seed,
            "",
            &format!("<h2>{heading}</h2><p>{}</p>", prose(seed + 70, 5)),
        )
    });
    let report = crate::report::build(&ranking(pages));
    let is_of_both = |topic: &crate::report::Topic| topic.ranks == [6, 7];
    assert!(report.outline.iter().any(is_of_both));
    let expired = json(&report.without_quotations());
    for heading in headings {
        assert!(
            !expired.contains(heading.trim_end_matches('?')),
            "{heading}"
        );
    }
}

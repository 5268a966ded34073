//! Which pages are compared, and what a page that reserves its text may add.

use super::formats::every_form;
use super::sourdough::*;
use crate::report::*;

const RESERVED: &str = r#"<meta name="tdm-reservation" content="1">"#;

fn left_out(report: &Report) -> Vec<&str> {
    report
        .pages
        .iter()
        .filter_map(|page| page.left_out.as_deref())
        .collect()
}

#[test]
fn each_page_left_out_has_its_reason() {
    let german = "<p>Der Teig ruht über Nacht im Kühlschrank, damit das Brot am nächsten Morgen besser schmeckt.</p>";
    let paywall = r#"<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>"#;
    let teaser = format!(
        "<p>{}</p><p>Subscribe to continue reading this article.</p>",
        prose(1, 5)
    );
    let mut input = ranking([
        page(
            "https://blog.site1.test/other",
            &html("Other", "", &body(20, "")),
        ),
        page(
            "https://copy.test/a",
            &html("Copy", "", &body(2, "<p>With one sentence of its own.</p>")),
        ),
        page(
            "https://thin.test/a",
            &html("Thin", "", &format!("<p>{}</p>", prose(21, 10))),
        ),
        page("https://brot.test/a", &html("Brot", "", &german.repeat(20))),
        page("https://paper.test/a", &html("Paper", paywall, &teaser)),
        article(22),
        refused("https://closed.test/a"),
    ]);
    input.choices.own_site = Some("www.site22.test".into());
    let report = build(&input);
    let reasons = [
        "same site as #1",
        "nearly the same text as #2",
        "thin: under 200 words",
        "in German",
        "only a paywall's teaser",
        "your own site",
    ];
    assert_eq!(left_out(&report), reasons);
    assert_eq!(report.summary.basis, "based on 5 of 12 pages");
    assert_eq!(
        (report.pages[11].words, report.pages[11].cause.as_deref()),
        (None, Some("refusal"))
    );
    assert_eq!(
        (&report.terms, &report.structure),
        (
            &super::sourdough::report().terms,
            &super::sourdough::report().structure
        )
    );

    (input.choices.include, input.choices.exclude) = (vec![8, 12], vec![3]);
    let compared: Vec<_> = build(&input)
        .pages
        .iter()
        .filter(|page| page.compared)
        .map(|page| page.rank)
        .collect();
    assert_eq!(compared, [1, 2, 4, 5, 8]);
}

#[test]
fn one_very_long_page_is_flagged_and_moves_no_target_far() {
    let report = build(&ranking([article_with(
        6,
        "",
        &format!("<p>{}</p>", prose(99, 800)),
    )]));
    let words = report.structure.unwrap().words;
    assert!(report.pages[5].very_long, "{words:?}");
    assert!(words.max > 9000, "{words:?}");
    assert!(words.high < 600, "{words:?}");
}

#[test]
fn too_few_pages_give_no_ranges_and_no_score() {
    for count in 0..3 {
        let mut few = input(
            KEYWORD,
            (1..=count)
                .map(article)
                .chain([refused("https://closed.test/a")]),
        );
        few.draft = Some(draft(&prose(7, 40)));
        let report = build(&few);
        assert_eq!(
            (report.score, report.target_score, &report.structure),
            (None, None, &None)
        );
        assert!(report.terms.iter().all(|term| term.typical.is_none()));
        assert!(every_form(&report).contains("ranges and a score take three"));
        assert_eq!(report.summary.intent == "unknown", count == 0);
    }
    assert!(build(&input(KEYWORD, (1..=4).map(article))).warnings[0].contains("Only 4 pages"));
}

#[test]
fn a_reserved_page_adds_numbers_and_never_a_word() {
    let head = format!(
        r#"{RESERVED}<meta name="description" content="closedword"><script type="application/ld+json">
        {{"@type":["FAQPage","Closedword"],"mainEntity":[{{"@type":"Question","name":"Is closedword bread?"}}]}}</script>"#
    );
    let more = "<h2>What is closedword?</h2><p>Closedword beats the closedword banneton. We like closedword.</p>";
    let closed = |seed| {
        page(
            &format!("https://site{seed}.test/a"),
            &html("Closedword", &head, &body(seed, more)),
        )
    };
    let mut input = ranking((6..=11).map(closed));
    input.results[5].title = Some("Closedword on the results page".into());
    input.draft = Some(draft("closedword"));
    let report = build(&input);
    assert!(
        report.pages[5..]
            .iter()
            .all(|page| page.withheld && page.compared && page.words > Some(400))
    );
    assert!(
        term(&report, "banneton")
            .uses
            .iter()
            .any(|used| used.rank == 6)
    );
    assert!(!every_form(&report).to_lowercase().contains("closedword"));

    let all_closed = build(&self::input(KEYWORD, (6..=11).map(closed)));
    assert!(all_closed.structure.is_some());
    assert!(all_closed.terms.is_empty());
    assert!(
        !every_form(&all_closed)
            .to_lowercase()
            .contains("closedword")
    );
}

#[test]
fn pages_withheld_later_take_their_words_with_them() {
    let more = "<h2>Is pumpernickel baked overnight?</h2><p>Pumpernickel is dark. Try pumpernickel with butter.</p>";
    let mut input = ranking([
        article_with(6, "", more),
        article_with(7, "", more),
        article_with(8, "", more),
    ]);
    input.draft = Some(draft(&prose(50, 5)));
    let mut report = build(&input);
    term(&report, "pumpernickel");
    report.withhold(&[6, 7, 8]);
    assert!(!every_form(&report).to_lowercase().contains("pumpernickel"));
    let draft = report.draft.as_ref().unwrap();
    assert_eq!(
        (draft.terms.len(), draft.outline.len()),
        (report.terms.len(), report.outline.len())
    );
    let mut term_fixes = draft
        .fixes
        .iter()
        .filter(|fix| fix.part == Aspect::Terms)
        .peekable();
    assert!(term_fixes.peek().is_some());
    assert!(term_fixes.all(|fix| fix.action.contains(&report.terms[fix.index].term)));
}

#[test]
fn an_expired_report_opens_scores_alike_and_says_what_expired() {
    let more = "<h2>Is loneword baking at altitude harder?</h2><p>The loneword banneton is a fine thing to own.</p>";
    let mut input = ranking([article_with(
        6,
        r#"<meta name="description" content="loneword">"#,
        more,
    )]);
    input.draft = Some(draft(&prose(50, 20)));
    let report = build(&input);
    assert!(json(&report).contains("loneword"));
    let kept: Report = serde_json::from_str(&json(&report.without_quotations())).unwrap();
    let shown = every_form(&kept);
    assert!(!shown.contains("loneword"));
    assert!(!shown.contains("It is "));
    assert!(!shown.contains("What makes"));
    assert!(shown.contains("were deleted when the pages' text expired"));
    assert_eq!((names(&kept), kept.score), (names(&report), report.score));
    assert_eq!(score(&kept, &body(9, "")), score(&report, &body(9, "")));
}

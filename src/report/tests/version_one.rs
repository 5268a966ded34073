//! A report that was stored as version 1 keeps the score that counts words.

use super::score::markdown;
use super::sourdough::*;
use crate::report::*;

/// Written, with the assessment of `STORED_DRAFT`, by the code of version 1.
const STORED: &str = include_str!("version_one.json");
const STORED_DRAFT: &str = "# Starting a starter\n\nStir flour and water in a glass jar, and keep it at room temperature.\n\n\
    ## Feeding schedule\n\nDiscard half, then feed it rye flour once a day until it doubles and has bubbles.\n\n## Hooch\n";

fn stored() -> Report {
    serde_json::from_str(STORED).unwrap()
}

fn as_version_one(report: Report) -> Report {
    Report {
        version: 1,
        ..report
    }
}

#[test]
fn a_stored_report_gives_a_draft_the_assessment_that_it_always_gave() {
    let report = stored();
    let found = Scorer::new(&report).score(&draft(STORED_DRAFT));
    assert!(found.score > Some(0));
    assert_eq!(Some(found), report.draft);
    let expired = report.without_quotations();
    assert_eq!(Some(score(&expired, STORED_DRAFT)), report.score);
}

#[test]
fn scores_of_the_two_versions_are_not_compared() {
    let text = draft(STORED_DRAFT);
    let mut today = report();
    today.assess(&text);
    for given in [None, Some(&text)] {
        let changes = compare(&stored(), &today, given);
        assert_eq!(changes.score, None);
        let shown = formats::markdown(&changes);
        assert!(shown.contains("score in different ways"), "{shown}");
        assert!(!shown.contains("Median score"), "{shown}");
        assert!(compare(&stored(), &stored(), given).score.is_some());
    }
}

#[test]
fn a_pasted_term_list_earns_nothing_however_it_is_joined() {
    let report = as_version_one(report());
    for joint in [
        " ",
        ", ",
        ". ",
        "\n",
        "\n\n",
        "\n- ",
        "\n## ",
        " and ",
        " is the ",
        " is very important. ",
        " | 7 | 2–4 |\n| ",
    ] {
        for times in [1, 3] {
            let list = (names(&report).join(joint) + joint).repeat(times);
            assert!(score(&report, &list) < 10, "{joint:?}");
        }
    }
    let stored = stored();
    for table in [
        formats::csv(&stored, formats::Sheet::Terms),
        formats::section(&stored, "terms").unwrap(),
    ] {
        assert!(score(&stored, &table) < 30, "{table}");
    }
    let stuffed = Scorer::new(&report).score(&draft(&names(&report).join(" ")));
    assert!(stuffed.warnings[0].contains("mostly listed terms"));
}

#[test]
fn an_outline_with_no_text_earns_nothing() {
    let report = as_version_one(report());
    let outline: String = report
        .outline
        .iter()
        .map(|topic| format!("## {}\n\n", topic.label()))
        .collect();
    let found = Scorer::new(&report).score(&draft(&outline));
    assert!(found.score == Some(0), "{found:?}");
    assert!(
        found
            .warnings
            .iter()
            .any(|warning| warning.ends_with("has 3 without.")),
        "{found:?}"
    );
    let nested = Scorer::new(&report).score(&draft(
        "## Feeding your starter\n### When\nDo so once in the morning.",
    ));
    assert_eq!(nested.outline[0], Coverage::Covered);
}

#[test]
fn the_parts_add_up_and_a_fix_gains_what_it_says() {
    let report = as_version_one(report());
    let found = Scorer::new(&report).score(&draft(&markdown()));
    let sum = |of: fn(&ScorePart) -> f64| found.parts.iter().map(of).sum::<f64>();
    assert!((sum(|part| part.out_of) - 100.0).abs() < 0.3);
    assert!((sum(|part| part.points) - f64::from(found.score.unwrap())).abs() < 0.8);
    assert!(found.fixes.len() <= 10);
    assert!(found.fixes.is_sorted_by(|a, b| a.points >= b.points));

    let fix = found
        .fixes
        .iter()
        .find(|fix| fix.part == Aspect::Outline)
        .unwrap();
    let fixed = Scorer::new(&report).score(&draft(&format!(
        "{}\n## {}\n\nIt was cut open too soon.",
        markdown(),
        report.outline[fix.index].label()
    )));
    let gained: f64 = [1, 2]
        .iter()
        .map(|&part| fixed.parts[part].points - found.parts[part].points)
        .sum();
    assert!(
        (gained - fix.points).abs() < 0.25,
        "{fix:?} {:?}",
        fixed.parts
    );
    assert_eq!(
        found
            .fixes
            .iter()
            .filter(|fix| fix.action.contains("gummy?"))
            .count(),
        1
    );
}

#[test]
fn either_name_covers_a_section_and_a_stock_word_answers_no_question() {
    let more = "<h2>Spelt (Triticum spelta)</h2><p>It is an old grain.</p><h2>Where do you put sourdough bread?</h2><p>In a box, at the back of a shelf.</p>";
    let report = as_version_one(build(&input(
        KEYWORD,
        (1..=3).map(|seed| article_with(seed, "", more)),
    )));
    let spelt = report
        .outline
        .iter()
        .position(|topic| topic.label().starts_with("Spelt"))
        .unwrap();
    for heading in ["## Spelt", "## Triticum spelta"] {
        let found = Scorer::new(&report).score(&draft(&format!("{heading}\n\nWe put up with it.")));
        assert_eq!(
            (found.outline[spelt], &found.questions[..]),
            (
                Coverage::Covered,
                &[Coverage::Missing, Coverage::NotScored][..]
            )
        );
    }
}

#[test]
fn overuse_earns_a_warning_and_no_points() {
    let report = as_version_one(report());
    let with = |uses: usize| {
        let more: String = (0..uses)
            .map(|at| format!("On day {at} we put it in the banneton for {at} hours or so. "))
            .collect();
        Scorer::new(&report).score(&draft(&format!("{}\n\n{more}", markdown())))
    };
    let enough = with(6);
    let many = with(40);
    assert_eq!(enough.parts[0], many.parts[0]);
    assert!(
        many.warnings
            .iter()
            .any(|warning| warning.starts_with("“banneton” is used")),
        "{:?}",
        many.warnings
    );
}

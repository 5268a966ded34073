//! What earns points, and what does not.

use super::sourdough::*;
use crate::report::*;

fn markdown() -> String {
    format!(
        "## Feeding your starter\n\n{}\n\n**Shaping the loaf**\n\n{}\n",
        prose(70, 20),
        prose(71, 20)
    )
}

#[test]
fn a_page_like_the_others_scores_high_and_one_on_another_subject_low() {
    let report = report();
    assert!(score(&report, &body(9, "")) >= 75);
    assert!(report.target_score >= Some(75));
    let bicycles: String = (0..200)
        .map(|at| format!("Bicycle {at} has a frame that is light. "))
        .collect();
    assert_eq!(score(&report, &bicycles), 0);
    assert_eq!(score(&report, ""), 0);
}

#[test]
fn a_pasted_term_list_earns_nothing_however_it_is_joined() {
    let report = report();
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
    for table in [
        formats::csv(&report, formats::Sheet::Terms),
        formats::section(&report, "terms").unwrap(),
    ] {
        assert!(score(&report, &table) < 30, "{table}");
    }
    let stuffed = Scorer::new(&report).score(&draft(&names(&report).join(" ")));
    assert!(stuffed.warnings[0].contains("mostly listed terms"));
}

#[test]
fn an_outline_with_no_text_earns_nothing() {
    let report = report();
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
fn pasting_a_draft_twice_gains_nothing() {
    let report = report();
    for text in [
        prose(70, 8),
        format!("# Wild yeast\n\n{}", prose(71, 12)),
        body(9, ""),
        html("Mine", "", &body(9, "")),
        markdown(),
    ] {
        for joint in ["", " ", "\n\n"] {
            assert_eq!(
                score(&report, &[text.as_str(); 2].join(joint)),
                score(&report, &text),
                "{joint:?} {text}"
            );
        }
    }
}

#[test]
fn a_draft_scores_the_same_however_it_is_saved() {
    let report = report();
    let first = prose(70, 20);
    let second = prose(71, 20);
    let forms = [
        format!("\u{FEFF}{}", markdown().replace('\n', "\r\n")),
        markdown().to_uppercase(),
        format!(
            "---\ntitle: banneton levain\n---\n{}\n```\nsteam gluten\n```\n![crust](a.png)",
            markdown()
        ),
        format!("Feeding your starter\n{first}\n\nShaping the loaf\n{second}"),
        format!(
            "<h2>Feeding your starter</h2>\n{first}\n\n<!-- more -->\n<H2 id=b>Shaping the loaf</H2>\n\n{second}"
        ),
        format!(
            "<h2>Feeding your starter</h2><p>{first}</p><p><strong>Shaping the loaf</strong></p><p>{second}</p>"
        ),
        html(
            "Mine",
            "",
            &format!(
                "<h2>Feeding your starter</h2><p>{first}</p><h2>Shaping the loaf</h2><p>{second}</p>"
            ),
        ),
    ];
    let marks = |text: &str| {
        let found = Scorer::new(&report).score(&draft(text));
        (found.score, found.terms, found.outline)
    };
    assert_eq!(
        marks(&markdown()).2,
        [Coverage::Covered, Coverage::Covered, Coverage::Missing]
    );
    for form in forms {
        assert_eq!(marks(&form), marks(&markdown()), "{form}");
    }
    assert!(
        Draft::parse(&"a ".repeat(3 << 20))
            .unwrap_err()
            .to_string()
            .contains("over 5 MB")
    );
}

#[test]
fn the_parts_add_up_and_a_fix_gains_what_it_says() {
    let report = report();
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
    let report = build(&input(
        KEYWORD,
        (1..=3).map(|seed| article_with(seed, "", more)),
    ));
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
    let report = report();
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

#[test]
fn a_published_page_is_left_out_of_its_own_comparison() {
    let mut input = ranking([]);
    input.draft = Some(Draft::Published(Box::new(article(2))));
    let report = build(&input);
    assert_eq!(report.pages[1].left_out.as_deref(), Some("your own site"));
    assert_eq!(report.score, super::sourdough::report().pages[1].score);

    input.draft = Some(Draft::Published(Box::new(refused("https://mine.test/"))));
    let report = build(&input);
    assert!(report.score.is_none());
    assert!(formats::terminal(&report).contains("Your page was not read"));
}

#[test]
fn highlights_are_the_terms_in_the_text() {
    let report = report();
    let text = "Émile’s STARTERS like rye flour; a Dutch. Oven is none.";
    let found: Vec<_> = Scorer::new(&report)
        .highlights(text)
        .into_iter()
        .map(|found| (&text[found.range], names(&report)[found.term]))
        .collect();
    assert_eq!(found, [("STARTERS", "starter"), ("rye flour", "rye flour")]);
}

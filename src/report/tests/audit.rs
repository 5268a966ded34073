//! The user's page beside the ranking pages.

use super::formats::every_form;
use super::sourdough::*;
use crate::report::CheckSubject::*;
use crate::report::CheckVerdict::*;
use crate::report::{Check, CheckSubject, CheckVerdict, Draft, Input, Report, build};

const TITLE: &str = "How to bake sourdough bread at home in 2026";
const DESCRIPTION: &str =
    "Bake sourdough bread at home, from feeding the starter to the last minutes in the oven.";
const EXTRAS: &str = r#"<p>See the <a href="https://mill.test/">mill</a> for all of the flours that we use here.</p>
    <img src="loaf.jpg"><ul><li>Weigh the flour and the water.</li><li>Fold the dough four times.</li></ul>
    <table><tr><th>Flour</th><th>Water</th></tr><tr><td>500 g</td><td>350 g</td></tr><tr><td>1 kg</td><td>700 g</td></tr></table>"#;

/// A page that has all that the audit looks for.
fn complete(seed: u64) -> String {
    let head = format!(
        r#"<meta name="description" content="{DESCRIPTION}">
        <script type="application/ld+json">{{"@type":"Article","datePublished":"2026-02-0{seed}"}}</script>"#
    );
    html(
        TITLE,
        &head,
        &format!("<h1>{TITLE}</h1>{}", body(seed, EXTRAS)),
    )
}

fn rivals() -> Input {
    let rival = |seed| {
        page(
            &format!("https://site{seed}.test/blog/bread"),
            &complete(seed),
        )
    };
    let mut input = input(KEYWORD, (1..=5).map(rival));
    input.search.time = "2026-06-01T00:00:00Z".parse().ok();
    input
}

fn checks(report: &Report, ours: &Draft) -> Vec<Check> {
    let mut report = report.clone();
    report.assess(ours);
    report.draft.unwrap().audit
}

fn check(report: &Report, text: &str, subject: CheckSubject) -> Check {
    let mut checks = checks(report, &draft(text)).into_iter();
    checks.find(|check| check.subject == subject).unwrap()
}

fn with_verdict(checks: &[Check], verdict: CheckVerdict) -> Vec<CheckSubject> {
    let found = checks.iter().filter(|check| check.verdict == verdict);
    found.map(|check| check.subject).collect()
}

#[test]
fn a_page_like_the_ranking_ones_passes_every_check() {
    let checks = checks(&build(&rivals()), &draft(&complete(6)));
    assert_eq!(with_verdict(&checks, Good).len(), 10, "{checks:#?}");
    assert!(checks.iter().all(|check| check.advice.is_none()));
    assert_eq!(checks[0].ours, "43 characters, with the keyword");
    assert_eq!(checks[0].theirs, "43 characters; keyword in 5 of 5");
}

#[test]
fn each_shortfall_of_a_bare_page_has_its_advice() {
    let mut input = rivals();
    input.draft = Some(draft(&html("Loaves 2021", "", &body(6, ""))));
    let report = build(&input);
    let checks = &report.draft.as_ref().unwrap().audit;
    assert_eq!(with_verdict(checks, Weak), [Title, Year]);
    assert_eq!(
        with_verdict(checks, Missing),
        [Description, H1, Dates, Images, Lists, Tables, Links, Schema]
    );
    assert!(checks.iter().all(|check| check.advice.is_some()));
    assert!(every_form(&report).contains("The title still says 2021"));
    assert!(every_form(&report).contains("Add Article markup"));
}

#[test]
fn what_a_draft_cannot_have_is_not_checked() {
    let report = build(&rivals());
    let markdown = format!("# Sourdough bread\n\n{}", prose(6, 10));
    let fragment = format!("<h1>Sourdough bread</h1><p>{}</p>", prose(6, 10));
    for text in [markdown, fragment] {
        let checks = checks(&report, &draft(&text));
        assert_eq!(
            with_verdict(&checks, NotChecked),
            [Title, Description, Dates, Schema]
        );
    }
}

#[test]
fn front_matter_and_markdown_count_like_html() {
    let report = build(&rivals());
    let body = "## Method\n\nSee the [mill](https://mill.test/).\n\n![A loaf](loaf.jpg)\n\n\
        - Weigh\n  - Twice\n- Fold\n\n| Flour | Water |\n|---|---|\n| 500 g | 350 g |\n";
    let yaml = format!(
        "---\ntitle: \"{TITLE}\"\ndescription: >\n  {DESCRIPTION}\nimage:\n  title: Loaf\ndate: 2026-03-01\n---\n"
    );
    let toml = format!(
        "+++\ntitle = '{TITLE}'\ndescription = '{DESCRIPTION}'\ndate = 2026-03-01T09:00:00Z\n+++\n"
    );
    for front_matter in [yaml, toml] {
        let checks = checks(&report, &draft(&format!("{front_matter}{body}")));
        assert_eq!(with_verdict(&checks, NotChecked), [H1, Schema]);
        assert_eq!(with_verdict(&checks, Good).len(), 8, "{checks:#?}");
        let counts: Vec<_> = checks[4..9].iter().map(|check| &check.ours).collect();
        assert_eq!(counts, ["published 2026-03-01", "1", "1", "1", "1"]);
    }
}

#[test]
fn a_year_is_stale_by_the_search_or_the_ranking_pages() {
    let verdict = |input: &Input, year: u32| {
        check(
            &build(input),
            &format!("# Sourdough bread in {year}\n\nText."),
            Year,
        )
        .verdict
    };
    let mut input = rivals();
    assert_eq!(
        [2025, 2026, 2027].map(|year| verdict(&input, year)),
        [Weak, Good, Good]
    );
    input.search.time = None;
    assert_eq!([2025, 2026].map(|year| verdict(&input, year)), [Weak, Good]);
    input.search.time = "2027-06-01T00:00:00Z".parse().ok();
    assert_eq!(verdict(&input, 2026), Weak);
    input.keyword = "sourdough bread 2026".into();
    assert_eq!(verdict(&input, 2026), Good);
    assert_eq!(verdict(&ranking([]), 2020), NotChecked);
}

#[test]
fn an_old_date_a_long_title_and_a_second_h1_fall_short() {
    let report = build(&rivals());
    let old = complete(6).replace("2026-02-06", "2024-02-06");
    assert_eq!(check(&report, &old, Dates).verdict, Weak);
    let long = complete(6).replace(
        "</title>",
        ", with all that a beginner needs to know</title>",
    );
    assert!(
        check(&report, &long, Title)
            .advice
            .unwrap()
            .contains("fit in 60 characters")
    );
    let twice = complete(6).replace("<body>", "<body><header><h1>The Bakery</h1></header>");
    assert_eq!(check(&report, &twice, H1).ours, "2, with the keyword");
}

#[test]
fn a_reserved_page_of_ours_is_audited_without_its_words() {
    let ours = complete(6)
        .replace("at home", "zqours")
        .replace(r#""Article""#, r#"["Article","Zqours"]"#)
        .replace(
            "<head>",
            r#"<head><meta name="tdm-reservation" content="1">"#,
        );
    let mut input = rivals();
    input.draft = Some(Draft::Published(Box::new(page(
        "https://ours.test/bread",
        &ours,
    ))));
    let report = build(&input);
    assert_eq!(
        with_verdict(&report.draft.as_ref().unwrap().audit, Good).len(),
        10
    );
    assert!(!every_form(&report).to_lowercase().contains("zqours"));

    let unread = Draft::Published(Box::new(refused("https://ours.test/bread")));
    assert_eq!(checks(&report, &unread), []);
}

#[test]
fn the_audit_is_the_same_after_the_quotations_expire() {
    let report = build(&rivals());
    let kept: Report = serde_json::from_str(&json(&report.without_quotations())).unwrap();
    let ours = draft(&html("Loaves 2021", "", &body(6, "")));
    assert_eq!(checks(&kept, &ours), checks(&report, &ours));
}

#[test]
fn a_report_without_the_newer_figures_is_audited_from_its_titles_and_headings() {
    let mut older = build(&rivals());
    older.h1s = Default::default();
    for details in older
        .pages
        .iter_mut()
        .filter_map(|page| page.details.as_mut())
    {
        details.h1 = None;
        details.title_year = None;
    }
    assert_eq!(check(&older, &complete(6), H1).theirs, "5 of 5 have one");
    assert_eq!(
        check(&older, &complete(6), Year).theirs,
        "5 of 5 titles name one, typically 2026"
    );
    let expired = older.without_quotations();
    assert_eq!(check(&expired, &complete(6), H1).theirs, "not known");
    assert_eq!(check(&expired, &complete(6), Year).theirs, "not known");
}

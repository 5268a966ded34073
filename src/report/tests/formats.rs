//! Every output form, with text that tries to be more than text.

use super::sourdough::*;
use crate::report::formats::{self, Sheet};
use crate::report::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use unicode_width::UnicodeWidthStr;

const SHEETS: [Sheet; 5] = [
    Sheet::Terms,
    Sheet::Pages,
    Sheet::Questions,
    Sheet::Points,
    Sheet::Names,
];

pub fn every_form(report: &Report) -> String {
    let mut forms = vec![
        json(report),
        formats::terminal(report),
        formats::markdown(report),
        formats::html(report),
        formats::agent_summary(report),
        formats::writers_brief_markdown(report, &[]),
        formats::writers_brief_html(report, &[]),
    ];
    forms.extend(SHEETS.map(|sheet| formats::csv(report, sheet)));
    forms.extend(
        formats::SECTIONS
            .iter()
            .map(|name| formats::section(report, name).unwrap()),
    );
    forms.join("\n")
}

fn hostile() -> Report {
    let text =
        "=cmd|x; &lt;script&gt;alert(1)&lt;/script&gt; ![a](//evil.test) \x1b[2J *咖啡* `x`?";
    let more = format!("<h2>{text}</h2><p>{text} banneton.</p>");
    let pages = (6..=8).map(|seed| {
        page(
            &format!("https://s{seed}.test/a|b>)"),
            &html(text, "", &body(seed, &more)),
        )
    });
    let mut input = ranking(pages.chain([refused("javascript:alert(3)")]));
    input.keyword = "<img src=x onerror=alert(2)>".into();
    input.also_asked = Some(vec!["@SUM(A1) rye?".into()]);
    input.related_searches = Some(vec!["<b>bold</b>\n# title".into()]);
    input.draft = Some(draft(&prose(50, 20)));
    let mut report = build(&input);
    let quote = quote(1, "<i>said</i>");
    let claims = vec![Claim {
        kind: "<u>Facts".into(),
        text: "1. [go](//evil.test) \x1b[2J".into(),
        quote,
    }];
    report.brief = Some(Brief {
        model: "small".into(),
        claims,
        dropped: 2,
        ranks: vec![1],
        error: None,
    });
    report
}

#[test]
fn html_holds_no_markup_of_a_page_and_needs_no_inline_style() {
    let report = hostile();
    let body = formats::html_body(&report).into_string();
    assert!(body.contains("&lt;script&gt;alert(1)"));
    assert!(body.contains("<svg"));
    for barred in [
        "<script",
        "<img",
        "<style",
        " style=",
        "<b>",
        "<u>",
        "<i>",
        "href=\"javascript",
        "\x1b",
    ] {
        assert!(!body.contains(barred), "{barred}");
    }
    for target in body
        .split("href=\"#")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
    {
        assert!(body.contains(&format!("id=\"{target}\"")), "{target}");
    }
    let file = formats::html(&report);
    assert!(file.contains(&body));
    assert!(file.contains(formats::CSS));
    assert!(!file.contains("<link"));
    assert!(!file.contains("url("));
}

#[test]
fn markdown_holds_no_markup_of_a_page() {
    let report = hostile();
    for text in [formats::markdown(&report), formats::agent_summary(&report)] {
        let mut titles = 0;
        let mut plain = String::new();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Html(_)
                | Event::InlineHtml(_)
                | Event::Code(_)
                | Event::Start(Tag::Image { .. }) => {
                    panic!("{event:?}")
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    assert!(dest_url.starts_with("https://s"), "{dest_url}")
                }
                Event::Start(Tag::Heading { level, .. }) => titles += usize::from(level as u8 == 1),
                Event::Text(text) => plain += &text,
                _ => {}
            }
        }
        assert!(titles == 1, "{plain}");
        assert!(
            plain.contains("cmd|x; <script>alert(1)</script> ![a](//evil.test)"),
            "{plain}"
        );
    }
    let text = formats::markdown(&report);
    assert!(text.contains("Written by the model small"));
    assert!(text.contains("2 claims"));
}

#[test]
fn the_terminal_gets_short_aligned_lines_and_no_control_character() {
    let text = formats::terminal(&hostile());
    assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'));
    assert!(text.lines().count() < 130, "{text}");
    assert!(text.lines().all(|line| line.width() <= 100), "{text}");
    let outline = text.lines().filter(|line| line.starts_with("  H2"));
    let columns: Vec<_> = outline
        .map(|line| line[..line.find(" #").unwrap()].width())
        .collect();
    assert!(columns.len() >= 3, "{text}");
    assert!(columns.iter().all(|column| *column == columns[0]), "{text}");
}

#[test]
fn no_cell_of_a_spreadsheet_is_a_formula() {
    let report = hostile();
    for (sheet, rows) in [
        (Sheet::Terms, report.terms.len()),
        (Sheet::Pages, 9),
        (Sheet::Questions, report.questions.len()),
    ] {
        let text = formats::csv(&report, sheet);
        let mut reader =
            csv::Reader::from_reader(text.strip_prefix('\u{FEFF}').unwrap().as_bytes());
        let records: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert_eq!(records.len(), rows);
        assert!(
            records
                .iter()
                .flatten()
                .all(|cell| !cell.starts_with(['=', '+', '-', '@']))
        );
    }
    assert!(formats::csv(&report, Sheet::Pages).contains("\"'=cmd|x;"));
    let cells = [" =1", "\t+1", "-1", "＠a", "7"].map(String::from).to_vec();
    assert_eq!(
        formats::spreadsheet(&["a"], [cells]),
        "\u{FEFF}\"a\"\r\n\"'=1\",\"'+1\",\"'-1\",\"'＠a\",7\r\n"
    );
}

#[test]
fn an_agent_gets_a_short_summary_and_sections_by_name() {
    let mut input = ranking((6..=30).map(article));
    input.draft = Some(draft(&prose(50, 5)));
    let report = build(&input);
    let summary = formats::agent_summary(&report);
    assert!(summary.len() < 6000, "{summary}");
    assert!(summary.contains("banneton ("), "{summary}");
    assert!(summary.ends_with("comparison, method.\n"), "{summary}");
    assert!(
        formats::section(&report, " Terms ")
            .unwrap()
            .starts_with("## Terms")
    );
    assert!(
        formats::section(&report, "words")
            .unwrap_err()
            .to_string()
            .contains("summary, draft, audit")
    );
}

#[test]
fn the_answer_comes_first_and_the_method_last() {
    let mut input = ranking([]);
    input.search.source = "your list".into();
    input.choices.own_site = Some("site2.test".into());
    input.draft = Some(draft(&prose(50, 5)));
    let report = build(&input);
    for text in [
        formats::terminal(&report),
        formats::markdown(&report),
        formats::html_body(&report).into_string(),
        formats::agent_summary(&report),
    ] {
        let order = [
            "Write a step-by-step guide of ",
            "site2.test/blog/bread",
            "the median ranking page scores",
            &format!("+{:.1}", report.draft.as_ref().unwrap().fixes[0].points),
            "Ranking from your list",
        ];
        let places = order.map(|part| text.find(part).unwrap_or_else(|| panic!("{part}: {text}")));
        assert!(places.is_sorted(), "{text}");
    }
}

#[test]
fn a_rank_is_given_only_for_a_known_site() {
    let shown = |input: &Input| formats::markdown(&build(input));
    let mut input = ranking([refused("https://www.closed.test/bread")]);
    assert!(!shown(&input).contains("Your rank"));
    input.choices.own_site = Some("elsewhere.test".into());
    assert!(shown(&input).contains("**Your rank:** None (not among these 6 results)"));
    input.choices.own_site = Some("closed.test".into());
    assert_eq!(build(&input).own_ranks, Some(vec![6]));
    input.choices.own_site = None;
    input.draft = Some(Draft::Published(Box::new(article(3))));
    assert_eq!(build(&input).own_ranks, Some(vec![3]));
}

#[test]
fn only_json_tells_a_cached_page_from_a_fresh_one() {
    let mut report = report();
    let fresh = formats::markdown(&report);
    report.pages[0].cache = crate::outcome::CacheUse::Fresh;
    assert_eq!(formats::markdown(&report), fresh);
    assert_ne!(json(&report), json(&super::sourdough::report()));
}

#[test]
fn points_and_names_have_sheets_and_reach_an_agent() {
    let mut report = report();
    report.points = vec![Point {
        quote: Some(quote(2, "=Bake it for 40 minutes.")),
        ranks: vec![1, 2],
        ..Point::default()
    }];
    report.names = vec![Name {
        name: "Le Creuset".into(),
        ranks: vec![3, 4],
        ..Name::default()
    }];
    let points = formats::csv(&report, Sheet::Points);
    let row = r#""'=Bake it for 40 minutes.","https://site2.test/blog/bread","","","false",2"#;
    assert!(points.contains(row), "{points}");
    let names = formats::csv(&report, Sheet::Names);
    assert!(names.contains(r##""Le Creuset","",2,"#3 #4""##), "{names}");
    let summary = formats::agent_summary(&report);
    assert!(summary.contains("40 minutes. (site2.test, 2)"), "{summary}");
    assert!(summary.contains("Le Creuset"), "{summary}");

    report.points = vec![report.points[0].clone(); 500];
    report.names = vec![report.names[0].clone(); 500];
    assert!(formats::agent_summary(&report).len() < 6000);
}

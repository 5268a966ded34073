//! Terms, outline, questions, intent, titles and schema.

use super::sourdough::*;
use crate::report::*;

#[test]
fn terms_are_the_subject_in_its_usual_spelling() {
    let report = report();
    let mut found = names(&report);
    found.retain(|name| {
        !["feed", "shap", "loa", "gummy", "step"]
            .iter()
            .any(|heading| name.contains(heading))
    });
    found.sort_unstable();
    // "Steam" is absent: it is also a verb, and the random words around it make it read as one.
    let wanted = "Dutch oven,banneton,bulk fermentation,crumb,crust,dough,gluten,hydration,levain,rye flour,starter,wild yeast";
    assert_eq!(found.join(","), wanted);
    let starter = term(&report, "starter");
    assert_eq!(
        (starter.variants.as_slice(), starter.in_headings.len()),
        (&["starters".to_owned()][..], 5)
    );
    for name in wanted.split(',') {
        assert!(term(&report, name).example.is_some(), "{name}");
    }
    // It stands only in headings, and a heading is no sentence.
    assert_eq!(term(&report, "loaf").example, None);
    assert!(
        report
            .terms
            .iter()
            .all(|term| (1..=10).contains(&term.importance))
    );
}

#[test]
fn a_range_is_the_middle_half_of_the_pages_rates() {
    let with = |seed, uses| {
        let more = (0..uses)
            .map(|at| format!("With {at} of semolina. "))
            .collect::<String>();
        page(
            &format!("https://s{seed}.test/a"),
            &html(
                "A",
                "",
                &format!("<p>{}{more}</p>", prose(seed, 102 - uses / 3)),
            ),
        )
    };
    let mut input = input(
        KEYWORD,
        [with(1, 3), with(2, 6), with(3, 9), with(4, 12), with(5, 90)],
    );
    // The last page says so little else that it would be left out as off-topic.
    input.choices.include = vec![5];
    let report = build(&input);
    let typical = term(&report, "semolina").typical.unwrap();
    assert!((5..=6).contains(&typical.low), "{typical}");
    assert!((12..=13).contains(&typical.high), "{typical}");
}

#[test]
fn terms_can_be_hidden_in_any_inflection_and_limited() {
    let mut input = ranking([]);
    (input.choices.hide, input.choices.terms) =
        (vec!["BANNETONS".into(), "dutch ovens".into()], Some(8));
    let report = build(&input);
    assert_eq!(report.terms.len(), 8);
    assert!(
        !names(&report)
            .iter()
            .any(|name| ["banneton", "Dutch oven", "oven"].contains(name)),
        "{:?}",
        names(&report)
    );
}

#[test]
fn the_outline_merges_wordings_and_leaves_out_furniture() {
    let tail = "<h2>Related posts</h2><h3>Focaccia with rosemary</h3><p>Another of our recipes that you could try.</p>";
    let bold = |text: &str| format!("<p><b>{text}</b></p><p>{}</p>", prose(77, 3));
    let report = build(&ranking([
        article_with(6, "", &(bold("Storing leftovers") + tail)),
        article_with(7, "", &(bold("✅ How to store leftovers") + tail)),
        article_with(
            8,
            "",
            "<h2>Baking at high altitude in thin air</h2><p>The dough rises sooner up there, so the \
            starter needs less time and the bulk fermentation is short. Add water, since flour \
            dries out, and bake the loaf in a hotter oven for a good crust.</p>",
        ),
    ]));
    let outline: Vec<_> = report
        .outline
        .iter()
        .map(|topic| (topic.label(), topic.ranks.len()))
        .collect();
    let sizes: Vec<_> = outline.iter().map(|(_, pages)| *pages).collect();
    assert_eq!(sizes, [8, 8, 8, 2], "{outline:?}");
    for ((label, _), word) in outline
        .iter()
        .zip(["starter", "shap", "gummy", "leftovers"])
    {
        assert!(label.to_lowercase().contains(word), "{outline:?}");
        assert!(label.starts_with(char::is_alphabetic), "{outline:?}");
    }
    assert_eq!(
        report.angles,
        [quote(8, "Baking at high altitude in thin air")]
    );
}

#[test]
fn a_subsection_follows_its_section() {
    let more = |seed| {
        format!(
            "<h2>Equipment</h2><p>{0}</p><h3>Bench scraper</h3><p>{0}</p>",
            prose(seed, 2)
        )
    };
    let report = build(&input(
        KEYWORD,
        (1..=3).map(|seed| article_with(seed, "", &more(seed + 90))),
    ));
    let last: Vec<_> = report.outline[3..]
        .iter()
        .map(|topic| (topic.level, topic.label()))
        .collect();
    assert_eq!(last, [(2, "Equipment".into()), (3, "Bench scraper".into())]);
}

#[test]
fn questions_are_merged_across_their_origins() {
    let faq = r#"<script type="application/ld+json">{"@graph":[{"@type":"WebSite"},{"@type":"FAQPage",
        "mainEntity":[{"@type":"Question","name":"Why is a crumb gummy?"}]}]}</script>"#;
    let mut input = ranking([article_with(
        6,
        faq,
        "<h2>Need help with your bread?</h2><p>Write to us today.</p>",
    )]);
    assert!(formats::markdown(&build(&input)).contains("People also ask: not supplied"));
    input.also_asked = Some(vec![
        "Why is my sourdough crumb gummy?".into(),
        "Can you freeze sourdough bread?".into(),
    ]);
    let report = build(&input);
    let found: Vec<_> = report
        .questions
        .iter()
        .map(|asked| (asked.label(), asked.origins(), asked.ranks().len()))
        .collect();
    let wanted = [
        (
            "Why is my sourdough crumb gummy?".to_owned(),
            "people also ask, FAQ markup, headings".to_owned(),
            6,
        ),
        (
            "Can you freeze sourdough bread?".to_owned(),
            "people also ask".to_owned(),
            0,
        ),
    ];
    assert_eq!(found, wanted);
    let schema = |name: &str| {
        report
            .schema
            .iter()
            .find(|used| used.name == name)
            .map(|used| (used.site_wide, &used.ranks[..]))
    };
    assert_eq!(
        (schema("FAQPage"), schema("WebSite")),
        (Some((false, &[6][..])), Some((true, &[6][..])))
    );
}

#[test]
fn pages_are_typed_and_a_mixed_intent_can_be_narrowed() {
    let product = r#"<script type="application/ld+json">{"@type":"Product"}</script>"#;
    let dentist = r#"<script type="application/ld+json">{"@type":"LocalBusiness"}</script>"#;
    let kinds = [
        (
            "https://a.test/loaf",
            "Country loaf",
            product,
            PageType::Product,
        ),
        (
            "https://b.test/collections/bread",
            "Bread",
            "",
            PageType::Category,
        ),
        (
            "https://c.test/x",
            "Sourdough vs yeast",
            "",
            PageType::Comparison,
        ),
        (
            "https://d.test/x",
            "12 best flours in 2025",
            "",
            PageType::List,
        ),
        ("https://e.test/x", "How to bake", "", PageType::HowTo),
        (
            "https://f.test/bakery",
            "Our bakery",
            dentist,
            PageType::LocalService,
        ),
        (
            "https://g.test/garden-guides/bread",
            "Sourdough bread",
            dentist,
            PageType::Guide,
        ),
        ("https://h.test/forum/7", "Flat loaf", "", PageType::Forum),
        ("https://i.test/news/x", "Bakers meet", "", PageType::News),
    ];
    let pages = (1..)
        .zip(kinds)
        .map(|(seed, (url, title, head, _))| page(url, &html(title, head, &body(seed, ""))));
    let mut input = input(
        KEYWORD,
        pages.chain(["https://youtube.com/watch", "https://j.test/"].map(refused)),
    );
    input.features = vec![Feature::Shopping];
    let report = build(&input);
    let wanted: Vec<_> = kinds
        .iter()
        .map(|kind| kind.3)
        .chain([PageType::Video, PageType::Home])
        .collect();
    assert_eq!(
        report
            .pages
            .iter()
            .map(|page| page.page_type)
            .collect::<Vec<_>>(),
        wanted
    );
    let leader = &report.intent.shares[0];
    assert_eq!(
        (leader.intent, &leader.ranks[..], &leader.features[..]),
        (Intent::Transactional, &[1, 2][..], &[Feature::Shopping][..])
    );
    assert!(report.summary.intent.starts_with("mixed: transactional"));
    let ranks = |name: &str| {
        &report
            .titles
            .patterns
            .iter()
            .find(|found| found.pattern == name)
            .unwrap()
            .ranks[..]
    };
    assert_eq!(
        (
            ranks("A year"),
            ranks("Keyword within the first three words")
        ),
        (&[4][..], &[7][..])
    );

    input.choices.intent = Some(Intent::Informational);
    assert_eq!(build(&input).summary.basis, "based on 4 of 11 pages");
}

#[test]
fn equal_input_gives_equal_bytes_that_load_again() {
    let text = json(&report());
    assert_eq!(text, json(&report()));
    assert_eq!(serde_json::from_str::<Report>(&text).unwrap(), report());
}

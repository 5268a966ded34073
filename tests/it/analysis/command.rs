use super::*;
use crate::support::{DAY, field, on_both_databases};

#[test]
fn the_demo_needs_nothing_and_leaves_nothing() {
    let mut bot = Bot::new(&Web::start());
    std::fs::remove_file(bot.path("wellread.toml")).unwrap();
    bot.env
        .push(("TMPDIR".into(), bot.folder.path().display().to_string()));
    bot.env
        .push(("WELLREAD_BROWSER__ENABLED".into(), "false".into()));
    let report = bot.json(&["demo"]);
    assert_eq!(
        outcomes(&report),
        [
            "read",
            "read",
            "disallowed",
            "read",
            "read",
            "read",
            "refused",
            "skipped",
            "read"
        ]
    );
    assert_eq!(report["pages"][4]["withheld"], true);
    assert!(!report.to_string().contains("Bakery Way"));
    assert!(report["terms"].as_array().unwrap().len() >= 15);
    assert!(report["score"].is_u64());
    assert_eq!(std::fs::read_dir(&bot.folder).unwrap().count(), 0);
}

#[test]
fn mistakes_are_named_before_any_request() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.write("draft.docx", b"PK\x03\x04\0\0\xff");
    let cases = [
        (vec!["analyze", "tea"], "--urls FILE"),
        (
            vec!["analyze", "green", "tea", URLS[0]],
            "in quotes: \"green tea\"",
        ),
        (vec!["analyze", URLS[0], URLS[1]], "the keyword comes first"),
        (analyze(&["--page", "missing.md"]), "cannot read missing.md"),
        (
            analyze(&["--page", "draft.docx"]),
            "save it as HTML, Markdown or plain text",
        ),
        (analyze(&["--min-score", "50"]), "--page"),
        (
            analyze(&["--include", "2", "--exclude", "2"]),
            "both included and excluded",
        ),
        (
            analyze(&["--sheet", "pages", "--format", "json"]),
            "--sheet prints CSV",
        ),
        (
            vec!["history", "show", "tea"],
            "no analysis has the id or keyword",
        ),
    ];
    for (arguments, expected) in cases {
        let message = bot.fail(&arguments);
        assert!(message.contains(expected), "{message}");
    }
    assert!(web.requests("").is_empty());
}

#[test]
fn a_draft_is_scored_alike_in_any_form_and_can_fail_a_pipeline() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    web.route("mine.test/draft", Reply::html(html("Mine", DRAFT)));
    let score = |page: &str| {
        bot.json(&analyze(&["--page", page]))["score"]
            .as_u64()
            .unwrap()
    };
    let published = score("http://mine.test/draft");
    bot.write("draft.md", DRAFT);
    bot.write("draft.html", html("Mine", DRAFT));
    let windows = format!("\u{FEFF}{}", DRAFT.replace('\n', "\r\n"));
    bot.write(
        "windows.txt",
        windows
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert!(published > 10);
    assert_eq!(
        ["draft.md", "draft.html", "windows.txt"].map(score),
        [published; 3]
    );

    bot.run(&analyze(&[
        "--page",
        "draft.md",
        "--min-score",
        &published.to_string(),
    ]));
    let message = bot.fail(&[
        "history",
        "show",
        KEYWORD,
        "--page",
        "draft.md",
        "--min-score",
        &(published + 1).to_string(),
    ]);
    assert!(
        message.contains(&format!("the score is {published}")),
        "{message}"
    );
    let message = bot.fail(&analyze(&[
        "--page",
        "ftp://mine.test/mine",
        "--min-score",
        "0",
    ]));
    assert!(message.contains("there is no score"), "{message}");
    assert_eq!(bot.run(&analyze(&["--sheet", "pages"])).lines().count(), 5);
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/guide"]);
}

#[test]
fn many_keywords_share_reads_and_one_failure_spoils_nothing() {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    use_provider(&web, &bot);
    bot.configure("cache_minutes = 5");
    web.handle("*/search", |request| {
        match String::from_utf8_lossy(&request.body).contains("broken") {
            true => Reply::empty(500),
            false => {
                Reply::text(json!({"organic": URLS.map(|url| json!({"link": url}))}).to_string())
            }
        }
    });
    bot.write(
        "keywords.csv",
        "Keyword;Volume\n=starter;9\nbroken;5\nwild yeast;1\n",
    );
    let csv = bot.run(&["analyze", "--keywords", "keywords.csv", "--format", "csv"]);
    let rows: Vec<&str> = csv.lines().collect();
    assert!(rows[1].contains("'=starter"), "{csv}");
    assert!(rows[2].contains("Serper failed"), "{csv}");
    assert!(rows[3].contains("4 of 4"), "{csv}");
    let text = bot.run(&["analyze", "--keywords", "keywords.csv"]);
    assert!(text.contains("wild yeast  4 of 4"), "{text}");
    assert!(text.contains("broken: Serper failed"), "{text}");
    assert_eq!(web.paths("a.test"), ["/robots.txt", "/guide"]);
    assert_eq!(
        web.paths("")
            .iter()
            .filter(|path| *path == "/search")
            .count(),
        4,
        "only the failure is asked again"
    );
}

#[test]
fn history_is_listed_compared_recomputed_and_expired() {
    on_both_databases(|web, bot| {
        serve_articles(web);
        use_provider(web, &bot);
        rank(web, &URLS);
        bot.write("draft.md", DRAFT);
        let first = bot.json(&["analyze", KEYWORD, "--page", "draft.md"]);
        let id = first["id"].as_str().unwrap();
        assert_eq!(bot.json(&["history", "show", &id[..8]]), first);

        bot.age(10 * DAY);
        bot.sql("UPDATE pages SET stale_at = expires_at; UPDATE site_files SET next_at = next_at + 999999999");
        rank(web, &[URLS[1], URLS[0], URLS[2]]);
        let second = bot.json(&["analyze", "Sourdough  Starter"]);
        let second = second["id"].as_str().unwrap();
        assert_eq!(
            field(&bot.lines(&["history", "list", KEYWORD]), "id"),
            [second, id]
        );
        assert!(bot.run(&["history", "compare", KEYWORD]).contains("d.test"));

        let requests = web.requests("").len();
        let fewer = bot.json(&["history", "recompute", id, "--exclude", "2"]);
        assert_eq!(fewer["pages"][1]["compared"], false);
        assert!(fewer["terms"] != first["terms"]);
        assert!(fewer["score"].is_u64());
        assert_eq!(bot.json(&["history", "recompute", id]), first);
        assert_eq!(web.requests("").len(), requests);

        // The second report is 19 days old by now, but the pages that it quotes are 29.
        bot.age(19 * DAY);
        for id in [id, second] {
            let old = bot.json(&["history", "show", id, "--page", "draft.md"]);
            assert_eq!(old["quotations_expired"], true);
            assert!(old["score"].is_u64());
            assert!(!old.to_string().contains(MARKERS[0]));
        }
        assert!(
            bot.fail(&["history", "recompute", id])
                .contains("analyse the keyword again")
        );
        bot.run(&["history", "delete", id]);
        assert_eq!(
            bot.sql("SELECT DISTINCT analysis FROM analysis_texts"),
            [second]
        );
    });
}

#[test]
fn without_a_history_no_ranking_is_stored() {
    let web = Web::start();
    let bot = Bot::new(&web);
    use_provider(&web, &bot);
    bot.configure("history = false");
    rank(&web, &["ftp://mine.test/rankedword"]);
    let report = bot.json(&["analyze", KEYWORD]);
    assert_eq!(outcomes(&report), ["skipped"]);
    assert!(report["id"].is_null());
    assert!(!bot.holds("rankedword"));
}

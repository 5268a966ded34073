//! Embedding, searching, answering and deleting.

use super::*;

fn serve_shop(web: &Web) {
    serve_site(web, &["/refunds", "/shipping"]);
    web.route(
        "a.test/refunds",
        page_about(
            "Refunds",
            "We refund an order within thirty days, goneword.",
        ),
    );
    web.route(
        "a.test/shipping",
        page_about("Shipping", "We deliver the smoker ZX-4471 by courier."),
    );
}

#[test]
fn meaning_and_keywords_each_find_what_the_other_cannot() {
    on_both_databases(|web, bot| {
        use_embeddings(web, &bot);
        serve_shop(web);
        crawl(&bot, &[]);
        assert_eq!(
            web.paths("")
                .iter()
                .filter(|path| *path == EMBEDDINGS)
                .count(),
            1
        );
        assert_eq!(
            paths(&bot, &["search", "Geld zurück", "--by", "keywords"]),
            [""; 0]
        );
        assert_eq!(paths(&bot, &["search", "Geld zurück"])[0], "/refunds");
        for code in ["ZX-4471", "zx4471", "4471"] {
            assert_eq!(paths(&bot, &["search", code])[0], "/shipping", "{code}");
        }
        let hit = bot.json(&help(&["knowledge", "search", "syrups", "--limit", "1"]));
        assert!(hit["heading"] == "Feeding in autumn", "{hit}");
        assert!(
            hit["text"].as_str().unwrap().starts_with("A colony"),
            "{hit}"
        );
    });
}

#[test]
fn a_failure_or_a_new_model_is_made_good_from_stored_text() {
    let (web, mut bot) = setup();
    serve_shop(&web);
    let endpoint = format!("{}{EMBEDDINGS}", web.address);
    web.route(
        &endpoint,
        Reply::text(r#"{"error": {"message": "sk-secret is wrong"}}"#).status(401),
    );
    let result = crawl(&bot, &[]);
    let problem = result["embedding_problem"].as_str().unwrap();
    assert!(result["unembedded"] == 3, "{result}");
    assert!(problem.contains("embeddings.api_key"), "{result}");
    assert!(!bot.holds("sk-secret is"), "{result}");
    assert_eq!(paths(&bot, &["search", "refund"]), ["/refunds"]);

    let requests = web.paths("a.test").len();
    let busy = std::sync::atomic::AtomicBool::new(true);
    web.handle(&endpoint, move |request| {
        match busy.swap(false, std::sync::atomic::Ordering::Relaxed) {
            true => Reply::empty(429).header("Retry-After", "0"),
            false => embed(request),
        }
    });
    for name in ["one", "two"] {
        bot.env = vec![("WELLREAD_EMBEDDINGS__NAME".into(), name.into())];
        assert_eq!(
            paths(&bot, &["search", "Paket", "--by", "vectors"])[0],
            "/shipping"
        );
        assert_eq!(
            bot.sql("SELECT DISTINCT model FROM knowledge_pages"),
            [format!("{name} at 127.0.0.1")]
        );
    }
    assert_eq!(web.paths("a.test").len(), requests);
}

#[test]
fn an_answer_cites_its_pages_or_is_not_given() {
    let (web, bot) = setup();
    serve_shop(&web);
    crawl(&bot, &[]);
    bot.configure(&format!(
        "[model]\nendpoint = 'http://{}/v1'\nname = 'chat'",
        web.address
    ));
    let ask = |reply: &str| {
        let body = json!({"choices": [{"message": {"content": reply}}]}).to_string();
        web.route(
            "*/v1/chat/completions",
            Reply::new("application/json", body),
        );
        bot.json(&help(&["knowledge", "ask", "When do you refund?"]))
    };
    let answer = ask("Within thirty days [1, 1]; see `days[2]`.");
    assert_eq!(answer["answer"], "Within thirty days [1]; see `days[2]`.");
    assert_eq!(
        answer["sources"],
        json!([{"url": url("/refunds"), "title": "Refunds"}])
    );
    assert!(
        String::from_utf8_lossy(&web.requests("").pop().unwrap().body)
            .contains("within thirty days")
    );
    for reply in ["UNKNOWN", "On Tuesdays.", "On Tuesdays [99]."] {
        let answer = ask(reply);
        assert!(answer["known"] == false, "{answer}");
        assert!(!answer.to_string().contains("Tuesdays"), "{answer}");
    }
}

#[test]
fn pages_are_their_customers_alone_until_deleted_or_taken_down() {
    on_both_databases(|web, bot| {
        use_embeddings(web, &bot);
        serve_shop(web);
        crawl(&bot, &[]);
        bot.sql(
            "INSERT INTO customers (id, name, plan, created_at) VALUES ('b', 'bob', 'free', 0)",
        );
        assert_eq!(
            paths(&bot, &["search", "refund", "--customer", "bob"]),
            [""; 0]
        );
        crawl(&bot, &["--customer", "bob"]);
        let id = bot.json(&help(&["knowledge", "show", "a.test/refunds/"]))["id"].take();
        bot.fail(&help(&[
            "knowledge",
            "delete",
            id.as_str().unwrap(),
            "--customer",
            "bob",
        ]));

        bot.run(&help(&["knowledge", "delete", "a.test/refunds"]));
        assert!(!paths(&bot, &["search", "refund"]).contains(&"/refunds".into()));
        assert_eq!(paths(&bot, &["list", "--customer", "bob"]).len(), 3);
        for (target, removed) in [("a.test/shipping", 2), ("aa.test", 0), ("www.A.test", 3)] {
            assert_eq!(
                bot.run(&["knowledge", "takedown", target]),
                format!("Pages removed: {removed}\n")
            );
        }
        bot.run(&help(&["knowledge", "delete", "--all"]));
        bot.run(&["retention", "run"]);
        assert!(bot.lines(&["knowledge", "assistants"]).is_empty());
        assert!(!bot.holds("goneword"));
    });
}

use super::*;

fn answer(content: &str) -> Reply {
    Reply::text(json!({"choices": [{"message": {"content": content}}]}).to_string())
}

fn complaint(status: u16, message: &str) -> Reply {
    Reply::text(json!({"error": {"message": message}}).to_string())
        .status(status)
        .header("Retry-After", "0")
}

/// The report when the model gives these replies, and the requests that it got.
fn briefed(web: &Web, bot: &Bot, replies: Vec<Reply>) -> (Value, Vec<Value>) {
    let before = web.requests("").len();
    web.sequence("*/v1/chat/completions", replies);
    let report = bot.json(&analyze(&[]));
    let asked = web
        .requests("")
        .into_iter()
        .skip(before)
        .filter(|request| request.method == "POST");
    (
        report,
        asked
            .map(|request| serde_json::from_slice(&request.body).unwrap())
            .collect(),
    )
}

fn setting() -> (Web, Bot) {
    let web = Web::start();
    let bot = Bot::new(&web);
    serve_articles(&web);
    web.route("d.test/guide", page(3).header("tdm-reservation", "1"));
    bot.configure(&format!(
        "[model]\nendpoint = 'http://{}/v1'\nname = 'm'\napi_key = 'model-key'",
        web.address
    ));
    (web, bot)
}

#[test]
fn a_claim_stands_only_if_its_page_holds_its_quotation() {
    let (web, bot) = setting();
    let claim = |page: Value, quote: &str, claim: &str| json!({"page": page, "quote": quote, "kind": "fact", "claim": claim});
    let claims = json!({"claims": [
        claim(1.into(), "Bubbles often appear on the second day", "exact"),
        claim("Page 3".into(), "“rye flour won.  It doubled in size”", "retyped"),
        claim(1.into(), "Bubbles never appear on the second day", "altered"),
        claim(2.into(), "Bubbles often appear on the second day", "of another page"),
        claim(4.into(), "Flour is covered in dormant microbes", "of a page that was not shown"),
        claim(1.into(), "flour", "too short to prove anything"),
        claim(2.into(), "It is a living culture", "cut off"),
    ]})
    .to_string();
    let (report, asked) = briefed(
        &web,
        &bot,
        vec![answer(&format!(
            "Here:\n```json\n{}",
            &claims[..claims.len() - 6]
        ))],
    );
    let brief = &report["brief"];
    assert_eq!(
        crate::support::field(brief["claims"].as_array().unwrap(), "text"),
        ["exact", "retyped"]
    );
    assert_eq!(
        (&brief["dropped"], &brief["ranks"]),
        (&json!(4), &json!([1, 2, 3]))
    );
    let sent = asked[0].to_string();
    assert!(sent.contains(MARKERS[0]));
    assert!(!sent.contains(MARKERS[3]));
    assert!(!sent.contains("dormant"));

    assert!(bot.json(&analyze(&["--no-brief"]))["brief"].is_null());
}

#[test]
fn a_models_limits_are_respected_and_its_failure_leaves_the_report_whole() {
    let (web, mut bot) = setting();
    let good = answer(
        r#"[{"page": 1, "quote": "flour and water in which wild yeast", "claim": "Define it."}]"#,
    );
    let replies = vec![
        complaint(429, "Slow down"),
        complaint(
            400,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        ),
        complaint(400, "response_format is not supported"),
        complaint(400, "the request exceeds the available context size"),
        good.clone(),
    ];
    let (whole, asked) = briefed(&web, &bot, replies);
    assert_eq!(whole["brief"]["claims"][0]["text"], "Define it.");
    assert!(asked[3]["max_completion_tokens"].is_u64());
    assert!(asked[3]["response_format"].is_null());
    let length = |request: &Value| request["messages"][1]["content"].as_str().unwrap().len();
    assert!(length(&asked[4]) < length(&asked[3]) * 2 / 3);

    let cut = json!({"choices": [{"finish_reason": "length", "message": {"content": "{"}}], "usage": {"completion_tokens": 4}});
    let (report, asked) = briefed(&web, &bot, vec![Reply::text(cut.to_string()), good.clone()]);
    assert!(report["brief"]["error"].is_null());
    assert!(length(&asked[1]) < length(&asked[0]));

    let failures = [
        (
            complaint(401, "Incorrect key model-key"),
            "rejected the API key",
            1,
        ),
        (complaint(503, "Loading"), "the model failed", 4),
        (
            Reply::empty(429).header("Retry-After", "3600"),
            "rate limit",
            1,
        ),
        (Reply::html("<p>Welcome"), "gave no text", 1),
        (answer("Write a guide."), "holds no claims", 1),
    ];
    for (reply, expected, requests) in failures {
        let (report, asked) = briefed(&web, &bot, vec![reply]);
        let error = report["brief"]["error"].as_str().unwrap();
        assert!(error.contains(expected), "{error}");
        assert!(!error.contains("model-key"), "{error}");
        assert_eq!(asked.len(), requests, "{error}");
        assert_eq!(report["terms"], whole["terms"]);
    }

    bot.env
        .push(("WELLREAD_MODEL__CONTEXT_TOKENS".into(), "1500".into()));
    let (_, asked) = briefed(&web, &bot, vec![good]);
    let prompt = asked[0]["messages"].to_string().len() as u64;
    assert!(
        prompt / 3 + asked[0]["max_tokens"].as_u64().unwrap() <= 1500,
        "{prompt}"
    );
}

//! One name and a signature on every request, each of which is on record.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, VerifyingKey};
use serde_json::Value;

use super::GATEWAY;
use crate::support::*;

/// Verifies a request by RFC 9421, with no code of the product's, and gives the id of its key.
pub fn verify(request: &Request, directory: &Value) -> String {
    let parameters = request.headers["signature-input"]
        .strip_prefix("sig1=")
        .unwrap();
    let line = |component: &str| {
        let value = match component {
            "\"@authority\"" => &request.host,
            "\"@method\"" => &request.method,
            "\"@path\"" => request.path.split('?').next().unwrap(),
            "\"signature-agent\"" => &request.headers["signature-agent"],
            "\"signature-agent\";key=\"sig1\"" => request.headers["signature-agent"]
                .strip_prefix("sig1=")
                .unwrap(),
            other => panic!("unknown component {other}"),
        };
        format!("{component}: {value}\n")
    };
    let components = parameters[1..].split_once(')').unwrap().0;
    assert!(components.contains("@authority"));
    assert!(components.contains("signature-agent"));
    assert!(parameters.contains("tag=\"web-bot-auth\""), "{parameters}");
    assert!(parameters.contains(";expires="), "{parameters}");
    let base = components.split(' ').map(line).collect::<String>()
        + "\"@signature-params\": "
        + parameters;

    let is_named = |key: &&Value| parameters.contains(&format!("keyid={}", key["kid"]));
    let key = directory["keys"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_named)
        .expect("a listed key");
    let public = URL_SAFE_NO_PAD
        .decode(key["x"].as_str().unwrap())
        .unwrap()
        .try_into()
        .unwrap();
    let signature = STANDARD
        .decode(request.headers["signature"][5..].trim_matches(':'))
        .unwrap();
    let signature = Signature::from_slice(&signature).unwrap();
    VerifyingKey::from_bytes(&public)
        .unwrap()
        .verify_strict(base.as_bytes(), &signature)
        .unwrap();
    key["kid"].as_str().unwrap().into()
}

#[test]
fn every_hop_is_named_signed_and_on_record() {
    on_both_databases(|web, bot| {
        web.route(
            "a.test/",
            Reply::redirect("http://b.test/gu ide?x=1#part")
                .header("Set-Cookie", "id=1; Domain=test"),
        );
        web.route("b.test/*", Reply::html(article("alpha")));
        let page = bot.fetch("http://A.test:80/");
        assert_eq!(page["final_url"], "http://b.test/gu%20ide?x=1");
        let text = page["text"].as_str().unwrap();
        assert!(text.contains("alpha"), "{text}");
        assert!(!text.contains("Menuword"), "{text}");

        let directory = bot.json(&["keys", "directory"]);
        let mut key = String::new();
        for request in web.requests("") {
            key = verify(&request, &directory);
            assert_eq!(
                (&*request.method, &*request.headers["user-agent"]),
                ("GET", USER_AGENT)
            );
            assert_eq!(
                request.headers["signature-agent"],
                "\"https://app.owner.test\""
            );
            assert!(
                ["cookie", "referer", "authorization"]
                    .iter()
                    .all(|name| !request.headers.contains_key(*name))
            );
        }
        let records = bot
            .sql("SELECT url || ' ' || result || ' ' || key_id FROM requests ORDER BY started_at");
        let expected = [
            "a.test/robots.txt not_found",
            "a.test/ redirect",
            "b.test/robots.txt not_found",
            "b.test/gu%20ide?x=1 ok",
        ];
        assert_eq!(
            records,
            expected.map(|record| format!("http://{record} {key}"))
        );
    });
}

#[test]
fn the_form_of_signature_agent_is_a_setting() {
    let directory = "sig1=\"https://app.owner.test/.well-known/http-message-signatures-directory\"";
    for (form, header) in [
        ("dictionary", "sig1=\"https://app.owner.test\""),
        ("directory", directory),
    ] {
        let web = Web::start();
        let mut bot = Bot::new(&web);
        bot.env
            .push(("WELLREAD_IDENTITY__SIGNATURE_AGENT".into(), form.into()));
        bot.fetch_all(&["http://a.test/robots.txt"], GATEWAY);
        let request = &web.requests("a.test")[0];
        assert_eq!(request.headers["signature-agent"], header);
        verify(request, &bot.json(&["keys", "directory"]));
    }
}

#[test]
fn without_an_identity_the_bot_is_a_placeholder_and_says_so() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.write(
        "wellread.toml",
        format!(
            "[network]\nallow = ['127.0.0.1']\nhosts = {{ test = '{}' }}",
            web.address
        ),
    );
    let output = bot
        .command(&["fetch", "http://a.test/robots.txt"])
        .output()
        .unwrap();
    let notice = String::from_utf8(output.stderr).unwrap();
    assert_eq!(notice.lines().count(), 1, "{notice}");
    assert!(notice.contains("[identity]"), "{notice}");
    assert_eq!(
        web.requests("")[0].headers["user-agent"],
        "WellreadBot/1.0 (+https://wellread.invalid/bot)"
    );
}

#[test]
fn a_profile_can_have_its_own_name_and_keys() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.configure(
        "[profiles.gateway]\nkeys = 'agent-keys'\n\
         identity = { name = 'Agent', origin = 'https://agent.test' }",
    );
    bot.fetch_all(&["http://a.test/robots.txt"], GATEWAY);
    let request = &web.requests("")[0];
    assert_eq!(
        request.headers["user-agent"],
        "Agent/1.0 (+https://owner.test/bot)"
    );
    let key = verify(
        request,
        &bot.json(&["keys", "directory", "--profile", "gateway"]),
    );
    assert!(!bot.run(&["keys", "directory"]).contains(&key));
}

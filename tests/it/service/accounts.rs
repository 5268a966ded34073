//! Customers, keys and roles.

use serde_json::{Value, json};

use super::{SKIPPED, Server, customer, key_with_role};
use crate::support::{Bot, Web, field, on_both_databases};

#[test]
fn an_operator_adds_changes_and_lists_customers() {
    on_both_databases(|_, bot| {
        let key = customer(&bot, "Ann & Co", &[]);
        assert!(key.starts_with("wr_"));
        assert!(!bot.holds(&key));
        customer(
            &bot,
            "bob",
            &["--daily-pages", "unlimited", "--plan", "PRO"],
        );
        let summary = || -> Vec<Value> {
            bot.lines(&["customer", "list"])
                .iter()
                .map(|it| json!([it["name"], it["plan"], it["daily_pages"]]))
                .collect()
        };
        assert_eq!(
            summary(),
            [
                json!(["Ann & Co", "free", 100]),
                json!(["bob", "pro", null])
            ]
        );

        bot.run(&["customer", "set", "ann & co", "--daily-pages", "unlimited"]);
        bot.run(&[
            "customer",
            "set",
            "bob",
            "--daily-pages",
            "0",
            "--rename",
            "Robert",
        ]);
        assert_eq!(
            summary(),
            [
                json!(["Ann & Co", "free", null]),
                json!(["Robert", "pro", 0])
            ]
        );

        for (arguments, reason) in [
            (&["customer", "add", " ROBERT "][..], "already a customer"),
            (&["customer", "add", "operator"], "already a customer"),
            (&["customer", "add", " "], "1 to 100 characters"),
            (
                &["customer", "add", "eve", "--daily-pages", "many"],
                "whole number",
            ),
            (
                &["customer", "set", "robert", "--rename", "ann & co"],
                "already a customer",
            ),
            (
                &["customer", "set", "nobody", "--plan", "pro"],
                "no customer",
            ),
            (&["customer", "delete", "robert"], "--yes"),
            (&["customer", "delete", "operator", "--yes"], "built in"),
        ] {
            let error = bot.fail(arguments);
            assert!(error.contains(reason), "{arguments:?}: {error}");
        }
        assert_eq!(summary().len(), 2);
    });
}

#[test]
fn roles_decide_and_a_revoked_key_stops_at_once() {
    let bot = Bot::new(&Web::start());
    let owner = customer(&bot, "ann", &[]);
    let member = key_with_role(&bot, "ann", "member");
    let server = Server::start(&bot);
    let made = server
        .post(
            "/v1/keys",
            &owner,
            json!({"label": "CI", "role": "administrator"}),
        )
        .json();
    let administrator = made["secret"].as_str().unwrap();

    let path = format!("/v1/analyses/{}", server.submit(&member, "bees", &SKIPPED));
    assert_eq!(
        [&member, administrator].map(|key| server.call("DELETE", &path, key, Value::Null).status),
        [403, 204]
    );
    assert_eq!(
        [&member, administrator, &owner].map(|key| server.get("/v1/keys", key).status),
        [403, 403, 200]
    );
    assert_eq!(
        server
            .post(
                "/v1/keys",
                administrator,
                json!({"label": "up", "role": "owner"})
            )
            .status,
        403
    );
    assert_eq!(
        server
            .sign_in(administrator)
            .post("/account", &[("label", "up"), ("role", "owner")])
            .status,
        403
    );
    assert!(!server.get("/v1/keys", &owner).body.contains(administrator));

    let keys = bot.lines(&["customer", "key", "list", "ann"]);
    assert_eq!(field(&keys, "role"), ["owner", "member", "administrator"]);
    let ids = field(&keys, "id");
    let revoke = |id| {
        server
            .call("DELETE", &format!("/v1/keys/{id}"), &owner, Value::Null)
            .status
    };
    let session = server.sign_in(&member);
    assert_eq!(
        [revoke(ids[0]), revoke(ids[2]), revoke(ids[2])],
        [422, 204, 404]
    );
    bot.run(&["customer", "key", "revoke", "ann", ids[1]]);
    assert_eq!(
        [&member, administrator, &owner].map(|key| server.get("/v1/account", key).status),
        [401, 401, 200]
    );
    assert_eq!(session.get("/").headers["location"], "/sign-in");
}

#[test]
fn customers_see_nothing_of_each_other_and_leave_nothing_behind() {
    on_both_databases(|_, bot| {
        let ann = customer(&bot, "annsname", &[]);
        let bob = customer(&bot, "bob", &[]);
        let server = Server::start(&bot);
        let id = server.submit(&ann, "annskeyword", &SKIPPED);
        let own = server.submit(&bob, "bees", &SKIPPED);
        server.finished(&ann, &id);
        server.finished(&bob, &own);
        let key_id = server.get("/v1/keys", &ann).json()["items"][0]["id"]
            .as_str()
            .unwrap()
            .to_owned();
        for (method, path, body) in [
            ("GET", format!("/v1/analyses/{id}"), Value::Null),
            ("DELETE", format!("/v1/analyses/{id}"), Value::Null),
            (
                "GET",
                format!("/v1/analyses/{id}/files/report.html"),
                Value::Null,
            ),
            (
                "POST",
                format!("/v1/analyses/{id}/score"),
                json!({"draft": "Bees"}),
            ),
            ("PUT", format!("/v1/analyses/{id}/choices"), json!({})),
            (
                "GET",
                format!("/v1/analyses/{id}/compare/{own}"),
                Value::Null,
            ),
            (
                "GET",
                format!("/v1/analyses/{own}/compare/{id}"),
                Value::Null,
            ),
            ("DELETE", format!("/v1/keys/{key_id}"), Value::Null),
        ] {
            assert_eq!(
                server.call(method, &path, &bob, body).status,
                404,
                "{method} {path}"
            );
        }
        let visitor = server.sign_in(&bob);
        assert_eq!(visitor.get(&format!("/analyses/{id}")).status, 404);
        assert_eq!(
            visitor.post(&format!("/analyses/{id}/delete"), &[]).status,
            404
        );
        assert!(
            !(visitor.get("/").body + &server.get("/v1/analyses", &bob).body)
                .contains("annskeyword")
        );

        assert_eq!(bot.holds("annskeyword"), bot.database.starts_with("sqlite"));
        bot.run(&["customer", "delete", "annsname", "--yes"]);
        assert_eq!(
            [&ann, &bob].map(|key| server.get("/v1/account", key).status),
            [401, 200]
        );
        assert_eq!(bot.sql("SELECT keyword FROM analyses"), ["bees"]);
        assert!(!bot.holds("annskeyword"));
        assert!(!bot.holds("annsname"));
    });
}

//! `log` and `block`.

use std::net::UdpSocket;
use std::sync::{Arc, Mutex};

use hickory_resolver::proto::op::Message;
use hickory_resolver::proto::rr::rdata::TXT;
use hickory_resolver::proto::rr::{RData, Record};
use serde_json::{Value, json};

use super::{Server, customer, three_sites};
use crate::support::{Bot, Reply, Web, article, field, on_both_databases};

#[test]
fn the_log_has_a_sites_requests_with_pause_customer_and_key() {
    on_both_databases(|web, bot| {
        web.route("*/*", Reply::html(article("alpha")));
        customer(&bot, "ann", &[]);
        bot.fetch_all(
            &["http://blog.a.test/x", "http://ba.test/"],
            &["--customer", "ann", "--profile", "gateway"],
        );
        let log = bot.lines(&["log", "--site", "https://www.A.test/anything"]);
        assert_eq!(
            field(&log, "url"),
            ["http://blog.a.test/robots.txt", "http://blog.a.test/x"]
        );
        let page = &log[1];
        let key = bot.json(&["keys", "list"]);
        assert_eq!(
            json!([
                page["status"],
                page["profile"],
                page["customer"],
                page["key_id"]
            ]),
            json!([200, "gateway", "ann", key["key_id"]])
        );
        assert!(page["pause_ms"].as_i64().unwrap() >= 300);
        assert!(bot.lines(&["log", "--site", "shop.a.test"]).is_empty());

        // 2,100 requests, one a second from 12:00 UTC on 4 March 2026: more than one part of the
        // log.
        bot.sql(
            "INSERT INTO requests (site, started_at, host, url, profile, customer, key_id)
             WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 2099)
             SELECT 'x.github.io', 1772625600000 + i * 1000, 'x.github.io', 'u', 'analysis',
             'gone', 'k' FROM n",
        );
        let count = |flags: &[&str]| bot.lines(&[&["log", "--site"], flags].concat()).len();
        assert_eq!(
            [
                count(&["x.github.io"]),
                count(&["github.io", "--until", "2026-03-04"])
            ],
            [2100, 2100]
        );
        assert_eq!(
            count(&[
                "x.github.io",
                "--since",
                "2026-03-04 13:01 CET",
                "--until",
                "2026-03-04 9:02 -03"
            ]),
            120
        );
        let text = bot.run(&[
            "log",
            "--site",
            "x.github.io",
            "--zone",
            "Tokyo",
            "--until",
            "2026-03-04 21:00:00",
        ]);
        assert!(text.lines().count() == 2, "{text}");
        assert!(text.contains("2026-03-04T21:00:00.000+09:00"), "{text}");
        assert!(
            bot.fail(&[
                "log", "--site", "a.test", "--since", "today", "--until", "3d"
            ])
            .contains("must come before")
        );
    });
}

#[test]
fn a_block_stops_the_cache_and_a_purge_erases_the_text() {
    on_both_databases(|web, bot| {
        let key = customer(&bot, "ann", &[]);
        let server = Server::start(&bot);
        let urls = three_sites(web, "ownersword");
        let id = server.submit(&key, "bees", &urls);
        server.finished(&key, &id);

        bot.run(&["block", "add", "https://WWW.a.test/page"]);
        assert_eq!(
            field(
                &bot.fetch_all(&[urls[0], "http://x.a.test/", urls[1]], &[]),
                "outcome"
            ),
            ["skipped", "skipped", "read"]
        );
        assert_eq!(bot.holds("ownersword"), bot.database.starts_with("sqlite"));
        let purged = bot.json(&["block", "add", "a.test", "--purge"])["purged"].clone();
        assert_eq!(
            purged,
            json!({"cached_pages": 1, "reports": 1, "knowledge_pages": 0})
        );
        assert!(!bot.holds("ownersword"));
        assert!(
            !server
                .finished(&key, &id)
                .to_string()
                .contains("ownersword")
        );
        assert_eq!(web.requests("a.test").len(), 2);

        assert!(bot.fail(&["block", "add", "co.uk"]).contains("--all-sites"));
        assert!(
            bot.fail(&["block", "remove", "x.a.test"])
                .contains("covered by the block on a.test")
        );
        assert_eq!(field(&bot.lines(&["block", "list"]), "domain"), ["a.test"]);
        bot.run(&["block", "remove", "a.test"]);
        assert_eq!(bot.run(&["block", "list"]), "");
    });
}

#[test]
fn an_owner_proves_control_with_a_txt_record() {
    let dns = UdpSocket::bind("127.0.0.1:0").unwrap();
    let published = Arc::new(Mutex::new(Vec::<String>::new()));
    let bot = Bot::new(&Web::start());
    bot.configure(&format!(
        "[service]\nresolver = '{}'",
        dns.local_addr().unwrap()
    ));
    let zone = published.clone();
    std::thread::spawn(move || {
        let mut packet = [0; 1500];
        while let Ok((length, client)) = dns.recv_from(&mut packet) {
            let mut message = Message::from_vec(&packet[..length])
                .unwrap()
                .into_response();
            let name = message.queries[0].name().clone();
            for text in zone.lock().unwrap().iter().filter(|_| {
                name.to_ascii()
                    .eq_ignore_ascii_case("_wellread.shop.example.")
            }) {
                message.add_answer(Record::from_rdata(
                    name.clone(),
                    0,
                    RData::TXT(TXT::try_new(std::iter::once(text.as_bytes())).unwrap()),
                ));
            }
            dns.send_to(&message.to_vec().unwrap(), client).unwrap();
        }
    });
    let verify = |domain| {
        let output = bot
            .command(&["block", "verify", domain, "--format", "json"])
            .output()
            .unwrap();
        let proof: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(proof["verified"] == output.status.success(), "{proof}");
        assert!(proof["problem"].is_null(), "{proof}");
        (
            proof["value"].as_str().unwrap().to_owned(),
            output.status.success(),
        )
    };
    let (value, at_first) = verify("shop.example");
    let (other, _) = verify("other.example");
    published.lock().unwrap().push(other);
    assert_eq!(
        (at_first, verify("shop.example")),
        (false, (value.clone(), false))
    );
    published.lock().unwrap().push(value.clone());
    assert_eq!(verify("www.Shop.example"), (value, true));
}

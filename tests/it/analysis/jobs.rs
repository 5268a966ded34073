//! Steps are run one round at a time here, so that each state between them can be looked at.

use tokio::runtime::Runtime;
use wellread::internals::ranking::analysis::{self, Filter, Request, Status};
use wellread::internals::ranking::{CustomerId, Engine, Error, block, run_due_steps};
use wellread::{Outcome, Settings};

use super::*;
use crate::support::{DAY, HOUR, on_both_databases};

/// The test's handle on an engine and on one customer.
struct Desk {
    engine: Engine,
    me: CustomerId,
}

fn at_desk(test: impl AsyncFn(&Web, &Bot, Desk) + Sync) {
    on_both_databases(|web, bot| {
        serve_articles(web);
        use_provider(web, &bot);
        Runtime::new().unwrap().block_on(async {
            let engine = Engine::open(Settings::load(Some(&bot.path("wellread.toml"))).unwrap()).await.unwrap();
            bot.sql(
                "INSERT INTO customers (id, name, plan, daily_pages, created_at) VALUES ('ann', 'ann', 'free', 50, 0)",
            );
            test(web, &bot, Desk { engine: engine.clone(), me: CustomerId("ann".into()) }).await;
            engine.close().await;
        });
    });
}

impl Desk {
    async fn start(&self, urls: &[&str], page: Option<&str>) -> String {
        let urls = Some(urls.iter().map(|&url| url.into()).collect());
        let request = Request {
            keyword: KEYWORD.into(),
            urls,
            page: page.map(Into::into),
            ..Request::default()
        };
        analysis::start(&self.engine, &self.me, request)
            .await
            .unwrap()
            .id
    }

    async fn work(&self) {
        while run_due_steps(&self.engine).await.unwrap() > 0 {}
    }

    async fn get(&self, id: &str) -> Value {
        json!(analysis::get(&self.engine, &self.me, id).await.unwrap())
    }
}

#[test]
fn a_page_parks_for_as_long_as_its_site_asks() {
    at_desk(async |web, bot, desk| {
        web.sequence(
            "d.test/guide",
            [Reply::empty(429).header("Retry-After", "3600"), page(3)],
        );
        web.route(
            "slow.test/*",
            Reply::empty(503).header("Retry-After", "100000"),
        );
        web.route("mine.test/draft", Reply::html(html("Mine", DRAFT)));
        rank(
            web,
            &[&URLS[..], &["http://slow.test/", "/goto?url=x"]].concat(),
        );
        let id = desk.start(&[], Some("http://mine.test/draft")).await;
        assert_eq!(desk.get(&id).await["status"], "queued");

        desk.work().await;
        let waiting = analysis::get(&desk.engine, &desk.me, &id).await.unwrap();
        assert_eq!(
            (
                waiting.overview.status,
                waiting.overview.pages,
                waiting.overview.pages_read
            ),
            (Status::Running, 6, 3)
        );
        assert!(
            waiting.progress[3].outcome.is_none() && waiting.progress[3].waiting_until.is_some()
        );
        assert_eq!(
            waiting.progress[4].outcome,
            Some(Outcome::Deferred),
            "its wait ends after the deadline"
        );
        assert_eq!(
            outcomes(&json!(waiting.report))[..4],
            ["read", "read", "read", "deferred"]
        );

        bot.age(HOUR + HOUR / 60);
        desk.work().await;
        let done = desk.get(&id).await;
        assert!(done["status"] == "done" && done["score"].is_u64());
        assert_eq!(
            outcomes(&done["report"]),
            ["read", "read", "read", "read", "deferred", "failed"]
        );
        assert_eq!(web.paths("d.test"), ["/robots.txt", "/guide", "/guide"]);
        assert_eq!(
            bot.sql("SELECT used FROM usage WHERE used > 0 AND customer = 'ann'"),
            ["6"]
        );
        assert_eq!(bot.sql("SELECT COUNT(*) FROM jobs"), ["0"]);
    });
}

#[test]
fn a_stored_report_follows_what_its_sites_say_today() {
    at_desk(async |web, bot, desk| {
        let id = desk.start(&URLS, Some(DRAFT)).await;
        desk.work().await;
        let quoted = async || {
            let report = desk.get(&id).await.to_string();
            MARKERS.map(|marker| report.contains(marker))
        };
        assert_eq!(quoted().await, [true; 4]);

        web.route(
            "a.test/robots.txt",
            Reply::text("User-agent: *\nContent-Signal: ai-input=no"),
        );
        bot.age(2 * DAY);
        bot.fetch("http://a.test/robots.txt");
        bot.fetch("http://a.test/other");
        block(&desk.engine, "b.test", false).await.unwrap();
        assert_eq!(quoted().await, [false, false, true, true]);

        block(&desk.engine, "c.test", true).await.unwrap();
        let held = bot
            .sql("SELECT text FROM analysis_texts UNION ALL SELECT report FROM analyses")
            .concat();
        assert!(!held.contains(MARKERS[2]) && held.contains(MARKERS[3]));
        let rebuilt = analysis::recompute(&desk.engine, &desk.me, &id, Default::default())
            .await
            .unwrap();
        assert_eq!(
            outcomes(&json!(rebuilt)),
            ["read", "skipped", "skipped", "read"]
        );
        assert_eq!(quoted().await, [false, false, false, true]);

        bot.age(100 * DAY);
        assert_eq!(
            analysis::draft(&desk.engine, &desk.me, &id)
                .await
                .unwrap()
                .as_deref(),
            Some(DRAFT)
        );
    });
}

#[test]
fn every_analysis_comes_to_an_end() {
    at_desk(async |web, bot, desk| {
        web.route("*/search", Reply::empty(403));
        let (refused, deleted) = (desk.start(&[], None).await, desk.start(&URLS, None).await);
        analysis::delete(&desk.engine, &desk.me, &deleted)
            .await
            .unwrap();
        desk.work().await;
        let failed = desk.get(&refused).await;
        assert!(
            failed["status"] == "failed"
                && failed["error"]
                    .as_str()
                    .unwrap()
                    .contains("rejected the API key")
        );
        assert_eq!(web.paths(""), ["/search"]);

        let crashing = desk.start(&URLS[..1], None).await;
        bot.sql("UPDATE jobs SET attempts = 3");
        desk.work().await;
        assert_eq!(outcomes(&desk.get(&crashing).await["report"]), ["failed"]);

        rank(web, &[]);
        let empty = desk.start(&[], None).await;
        desk.work().await;
        assert_eq!(
            desk.get(&empty).await["report"]["warnings"][0],
            "Serper found no results for this keyword."
        );

        bot.sql("UPDATE customers SET daily_pages = 0 WHERE id = 'ann'");
        let over = desk.start(&[], None).await;
        desk.work().await;
        assert!(
            desk.get(&over).await["error"]
                .as_str()
                .unwrap()
                .contains("daily page limit")
        );
        assert_eq!(web.paths(""), ["/search", "/search"]);
    });
}

#[test]
fn lists_are_paged_and_no_customer_sees_anothers() {
    at_desk(async |_, bot, desk| {
        let mut ids = Vec::new();
        for _ in 0..5 {
            ids.push(desk.start(&URLS, None).await);
        }
        bot.sql("UPDATE analyses SET created_at = 1");
        let (mut listed, mut filter) = (
            Vec::new(),
            Filter {
                limit: Some(2),
                ..Filter::default()
            },
        );
        for has_more in [true, true, false] {
            let listing = analysis::list(&desk.engine, &desk.me, &filter)
                .await
                .unwrap();
            listed.extend(listing.analyses.into_iter().map(|overview| overview.id));
            filter.cursor = listing.next;
            assert_eq!(filter.cursor.is_some(), has_more);
        }
        ids.sort_by(|a, b| b.cmp(a));
        assert_eq!(listed, ids);

        let (engine, other) = (&desk.engine, &CustomerId::operator());
        assert!(
            analysis::list(engine, other, &filter)
                .await
                .unwrap()
                .analyses
                .is_empty()
        );
        for id in [ids[0].as_str(), "\0"] {
            assert!(matches!(
                analysis::get(engine, other, id).await,
                Err(Error::NotFound(_))
            ));
            assert!(matches!(
                analysis::score(engine, other, id, "").await,
                Err(Error::NotFound(_))
            ));
            assert!(matches!(
                analysis::delete(engine, other, id).await,
                Err(Error::NotFound(_))
            ));
        }
    });
}

//! The service with a year behind it: 10,000 analyses and a million request records. It times the
//! dashboard's lists and `log`, and then reads pages while a retention run in another process
//! deletes a quarter of everything.
//!
//! `cargo bench --bench service` runs on SQLite, and also on PostgreSQL if `TEST_POSTGRES_URL` is
//! set.

#[doc(hidden)]
#[path = "../tests/it/service/server.rs"]
pub mod server;
#[doc(hidden)]
#[path = "../tests/it/support/mod.rs"]
pub mod support;

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;
use server::{Server, customer};
use support::{Bot, Reply, Web, article};

const ANALYSES: i64 = 10_000;
const REQUESTS: i64 = 1_000_000;
const CACHED_PAGES: i64 = 5_000;
/// Everything is spread evenly over this many days, so a quarter of it is past its 364.
const DAYS: i64 = 485;
const DAY_MS: i64 = 86_400_000;
/// Reads go round this many sites, so that none waits for its site's pause.
const SITES: usize = 50;

fn main() {
    let web = Web::start();
    web.route("*/*", Reply::html(article("bench")));
    measure("SQLite", Bot::new(&web));
    if std::env::var_os("TEST_POSTGRES_URL").is_some() {
        measure(
            "PostgreSQL",
            Bot::on_postgres(&web).expect("the variable is set"),
        );
    }
}

fn measure(database: &str, bot: Bot) {
    bot.configure("[service]\nrequests_per_minute = 1000000");
    let key = customer(&bot, "ann", &["--daily-pages", "unlimited"]);
    let server = Server::start(&bot);
    let id = server.submit(
        &key,
        "bees",
        &(0..10)
            .map(|n| format!("http://rank{n}.test/"))
            .collect::<Vec<_>>(),
    );
    server.finished(&key, &id);
    seed(&bot, &id);

    println!(
        "\n{database:<44}{:>9}{:>9}{:>9}",
        "median", "slowest", "runs"
    );
    let visitor = server.sign_in(&key);
    let oldest = format!(
        "/?cursor={}-0",
        chrono::Utc::now().timestamp_millis() - 360 * DAY_MS
    );
    for (name, path, row) in [
        ("dashboard, newest analyses", "/", "keyword 1<"),
        ("dashboard, a year back", &oldest, "keyword "),
        (
            "dashboard, one keyword's history",
            "/?keyword=keyword+7",
            "keyword 7<",
        ),
        ("dashboard, account and usage", "/account", "Pages today"),
    ] {
        report(
            name,
            (0..50)
                .map(|_| timed(|| assert!(visitor.get(path).body.contains(row))))
                .collect(),
        );
    }
    for (name, flags, least) in [
        ("log, a site's 900 requests", &["site7.test"][..], 900),
        (
            "log, one day of a site with 100,000",
            &["busy.test", "--since", "101d", "--until", "100d"],
            200,
        ),
    ] {
        let log = || {
            assert!(
                bot.run(&[&["log", "--site"], flags].concat())
                    .lines()
                    .count()
                    > least
            )
        };
        report(name, (0..20).map(|_| timed(log)).collect());
    }

    let mut reads = (0..).map(|n: usize| {
        std::thread::sleep(Duration::from_millis(10));
        let url = format!("http://live{}.test/{n}", n % SITES);
        timed(|| {
            assert_eq!(
                server.post("/v1/fetch", &key, json!({"url": url})).json()["outcome"],
                "read"
            )
        })
    });
    // Each site's first read also fetches its robots.txt.
    reads.by_ref().take(SITES).for_each(drop);
    report("a page read, at rest", reads.by_ref().take(200).collect());
    let started = Instant::now();
    let mut sweep = bot
        .command(&["retention", "run"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    report(
        "a page read, during the retention run",
        reads
            .take_while(|_| sweep.try_wait().unwrap().is_none())
            .collect(),
    );
    let output = sweep.wait_with_output().unwrap();
    assert!(output.status.success());
    println!(
        "\nThe run took {:.0?}:\n{}",
        started.elapsed(),
        String::from_utf8_lossy(&output.stdout)
    );
}

/// Copies a real analysis, and adds records and cached pages of 20 KB.
fn seed(bot: &Bot, id: &str) {
    let now = chrono::Utc::now().timestamp_millis();
    let each = |count| {
        format!(
            "WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
        )
    };
    let time = |count: i64| format!("{now} - i * {}", DAYS * DAY_MS / count);
    let site = "CASE WHEN i % 10 = 0 THEN 'busy.test' ELSE 'site' || (i % 1000) || '.test' END";
    let analyses = each(ANALYSES);
    let made = time(ANALYSES);
    let requested = time(REQUESTS);
    bot.sql(&format!(
        "INSERT INTO analyses {analyses}
         SELECT 'a' || i, customer, 'keyword ' || (i % 500), 'keyword ' || (i % 500), status, error, pages, pages_read, score,
                {made}, {made}, {made} + {life}, setup, report FROM n, analyses WHERE id = '{id}';
         INSERT INTO analysis_pages {analyses} SELECT 'a' || i, rank, state, record FROM n, analysis_pages WHERE analysis = '{id}';
         INSERT INTO analysis_texts {recent}
         SELECT 'a' || i, kind, rank, host, {made} + {text_life}, text FROM n, analysis_texts WHERE analysis = '{id}';
         INSERT INTO requests {requests}
         SELECT {site}, {requested}, {requested} + 80, 2025, {site}, 'https://' || {site} || '/guides/page-' || i,
                'analysis', 'operator', '{key_id}', 200, 'ok' FROM n ORDER BY i DESC;
         INSERT INTO pages {pages} SELECT 'p' || i, 0, 'old.test', 0, 0, 0, '{{}}', '{text}' FROM n",
        life = 364 * DAY_MS,
        text_life = 29 * DAY_MS,
        recent = each(ANALYSES * 2 * 29 / DAYS),
        requests = each(REQUESTS),
        pages = each(CACHED_PAGES),
        key_id = "k".repeat(43),
        text = (0..20_000).map(|_| fastrand::alphanumeric()).collect::<String>(),
    ));
    // PostgreSQL would have gathered its statistics by itself over the year.
    if !bot.database.starts_with("sqlite") {
        bot.sql("ANALYZE");
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, slowest] =
        [times.len() / 2, times.len() - 1].map(|index| times[index].as_secs_f64() * 1000.0);
    println!(
        "{name:<44}{median:>6.1} ms{slowest:>6.1} ms{:>9}",
        times.len()
    );
}

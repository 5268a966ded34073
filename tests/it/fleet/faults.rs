//! SQLite when the disk fills or the process is killed.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::*;

/// Sites whose pages are about 60 kB each, and the command that reads them all.
fn many_pages(web: &Web, bot: &Bot) -> Command {
    web.route("*/", Reply::text("A hive needs morning sun. ".repeat(2300)));
    bot.write(
        "urls.txt",
        (0..40)
            .map(|n| format!("http://s{n}.test/\n"))
            .collect::<String>(),
    );
    bot.command(&[
        "fetch",
        "--urls",
        "urls.txt",
        "--profile",
        "gateway",
        "--format",
        "json",
    ])
}

/// Every page that was printed is in the cache, and every request that a site saw is on record.
fn assert_nothing_lost(web: &Web, bot: &Bot, printed: &[String]) {
    assert_eq!(bot.sql("PRAGMA integrity_check"), ["ok"]);
    let recorded = bot.sql("SELECT url FROM requests");
    for request in web.requests("") {
        assert!(
            recorded.contains(&format!("http://{}{}", request.host, request.path)),
            "{request:?}"
        );
    }
    let pages: Vec<Value> = printed
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    if !pages.is_empty() {
        assert!(
            bot.fetch_all(&field(&pages, "url"), &["--profile", "gateway"])
                .iter()
                .all(|page| page["cache"] == "fresh")
        );
    }
}

#[test]
fn a_disk_that_takes_no_more_is_a_clear_error_and_nothing_is_sent_off_the_record() {
    let web = Web::start();
    let bot = Bot::new(&web);
    bot.run(&["keys", "list"]);
    let fetch = many_pages(&web, &bot);
    // Writes past this size of file fail as they do on a full disk, with no need to mount one.
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 7000; exec \"$@\"", "sh"])
        .arg(fetch.get_program())
        .args(fetch.get_args());
    let output = limited.current_dir(&bot.folder).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("free some space"), "{message}");
    assert_nothing_lost(
        &web,
        &bot,
        &output
            .stdout
            .lines()
            .map(Result::unwrap)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn a_kill_in_mid_write_loses_nothing_that_was_printed() {
    let web = Web::start();
    let bot = Bot::new(&web);
    let mut fetch = many_pages(&web, &bot)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(fetch.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let printed: Vec<String> = lines.by_ref().take(10).collect();
    fetch.kill().unwrap();
    fetch.wait().unwrap();
    assert_eq!(printed.len(), 10);
    assert_nothing_lost(&web, &bot, &printed);
}

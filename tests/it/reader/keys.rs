//! Making, rotating and losing the signing keys.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::GATEWAY;
use super::identity::verify;
use crate::support::*;

/// The id of the key that signs a request now, which the directory must list.
fn signer(web: &Web, bot: &Bot) -> String {
    bot.fetch_all(
        &[&format!(
            "http://s{}.test/robots.txt",
            web.requests("").len()
        )],
        GATEWAY,
    );
    verify(
        web.requests("").last().unwrap(),
        &bot.json(&["keys", "directory"]),
    )
}

fn states(bot: &Bot) -> String {
    field(&bot.lines(&["keys", "list"]), "state").join(" ")
}

fn files(bot: &Bot, extension: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(bot.path("keys"))
        .unwrap()
        .map(|file| file.unwrap().path());
    all.filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// Moves the history of the keys into the past, in the folder and in the database alike.
fn age_keys(bot: &Bot, by: Duration) {
    let [path] = files(bot, "json").try_into().unwrap();
    let mut history: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    for value in history["events"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .flat_map(|e| e.as_object_mut().unwrap().values_mut())
    {
        if let Ok(time) = value
            .as_str()
            .unwrap()
            .parse::<chrono::DateTime<chrono::Utc>>()
        {
            *value = serde_json::json!(time - by);
        }
    }
    std::fs::write(path, history.to_string()).unwrap();
    bot.sql(&format!("UPDATE key_sets SET history = '{history}'"));
}

#[test]
fn the_first_key_is_a_private_pkcs8_file_and_the_directory_holds_no_secret() {
    let bot = Bot::new(&Web::start());
    let directory = bot.json(&["keys", "directory"]);
    assert!(directory["keys"][0]["x"].is_string());
    assert!(directory["keys"][0].get("d").is_none());
    let [key] = files(&bot, "pem").try_into().unwrap();
    assert!(
        std::fs::read_to_string(&key)
            .unwrap()
            .starts_with("-----BEGIN PRIVATE KEY-----")
    );
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_new_key_signs_only_once_cached_directories_have_expired_and_the_old_one_retires() {
    on_both_databases(|web, bot| {
        let first = signer(web, &bot);
        bot.run(&["keys", "rotate"]);
        assert!(bot.fail(&["keys", "rotate"]).contains("already published"));
        age_keys(&bot, DAY);
        assert_eq!(
            (signer(web, &bot), states(&bot)),
            (first.clone(), "active published".into())
        );
        age_keys(&bot, 2 * HOUR);
        assert_ne!(signer(web, &bot), first);
        assert_eq!(states(&bot), "active retiring");
        age_keys(&bot, DAY);
        assert!(!bot.run(&["keys", "directory"]).contains(&first));
    });
}

#[test]
fn a_running_process_follows_a_rotation_and_a_revoked_key_is_gone() {
    let web = Web::start();
    let bot = Bot::new(&web);
    let leaked = signer(&web, &bot);
    assert!(
        bot.fail(&["keys", "revoke", &leaked])
            .contains("rotate --now")
    );
    web.route(
        "a.test/robots.txt",
        Reply::text("User-agent: *\nCrawl-delay: 4"),
    );
    let mut running = bot
        .command(&["fetch", "http://a.test/"])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    until("robots.txt", || web.requests("a.test").pop());
    bot.run(&["keys", "rotate", "--now"]);
    bot.run(&["keys", "revoke", &leaked]);
    running.wait().unwrap();
    assert_ne!(
        verify(
            &web.requests("a.test")[1],
            &bot.json(&["keys", "directory"])
        ),
        leaked
    );
    assert_eq!(
        (states(&bot).as_str(), files(&bot, "pem").len()),
        ("active revoked", 1)
    );
}

#[test]
fn a_rotation_that_died_before_the_database_knew_of_it_is_completed() {
    let web = Web::start();
    let bot = Bot::new(&web);
    let first = signer(&web, &bot);
    let before = bot.sql("SELECT history FROM key_sets").remove(0);
    bot.run(&["keys", "rotate", "--now"]);
    bot.sql(&format!("UPDATE key_sets SET history = '{before}'"));
    assert_ne!(signer(&web, &bot), first);
}

#[test]
fn missing_damaged_or_foreign_keys_send_nothing_and_make_no_new_identity() {
    let stranger = Bot::new(&Web::start());
    stranger.run(&["keys", "list"]);
    let harms: [&dyn Fn(&Bot); 4] = [
        &|bot| std::fs::remove_file(&files(bot, "pem")[0]).unwrap(),
        &|bot| std::fs::write(&files(bot, "pem")[0], "-----BEGIN PRIVATE KEY-----").unwrap(),
        &|bot| std::fs::remove_dir_all(bot.path("keys")).unwrap(),
        &|bot| {
            std::fs::remove_dir_all(bot.path("keys")).unwrap();
            std::fs::rename(stranger.path("keys"), bot.path("keys")).unwrap();
        },
    ];
    for harm in harms {
        let web = Web::start();
        let bot = Bot::new(&web);
        bot.run(&["keys", "list"]);
        harm(&bot);
        assert!(
            bot.fail(&["fetch", "http://a.test/"])
                .contains("keys reset")
        );
        assert!(web.requests("").is_empty());
        bot.run(&["keys", "reset", "--yes"]);
        signer(&web, &bot);
    }
}

//! Settings, and what a mistake in them says.

use crate::support::*;

#[test]
fn a_mistake_is_named_and_no_secret_is_repeated() {
    let bot = Bot::new(&Web::start());
    let mistakes = [
        ("[identity]\nnmae = 'A'", "nmae"),
        ("[identity]\nname = 'Googlebot'", "another crawler's"),
        ("[identity]\nname = 'Mozilla'", "browser's"),
        ("[identity]\nname = 'My Bot'", "robots.txt token"),
        ("[network]\nallow = ['intranet']", "192.0.2.0/28"),
        ("[profiles.search]", "unknown profile"),
        ("[serp]\napi_key = hunter2", "line 2"),
        (
            "database = 'mysql://root:hunter2@127.0.0.1/a'",
            "sqlite:// or postgres://",
        ),
        ("database = 'sqlite://missing/a.db'", "cannot open"),
        ("database = 'sqlite::memory:'", "must name a file"),
    ];
    for (settings, cause) in mistakes {
        bot.write("wellread.toml", settings);
        let message = bot.fail(&["keys", "list"]);
        assert!(message.contains(cause), "{message}");
        assert!(!message.contains("hunter2"), "{message}");
    }
    assert!(
        bot.fail(&["keys", "list", "--config", "none.toml"])
            .contains("none.toml")
    );
}

#[test]
fn the_environment_overrides_a_file_saved_on_windows() {
    let web = Web::start();
    let mut bot = Bot::new(&web);
    let settings = std::fs::read_to_string(bot.path("wellread.toml")).unwrap();
    bot.write(
        "wellread.toml",
        format!("\u{feff}{}", settings.replace('\n', "\r\n")),
    );
    bot.env
        .push(("WELLREAD_IDENTITY__VERSION".into(), "2.10".into()));
    bot.fetch("http://a.test/robots.txt");
    assert_eq!(
        web.requests("")[0].headers["user-agent"],
        "TestBot/2.10 (+https://owner.test/bot)"
    );
    bot.env.push(("WELLREAD_SERP__KEY".into(), "a".into()));
    assert!(bot.fail(&["keys", "list"]).contains("`key`"));
}

#[test]
fn a_database_from_a_later_release_is_left_alone() {
    on_both_databases(|_, bot| {
        bot.run(&["keys", "list"]);
        bot.sql("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1");
        assert!(bot.fail(&["keys", "list"]).contains("upgrade"));
    });
}

#[test]
fn the_example_settings_are_valid_as_they_are_and_with_every_line_uncommented() {
    let example = include_str!("../../../wellread.example.toml");
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let all: Vec<&str> = example
        .lines()
        .filter_map(|line| line.strip_prefix("# "))
        .filter(is_setting)
        .collect();
    assert!(all.len() > 30);
    wellread::Settings::from_toml(example)
        .and(wellread::Settings::from_toml(&all.join("\n")))
        .unwrap();
}

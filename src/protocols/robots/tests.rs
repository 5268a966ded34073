//! The robots.txt parser, by example and against a slow model of RFC 9309.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use url::Url;

use super::Robots;
use crate::properties::{seeded, text_from};
use crate::protocols::signals::{content_signal, content_usage};

fn parse(file: impl AsRef<[u8]>) -> Robots {
    Robots::parse(file.as_ref(), &["Bot".into()])
}

fn allows(robots: &Robots, path: &str) -> bool {
    robots
        .bars(&Url::parse(&format!("http://a.test{path}")).unwrap())
        .is_none()
}

#[test]
fn examples() {
    let cases = [
        ("user-agent: BOT/2.1\rdisallow: /a # note", "/a", false),
        ("User-agent: Bott\nDisallow: /", "/a", true),
        ("Disallow: /\nUser-agent: *", "/a", true),
        (
            "User-agent: *\nCrawl-delay: 2\nUser-agent: X\nDisallow: /a",
            "/a",
            false,
        ),
        (
            "User-agent: Bot\nDisallow: /a\nUser-agent: X\nDisallow: /b\nUser-agent: Bot\nDisallow: /c",
            "/c",
            false,
        ),
        (
            "User-agent: Bot\nDisallow:\nUser-agent: *\nDisallow: /",
            "/a",
            true,
        ),
        ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", true),
        ("User-agent: *\nDisallow: /*.php$", "/a.php?b", true),
        ("User-agent: *\nDisallow: /ação", "/a%c3%a7%C3%A3o", false),
        ("User-agent: *\nDisallow: /%7Ea", "/~a", false),
        ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
        ("User-agent: *\nDisallow: /a%2A", "/a*", false),
        ("User-agent *\nDisalow /a", "/a", false),
        ("User-agent: *\nDisallow: /", "/robots.txt", true),
        ("User-agent: *\nDisallow: /", "/robots.txt?x", false),
    ];
    for (file, path, expected) in cases {
        assert_eq!(allows(&parse(file), path), expected, "{file:?} on {path}");
    }
}

#[test]
fn crawl_delay_takes_the_largest_value_and_ignores_junk() {
    let delay = |values: &[&str]| {
        parse(format!(
            "User-agent: *\nCrawl-delay: {}",
            values.join("\nCrawl-delay: ")
        ))
        .crawl_delay
    };
    assert_eq!(delay(&[".5", "10.0", "3"]), Some(Duration::from_secs(10)));
    assert_eq!(delay(&["-1", "NaN", "[5]", ""]), None);
    assert!(delay(&["1e30"]) > Some(Duration::from_secs(1 << 30)));
}

fn matches(pattern: &[u8], path: &[u8]) -> bool {
    match pattern {
        [] => true,
        [b'$'] => path.is_empty(),
        [b'*', rest @ ..] => (0..=path.len()).any(|skip| matches(rest, &path[skip..])),
        [first, rest @ ..] => path.first() == Some(first) && matches(rest, &path[1..]),
    }
}

const JUNK: &[&str] = &[
    "User-agent",
    "Disallow",
    "Crawl-delay",
    "Content-Signal",
    "Content-Usage",
    "Sitemap",
    ":",
    " ",
    "\n",
    "\r",
    "*",
    "$",
    "%",
    "%e",
    "/",
    "#",
    "é",
    "\0",
    "=",
    ",",
    "ai-input=no",
    "1e999",
];

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn verdicts_agree_with_a_backtracking_model(
        rules in vec(("/[ab/*?]{0,5}[$]?", any::<bool>()), 4),
        path in "/[ab/?]{0,5}",
    ) {
        let mut file = String::from("User-agent: *\n");
        for (rule, allow) in &rules {
            let field = if *allow { "Allow" } else { "Disallow" };
            file += &format!("{field}: {rule}\n");
        }
        let expected = rules
            .iter()
            .filter(|(rule, _)| matches(rule.as_bytes(), path.as_bytes()))
            .map(|(rule, allow)| (rule.len(), *allow))
            .max()
            .is_none_or(|(_, allow)| allow);
        prop_assert_eq!(allows(&parse(&file), &path), expected);
    }

    #[test]
    fn no_junk_lifts_a_ban_on_everything(junk in text_from(JUNK, 0..30)) {
        let robots = parse(format!("User-agent: Bot\nDisallow: /\n{junk}"));
        prop_assert!(!allows(&robots, "/a"));
    }

    #[test]
    fn junk_neither_lifts_a_refusal_nor_states_a_usage(junk in text_from(JUNK, 0..30)) {
        let said = content_signal(&format!("ai-train=no, {junk}"));
        prop_assert_eq!(said.first().map(|first| first.allowed), Some(false));
        prop_assert_eq!(content_usage(&junk), []);
    }
}

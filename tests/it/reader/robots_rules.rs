//! The robots.txt parser, by example and against a slow model of RFC 9309.

use std::time::Duration;

use url::Url;
use wellread::internals::reader::{Robots, content_signal, content_usage};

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

#[test]
fn verdicts_agree_with_a_backtracking_model() {
    let mut random = fastrand::Rng::with_seed(9309);
    let mut text = |letters: &str, ends: &[&str]| {
        let middle: String = (0..random.usize(..6))
            .filter_map(|_| random.choice(letters.as_bytes()))
            .map(|b| *b as char)
            .collect();
        (
            format!("/{middle}{}", random.choice(ends).unwrap()),
            random.bool(),
        )
    };
    for _ in 0..3000 {
        let rules: Vec<_> = (0..4).map(|_| text("ab/*?", &["", "", "$"])).collect();
        let line = |(rule, allow): &(String, bool)| {
            format!("{}: {rule}\n", if *allow { "Allow" } else { "Disallow" })
        };
        let file = format!(
            "User-agent: *\n{}",
            rules.iter().map(line).collect::<String>()
        );
        let (path, _) = text("ab/?", &[""]);
        let matching = rules
            .iter()
            .filter(|(rule, _)| matches(rule.as_bytes(), path.as_bytes()));
        let expected = matching
            .map(|(rule, allow)| (rule.len(), *allow))
            .max()
            .is_none_or(|(_, allow)| allow);
        assert_eq!(allows(&parse(&file), &path), expected, "{file}on {path}");
    }
}

#[test]
fn no_junk_after_a_ban_on_everything_panics_or_lifts_it() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces: Vec<&str> = "User-agent|Disallow|Crawl-delay|Content-Signal|Content-Usage|Sitemap|:| |\n|\r|*|$|%|%e|/|#|é|\0|=|,|ai-input=no|1e999"
        .split('|')
        .collect();
    for _ in 0..3000 {
        let junk: String = (0..random.usize(..30))
            .map(|_| *random.choice(&pieces).unwrap())
            .collect();
        assert!(
            !allows(
                &parse(format!("User-agent: Bot\nDisallow: /\n{junk}")),
                "/a"
            ),
            "{junk:?}"
        );
        assert!(
            content_signal(&format!("ai-train=no, {junk}"))
                .first()
                .is_some_and(|said| !said.allowed)
        );
        assert!(content_usage(&junk).is_empty());
    }
}

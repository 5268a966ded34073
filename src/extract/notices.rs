//! Wording that stands in for a page's content: "enable JavaScript", cookie notices, "not found",
//! "subscribe". The phrases are in `data/`, one file for each language.

use std::sync::LazyLock;

use crate::word_lists;

/// Every language is tried on every page, since a notice is often in another than the page's own.
/// A phrase that several languages share therefore stands in one file only.
const LANGUAGES: &[&str] = &[
    include_str!("data/en.txt"),
    include_str!("data/fr.txt"),
    include_str!("data/pt.txt"),
    include_str!("data/de.txt"),
    include_str!("data/es.txt"),
    include_str!("data/it.txt"),
    include_str!("data/nl.txt"),
    include_str!("data/ro.txt"),
    include_str!("data/pl.txt"),
    include_str!("data/sv.txt"),
    include_str!("data/tr.txt"),
    include_str!("data/ru.txt"),
    include_str!("data/uk.txt"),
    include_str!("data/ja.txt"),
    include_str!("data/zh.txt"),
    include_str!("data/ko.txt"),
    include_str!("data/ar.txt"),
    include_str!("data/he.txt"),
];

/// Phrases that match anywhere in a text, so a stem stands for all its forms.
type Phrases = LazyLock<Vec<&'static str>>;

/// What a page says beside "JavaScript" when it asks for scripts.
static SCRIPT_DEMANDS: Phrases = LazyLock::new(|| phrases("script_demands"));
/// How a placeholder or a forwarding page starts.
static WAITING: Phrases = LazyLock::new(|| phrases("waiting"));
/// What a consent notice is about.
static COOKIES: Phrases = LazyLock::new(|| phrases("cookies"));
/// What a consent notice asks or declares.
static CONSENTING: Phrases = LazyLock::new(|| phrases("consenting"));
/// How a title says that there is no such page.
static NOT_FOUND: Phrases = LazyLock::new(|| phrases("not_found"));
/// Marks a title as that of an article about an error.
static EXPLAINING: Phrases = LazyLock::new(|| phrases("explaining"));
/// The word for "error", as in "Error 404".
static ERROR: Phrases = LazyLock::new(|| phrases("error"));
/// What else may stand beside a bare "404".
static EXCLAMATIONS: Phrases = LazyLock::new(|| phrases("exclamations"));
/// How a paywall asks for a subscription.
static SUBSCRIBE: Phrases = LazyLock::new(|| phrases("subscribe"));

// A longer text mentions the subject, and is no notice.
const MAX_SCRIPT_DEMAND_BYTES: usize = 400;
const MAX_WAITING_BYTES: usize = 160;
const MAX_SUBSCRIBE_BYTES: usize = 600;
const MAX_NOT_FOUND_CHARS: usize = 70;
/// A placeholder is shorter than twice its phrase and this much: "Loading the shop…".
const PLACEHOLDER_SLACK_BYTES: usize = 16;

fn phrases(name: &str) -> Vec<&'static str> {
    word_lists::merged(LANGUAGES, name)
}

/// Text made ready for matching.
pub struct Wording(String);

impl Wording {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase().replace('’', "'"))
    }

    fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.0.contains(phrase))
    }

    pub fn asks_for_scripts(&self) -> bool {
        self.0.len() < MAX_SCRIPT_DEMAND_BYTES
            && self.0.contains("javascript")
            && self.has(&SCRIPT_DEMANDS)
    }

    pub fn asks_to_wait(&self) -> bool {
        // A forwarding notice goes on to say where to, so it may be longer than a placeholder.
        let is_brief = |phrase: &str| {
            self.0.len() < phrase.len() * 2 + PLACEHOLDER_SLACK_BYTES || phrase.contains("redirect")
        };
        self.0.len() < MAX_WAITING_BYTES
            && WAITING
                .iter()
                .any(|phrase| self.0.starts_with(phrase) && is_brief(phrase))
    }

    pub fn asks_for_consent(&self) -> bool {
        self.has(&COOKIES) && self.has(&CONSENTING)
    }

    pub fn asks_to_subscribe(&self) -> bool {
        self.0.len() < MAX_SUBSCRIBE_BYTES && self.has(&SUBSCRIBE)
    }

    /// A title or heading of which one part says little more than "not found".
    pub fn says_not_found(&self) -> bool {
        if self.has(&EXPLAINING) {
            return false;
        }
        let title = self.0.replace(" - ", "|");
        title
            .split(['|', '–', '—', '·'])
            .map(|part| Wording(part.trim().to_owned()))
            .any(|part| part.is_bare_404() || part.is_brief_not_found())
    }

    fn is_bare_404(&self) -> bool {
        let mut rest = self.0.clone();
        for word in ERROR.iter().chain(EXCLAMATIONS.iter()) {
            rest = rest.replace(word, "");
        }
        rest.trim_matches(|c: char| !c.is_alphanumeric()) == "404"
    }

    fn is_brief_not_found(&self) -> bool {
        self.0.chars().count() <= MAX_NOT_FOUND_CHARS && self.has(&NOT_FOUND)
    }
}

//! What a result shows of its kind.

use percent_encoding::percent_decode_str;

use crate::language::{Language, WordList};
use crate::report::corpus::SourcePage;
use crate::report::pages::cues::Cues;
use crate::site::{Host, is_social_network, parse_address};

pub const FORUM_HOSTS: WordList = WordList::named("host.forum");
pub const MANUAL_HOSTS: WordList = WordList::named("host.documentation");
pub const FORUM_PATHS: WordList = WordList::named("path.forum");
pub const MANUAL_PATHS: WordList = WordList::named("path.documentation");
pub const PRODUCT_PATHS: WordList = WordList::named("path.product");
pub const CATEGORY_PATHS: WordList = WordList::named("path.category");
pub const SERVICE_PATHS: WordList = WordList::named("path.service");
pub const ARTICLE_PATHS: WordList = WordList::named("path.article");
pub const NEWS_PATHS: WordList = WordList::named("path.news");
pub const COMPARISON: WordList = WordList::named("title.comparison");

/// A page that was not read has only its address and the results page's title. One that reserves
/// its text has its address and its numbers.
pub struct Evidence<'a> {
    /// What stands before the site's own name, such as `docs`.
    pub subdomain: Cues,
    pub host: Cues,
    pub is_social: bool,
    /// Its parts in lower case, without a language such as `en-us` at the start.
    pub path: Vec<String>,
    /// The title, or else the last part of the address.
    pub title: Cues,
    pub language: Language,
    pub source: Option<&'a SourcePage>,
    schema: Vec<String>,
}

impl<'a> Evidence<'a> {
    /// `usual` is the language of a page that does not show its own.
    pub fn new(
        address: &str,
        title: Option<&str>,
        source: Option<&'a SourcePage>,
        usual: Language,
    ) -> Self {
        let language = source.and_then(|source| source.language).unwrap_or(usual);
        let url = parse_address(address).ok();
        let host = url.as_ref().map(Host::of);
        let name = host.as_ref().map_or("", Host::as_str);
        let subdomain = host
            .as_ref()
            .and_then(|host| name.strip_suffix(host.site().as_str()));
        let path: Vec<String> = url
            .iter()
            .flat_map(|url| url.path().split('/'))
            .skip_while(|part| part.is_empty() || is_locale(part))
            .filter(|part| !part.is_empty())
            .map(|part| percent_decode_str(part).decode_utf8_lossy().to_lowercase())
            .collect();
        let title = title
            .map(|title| without_site_name(title, name))
            .or(path.last().map(String::as_str));
        Self {
            subdomain: Cues::of(subdomain.unwrap_or_default(), language),
            host: Cues::of(name, language),
            is_social: host.as_ref().is_some_and(is_social_network),
            title: Cues::of(title.unwrap_or_default(), language),
            path,
            language,
            source,
            schema: source
                .map(|source| source.details().schema_types)
                .unwrap_or_default(),
        }
    }

    /// Whether it declares one of these schema.org types, which spaces part.
    pub fn has_schema(&self, names: &str) -> bool {
        names
            .split(' ')
            .any(|name| self.schema.iter().any(|used| used == name))
    }

    /// Whether a whole part of the path is one of these words.
    pub fn has_part(&self, words: WordList) -> bool {
        self.is_among(words, &self.path)
    }

    /// The same of the folders alone: `/products/mug` is a product, and `/products` is not.
    pub fn is_under(&self, words: WordList) -> bool {
        self.is_among(words, self.folders())
    }

    /// Whether one of these words is in a folder's name, as in `/garden-guides/roses`.
    pub fn folder_says(&self, words: WordList) -> bool {
        let mut folders = self.folders().iter();
        folders.any(|folder| Cues::of(folder, self.language).has_in_address(words))
    }

    /// The last part of the path.
    pub fn slug(&self) -> Cues {
        Cues::of(self.path.last().map_or("", String::as_str), self.language)
    }

    pub fn length(&self) -> u32 {
        self.source.map_or(0, |source| source.length)
    }

    /// How many headings open with a number of so many parts: one in "7. Ferns", two in "6.2 Ferns".
    pub fn numbered_headings(&self, parts: usize) -> usize {
        let is_numbered = |text: &str| {
            let number = text.split(|c: char| !c.is_ascii_digit() && c != '.').next();
            let number = number.unwrap_or_default().trim_end_matches('.');
            // A year is no item's number.
            let is_part = |part: &str| (1..=3).contains(&part.len());
            number.split('.').all(is_part) && number.split('.').count() == parts
        };
        let headings = self.source.iter().flat_map(|source| source.headings());
        headings.filter(|(_, _, text)| is_numbered(text)).count()
    }

    fn folders(&self) -> &[String] {
        self.path.split_last().map_or(&[], |(_, folders)| folders)
    }

    fn is_among(&self, words: WordList, parts: &[String]) -> bool {
        let english = words.in_language(Language::default());
        let mut words = words.in_language(self.language).chain(english);
        words.any(|word| parts.iter().any(|part| part == word))
    }
}

/// "Essay tips | The Book Review" is no review, if its host is `bookreview.com`.
fn without_site_name<'a>(title: &'a str, host: &str) -> &'a str {
    let ends = [" | ", " - ", " – ", " — "]
        .iter()
        .filter_map(|mark| title.rfind(mark));
    let Some((own, last)) = ends.max().map(|at| title.split_at(at)) else {
        return title;
    };
    let last = last.to_lowercase();
    let words: Vec<_> = last
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let in_host = words.iter().filter(|word| host.contains(**word)).count();
    if 2 * in_host > words.len() {
        own
    } else {
        title
    }
}

/// Such as `en` or `pt-BR`. Amazon's `dp` is a folder of products.
fn is_locale(part: &str) -> bool {
    let is_code =
        |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    part.len() <= "pt-BR".len() && part != "dp" && part.split(['-', '_']).all(is_code)
}

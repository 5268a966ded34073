//! Which addresses a crawl reads, and in what order.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use url::Url;

use super::skip::Skip;
use crate::knowledge::words::{self, has};
use crate::site::Host;

#[derive(Clone)]
pub struct Filter {
    pub start: Url,
    pub products: bool,
}

impl Filter {
    /// Whether an address has the start's host, with or without `www`.
    pub fn is_on_site(&self, url: &Url) -> bool {
        Host::of(url).folded() == Host::of(&self.start).folded() && url.port() == self.start.port()
    }

    /// Whether the crawl was given a sitemap or a feed in the place of a page.
    pub fn starts_at_sitemap(&self) -> bool {
        match self.unwanted(&self.start) {
            Some(Skip::File) => [".xml", ".xml.gz", "sitemap.txt"]
                .iter()
                .any(|end| self.start.path().ends_with(end)),
            skip => skip == Some(Skip::Feed),
        }
    }

    /// Why an address is not a page worth reading, wherever it is.
    pub fn unwanted(&self, url: &Url) -> Option<Skip> {
        let mut segments = segments(url.path());
        let extension = take_extension(&mut segments);
        if has(words::FEED_EXTENSIONS, &extension) {
            return Some(Skip::Feed);
        }
        let by_file = has(words::FILE_EXTENSIONS, &extension).then_some(Skip::File);
        let is_static = !extension.is_empty() && !has(words::SCRIPT_EXTENSIONS, &extension);
        by_file
            .or_else(|| self.by_path(&segments, is_static))
            .or_else(|| self.by_query(url))
    }

    /// Shops list their products in sitemaps of their own, often by the thousand and under addresses of any form.
    pub fn unwanted_sitemap(&self, url: &Url) -> Option<Skip> {
        let name = segments(url.path()).pop().unwrap_or_default();
        (!self.products
            && name
                .split(['-', '.'])
                .any(|word| has(words::PRODUCTS, word)))
        .then_some(Skip::Product)
    }

    /// Lower is read sooner: pages under the start before the others, then those fewer `clicks` from it, then short
    /// paths before long ones.
    pub fn distance(&self, url: &Url, clicks: i64) -> i64 {
        let folder = self
            .start
            .path()
            .rsplit_once('/')
            .filter(|(_, file)| file.contains('.'));
        let (home, path) = (
            segments(folder.map_or(self.start.path(), |(folder, _)| folder)),
            segments(url.path()),
        );
        let outside = if path.starts_with(&home) { 0 } else { 1000 };
        outside + 100 * clicks + path.len().min(90) as i64 + i64::from(url.query().is_some())
    }

    fn by_path(&self, segments: &[String], is_static: bool) -> Option<Skip> {
        let folders = &segments[..segments.len().saturating_sub(1)];
        // A manual's `admin.html` or `tags.html` is a page about those things.
        let sections = if is_static { folders } else { segments };
        let any = |segments: &[String], list| segments.iter().any(|segment| has(list, segment));
        let private = [
            (any(segments, words::CART), Skip::Cart),
            (any(segments, words::ACCOUNT), Skip::Account),
            (any(segments, words::SEARCH), Skip::Search),
            (any(sections, words::FEEDS), Skip::Feed),
            (any(sections, words::ADMINISTRATION), Skip::Administration),
        ];
        let is_product = any(folders, words::PRODUCTS);
        // A language such as `fr` or `pt-br` may come first.
        let leading = folders
            .iter()
            .find(|folder| folder.split('-').any(|part| part.len() != 2));
        let is_collection = leading.is_some_and(|folder| has(words::LEADING_CATEGORIES, folder));
        let listed = [
            (any(sections, words::TAGS), Skip::Tag),
            (
                any(sections, words::CATEGORIES) || (is_collection && !is_product),
                Skip::Category,
            ),
            (is_product && !self.products, Skip::Product),
        ];
        private
            .into_iter()
            .chain(listed)
            .find_map(|(applies, skip)| applies.then_some(skip))
    }

    fn by_query(&self, url: &Url) -> Option<Skip> {
        url.query_pairs()
            .find_map(|(name, value)| match fold(&name).as_str() {
                "feed" => Some(Skip::Feed),
                "tag" | "product-tag" => Some(Skip::Tag),
                "cat" | "category" | "product-cat" => Some(Skip::Category),
                "product" | "product-id" | "id-product" if !self.products => Some(Skip::Product),
                name if has(words::CART_PARAMETERS, name) => Some(Skip::Cart),
                name if has(words::SEARCH_PARAMETERS, name) || name.starts_with("filter") => {
                    Some(Skip::Search)
                }
                name if has(words::ROUTE_PARAMETERS, name) => {
                    self.by_path(&segments(&value), false)
                }
                _ => None,
            })
    }
}

fn segments(path: &str) -> Vec<String> {
    let parts = path.split('/').filter(|part| !part.is_empty());
    parts
        .map(|part| {
            fold(&percent_decode_str(part.split(';').next().unwrap_or(part)).decode_utf8_lossy())
        })
        .collect()
}

/// Lower case without accents, and with hyphens for underscores.
fn fold(word: &str) -> String {
    word.to_lowercase()
        .replace('_', "-")
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect()
}

fn take_extension(segments: &mut [String]) -> String {
    let Some(last) = segments.last_mut() else {
        return String::new();
    };
    let Some((name, extension)) = last.rsplit_once('.') else {
        return String::new();
    };
    let extension = extension.to_owned();
    last.truncate(name.len());
    extension
}

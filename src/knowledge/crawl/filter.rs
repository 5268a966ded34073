//! Which addresses a crawl reads, and in what order.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use url::Url;

use super::skip::Skip;
use crate::knowledge::words::{self, has};
use crate::site::Host;

// Each part of a distance outweighs all that the next can add.
const OUTSIDE_DISTANCE: i64 = 1000;
const CLICK_DISTANCE: i64 = 100;
const MAX_COUNTED_SEGMENTS: usize = 90;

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
        if has(&words::FEED_EXTENSIONS, &extension) {
            return Some(Skip::Feed);
        }
        let by_file = has(&words::FILE_EXTENSIONS, &extension).then_some(Skip::File);
        let is_static = !extension.is_empty() && !has(&words::SCRIPT_EXTENSIONS, &extension);
        by_file
            .or_else(|| self.by_path(&segments, is_static))
            .or_else(|| self.by_query(url))
    }

    /// Shops list their products in sitemaps of their own, often by the thousand and under
    /// addresses of any form.
    pub fn unwanted_sitemap(&self, url: &Url) -> Option<Skip> {
        let name = segments(url.path()).pop().unwrap_or_default();
        let lists_products = name
            .split(['-', '.'])
            .any(|word| has(&words::PRODUCTS, word));
        (lists_products && !self.products).then_some(Skip::Product)
    }

    /// Lower is read sooner: pages under the start before the others, then those fewer `clicks`
    /// from it, then short paths before long ones.
    pub fn distance(&self, url: &Url, clicks: i64) -> i64 {
        let start_folder = match self.start.path().rsplit_once('/') {
            Some((folder, file)) if file.contains('.') => folder,
            _ => self.start.path(),
        };
        let path = segments(url.path());
        let is_under_start = path.starts_with(&segments(start_folder));
        let detour = if is_under_start { 0 } else { OUTSIDE_DISTANCE };
        let length = path.len().min(MAX_COUNTED_SEGMENTS) as i64;
        detour + CLICK_DISTANCE * clicks + length + i64::from(url.query().is_some())
    }

    fn by_path(&self, segments: &[String], is_static: bool) -> Option<Skip> {
        let folders = &segments[..segments.len().saturating_sub(1)];
        // A manual's `admin.html` or `tags.html` is a page about those things.
        let sections = if is_static { folders } else { segments };
        let any = |segments: &[String], list: &words::List| {
            segments.iter().any(|segment| has(list, segment))
        };
        let private = [
            (any(segments, &words::CART), Skip::Cart),
            (any(segments, &words::ACCOUNT), Skip::Account),
            (any(segments, &words::SEARCH), Skip::Search),
            (any(sections, &words::FEEDS), Skip::Feed),
            (any(sections, &words::ADMINISTRATION), Skip::Administration),
        ];
        let is_product = any(folders, &words::PRODUCTS);
        // A language such as `fr` or `pt-br` may come first.
        let leading = folders
            .iter()
            .find(|folder| folder.split('-').any(|part| part.len() != 2));
        let is_collection = leading.is_some_and(|folder| has(&words::LEADING_CATEGORIES, folder));
        let listed = [
            (any(sections, &words::TAGS), Skip::Tag),
            (
                any(sections, &words::CATEGORIES) || (is_collection && !is_product),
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
                name if has(&words::CART_PARAMETERS, name) => Some(Skip::Cart),
                name if has(&words::SEARCH_PARAMETERS, name) || name.starts_with("filter") => {
                    Some(Skip::Search)
                }
                name if has(&words::ROUTE_PARAMETERS, name) => {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn skip_code(url: &Url, products: bool) -> Option<String> {
        let filter = Filter {
            start: url.clone(),
            products,
        };
        filter.unwanted(url).map(Skip::code)
    }

    #[test]
    fn whole_segments_decide_what_is_skipped() {
        let cases = [
            (
                "cart",
                "/cart /Checkout/ /pt/carrinho /warenkorb \
                 /%D0%BA%D0%BE%D1%80%D0%B7%D0%B8%D0%BD%D0%B0 /?add-to-cart=3",
            ),
            ("cart", "/index.php?route=checkout/cart /coș"),
            (
                "account",
                "/my-account/orders /wp-login.php /fr/mon-compte /customer/account/login",
            ),
            (
                "search",
                "/search /?s=tea /shop?filter_color=red /búsqueda /list?orderby=price",
            ),
            ("feed", "/blog/feed/ /news.rss /?feed=rss2"),
            ("tag", "/tag/tea /blogs/news/tagged/tea /schlagwort/tee"),
            (
                "category",
                "/category/tea /de/collections/tea /categorie-produit/the",
            ),
            (
                "administration",
                "/wp-admin/ /admin /administrator/index.php",
            ),
            ("file", "/a.PDF /img/a.webp?v=2 /app.js"),
            (
                "product",
                "/product/mug /collections/tea/products/mug /produtos/caneca",
            ),
            (
                "",
                "/ /cartography /research /blog/how-to-search /accounting /product \
                 /docs/admin.html /tagging /?p=12",
            ),
        ];
        for (code, paths) in cases {
            for path in paths.split(' ') {
                let url = Url::parse(&format!("https://a.test{path}")).unwrap();
                assert_eq!(skip_code(&url, false).unwrap_or_default(), code, "{path}");
                assert_eq!(
                    skip_code(&url, true).unwrap_or_default(),
                    code.replace("product", ""),
                    "{path}"
                );
            }
        }
    }
}

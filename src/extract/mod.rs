//! A page's main content and what its head says, from one parse.

/// Whether an element's name is one of these, by comparing interned names.
macro_rules! is_tag {
    ($name:expr, $($tag:tt)+) => { matches!($name, $(html5ever::local_name!($tag))|+) };
}

mod assemble;
mod document;
mod dom;
mod head;
mod layout;
mod markdown;
mod notices;
mod page;
mod parse;
mod plain;
mod regions;
mod schema;
mod select;
mod shortcut;
mod substance;
mod tables;
mod tags;
mod walk;

pub use document::*;
use page::Page;
#[cfg(feature = "internals")]
pub use select::training;
use url::Url;

/// Everything that the reader needs from one HTML page.
#[derive(Clone, Debug, Default)]
pub struct Extraction {
    /// The main content.
    pub document: Document,
    /// Every `<meta name content>` anywhere in the page, the name in lower case.
    pub metas: Vec<(String, String)>,
    /// Where a `<meta http-equiv=refresh>` leads, set only if the page has no real text of its own.
    pub refresh: Option<Url>,
    /// `<link rel=canonical>`.
    pub canonical: Option<Url>,
    /// An RSL licence: `<link rel=license type=application/rsl+xml>`.
    pub licence: Option<Url>,
    /// Every http(s) link of the whole page, absolute, without fragment, each once. Empty unless asked for.
    pub links: Vec<Url>,
    /// The page has scripts and no real text: an app shell, with at most a menu or a notice.
    pub needs_scripts: bool,
    /// Characters of visible text in the whole page, menus included, white space aside.
    pub visible_chars: usize,
}

/// The page is past a limit on nesting or size. `Display` completes "The page cannot be read: …".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooComplex(String);

/// Bytes as text, by the byte order mark, else the header's charset, else the page's own declaration.
pub fn decode<'a>(bytes: &'a [u8], header_charset: Option<&str>) -> std::borrow::Cow<'a, str> {
    let declared =
        header_charset.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    declared
        .unwrap_or_else(|| fhp_encoding::detect(bytes))
        .decode(bytes)
        .0
}

/// Whether decoded bytes are an archive, a picture or a PDF rather than text.
pub fn is_binary(text: &str) -> bool {
    text.starts_with("%PDF-")
        || text
            .bytes()
            .take(1024)
            .filter(|byte| matches!(byte, 0..=8 | 14..=26))
            .count()
            > 8
}

/// Reads one page, in time and memory that grow with its size. Without `url`, links that are relative are left out.
pub fn extract(html: &str, url: Option<&Url>, with_links: bool) -> Result<Extraction, TooComplex> {
    let tree = parse::parse(html)?;
    let page = Page::of(&tree, url);
    let keep = select::select(&page);
    Ok(page.into_extraction(&keep, with_links))
}

/// The text of a value in structured data, where sites leave tags and character references. A line to a paragraph.
fn text_of_markup(value: &str) -> String {
    let markup = if value.contains("</") {
        value.into()
    } else {
        value.replace('\n', "<p>")
    };
    let Ok(tree) = parse::parse(&markup) else {
        return String::new();
    };
    let layout = layout::Layout::of(&tree);
    layout
        .segments
        .iter()
        .map(|segment| layout.text_of(segment))
        .collect::<Vec<_>>()
        .join("\n")
}

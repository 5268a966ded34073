//! A page's main content and what its head says, from one parse.

mod document;

pub use document::*;
use url::Url;

/// Everything that the reader needs from one HTML page.
#[derive(Clone, Debug, Default)]
pub struct Extraction {
    pub document: Document,
    /// Every `<meta name content>` anywhere in the page, the name in lower case.
    pub metas: Vec<(String, String)>,
    /// Where a `<meta http-equiv=refresh>` leads, set only if the page has no real text of its own.
    pub refresh: Option<Url>,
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
    let declared = header_charset.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    declared.unwrap_or_else(|| fhp_encoding::detect(bytes)).decode(bytes).0
}

pub fn extract(_html: &str, _url: Option<&Url>, _with_links: bool) -> Result<Extraction, TooComplex> {
    Err(TooComplex("extraction is not built yet".into()))
}

impl Document {
    /// Plain text, without the title unless a heading repeats it.
    pub fn text(&self) -> String {
        String::new()
    }

    pub fn markdown(&self) -> String {
        String::new()
    }

    /// Whether the main content has no text at all.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }
}

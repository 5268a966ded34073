//! A body's bytes as text.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// A body is binary if more than `MAX_CONTROLS` of its first `SAMPLE_BYTES` are control codes.
const SAMPLE_BYTES: usize = 1024;
const MAX_CONTROLS: usize = 8;

/// Decodes by the byte order mark, else the header's charset, else the page's own declaration.
pub fn decode<'a>(bytes: &'a [u8], header_charset: Option<&str>) -> Cow<'a, str> {
    let declared = header_charset.and_then(|label| Encoding::for_label(label.as_bytes()));
    let encoding = declared.unwrap_or_else(|| fhp_encoding::detect(bytes));
    encoding.decode(bytes).0
}

/// Whether decoded bytes are an archive, a picture or a PDF rather than text.
pub fn is_binary(text: &str) -> bool {
    let sample = text.bytes().take(SAMPLE_BYTES);
    let controls = sample.filter(|byte| matches!(byte, 0..=8 | 14..=26));
    text.starts_with("%PDF-") || controls.count() > MAX_CONTROLS
}

//! Splits a robots.txt into fields. It works on bytes, since real files are in any encoding or
//! none.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::MAX_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    UserAgent,
    Allow,
    Disallow,
    CrawlDelay,
    ContentSignal,
    ContentUsage,
    Sitemap,
    License,
}

pub struct Line<'a> {
    pub number: usize,
    pub field: Field,
    pub value: &'a [u8],
}

/// The part of a file that counts: after its byte order mark, and up to the last whole line within
/// the limit.
pub fn prepare(mut file: &[u8]) -> Cow<'_, [u8]> {
    if file.len() > MAX_BYTES {
        file = &file[..memchr::memrchr2(b'\n', b'\r', &file[..=MAX_BYTES]).unwrap_or(0)];
    }
    match Encoding::for_bom(file) {
        Some((utf16, _)) if utf16 != UTF_8 => utf16.decode(file).0.into_owned().into_bytes().into(),
        // Real files also start with only a part of UTF-8's mark.
        _ => {
            let pairs = file.iter().zip(b"\xEF\xBB\xBF");
            let mark_length = pairs.take_while(|(found, mark)| found == mark).count();
            file[mark_length..].into()
        }
    }
}

pub fn lines(file: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = file.split(|byte| *byte == b'\n');
    let lines = lines.flat_map(|line| {
        line.strip_suffix(b"\r")
            .unwrap_or(line)
            .split(|byte| *byte == b'\r')
    });
    lines.zip(1..).filter_map(|(line, number)| {
        let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii();
        let (name, value) = match memchr::memchr(b':', line) {
            Some(colon) => (&line[..colon], line[colon + 1..].trim_ascii()),
            None => two_words(line)?,
        };
        Some(Line {
            number,
            field: field(name.trim_ascii())?,
            value,
        })
    })
}

/// A line that lacks its colon still counts if it is a name and one value.
fn two_words(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    let pair = (words.next()?, words.next()?);
    words.next().is_none().then_some(pair)
}

/// Common misspellings count: an owner who writes `Disalow` means it.
fn field(name: &[u8]) -> Option<Field> {
    const NAMES: [(Field, &[&str]); 8] = [
        (
            Field::Disallow,
            &[
                "disallow",
                "dissallow",
                "dissalow",
                "disalow",
                "diasllow",
                "disallaw",
            ],
        ),
        (Field::UserAgent, &["user-agent", "useragent", "user agent"]),
        (Field::Allow, &["allow"]),
        (
            Field::CrawlDelay,
            &["crawl-delay", "crawldelay", "crawl delay"],
        ),
        (Field::ContentSignal, &["content-signal", "content-signals"]),
        (Field::ContentUsage, &["content-usage"]),
        (Field::Sitemap, &["sitemap", "site-map"]),
        (Field::License, &["license"]),
    ];
    let is_name = |known: &&str| known.as_bytes().eq_ignore_ascii_case(name);
    NAMES
        .iter()
        .find(|(_, names)| names.iter().any(is_name))
        .map(|(field, _)| *field)
}

//! A draft as its writer saved it: HTML, Markdown or plain text.

use std::mem::take;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::error::{Error, Result};
use crate::extract::{Block, Document, Inline, Mark, Style, extract};
use crate::report::input::Draft;

/// A line of more characters than this is prose, even without a full stop.
const PROSE_LINE: usize = 40;
/// Bytes at the start of a text in which a whole HTML document shows itself.
const OPENING: usize = 500;
/// In bytes, as for a page that is read.
const LARGEST: usize = 5 << 20;
/// Characters in the longest line of plain text that is taken for a heading.
const LONGEST_HEADING: usize = 80;

impl Draft {
    /// HTML, Markdown or plain text, told apart by the text itself. Refuses one over 5 MB.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > LARGEST {
            return Err(Error::Input(format!(
                "the draft is over {} MB; give one article at a time",
                LARGEST >> 20
            )));
        }
        let text = text
            .trim_start_matches('\u{FEFF}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let text = text.trim();
        let has_marked_headings = text
            .lines()
            .any(|line| line.starts_with('#') && line.trim_start_matches('#').starts_with(' '));
        let document = if is_html(text, has_marked_headings) {
            extract(first_document(text), None, false)
                .map_err(|error| Error::Input(format!("the draft cannot be read: {error}")))?
                .document
        } else if has_marked_headings {
            markdown(text)
        } else {
            markdown(&with_headings_marked(text))
        };
        Ok(Self::Written(Box::new(document)))
    }
}

/// Two whole pages in one file would look to the extractor like one page that is all template.
fn first_document(html: &str) -> &str {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)</html>\s*(<!--.*?-->\s*)*<(!doctype|html)")
            .expect("the pattern is valid")
    });
    JOINT
        .find(html)
        .map_or(html, |joint| &html[..joint.start()])
}

/// Markdown may open with a tag or a comment too, but then it has headings of its own or ends in
/// text.
fn is_html(text: &str, has_marked_headings: bool) -> bool {
    let opening = text[..text.floor_char_boundary(OPENING)].to_ascii_lowercase();
    let is_document = ["<!doctype", "<html", "<head>", "<body"]
        .iter()
        .any(|tag| opening.contains(tag));
    text.starts_with('<') && (is_document || (!has_marked_headings && text.ends_with('>')))
}

/// Plain text shows a heading as a short line that neither continues a sentence nor ends one, with
/// prose after it.
fn with_headings_marked(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let ends_sentence = |line: &str| line.ends_with(['.', '!', '。', '！', '"', '”']);
    let is_short = |line: &str| line.chars().count() <= LONGEST_HEADING;
    let mut marked = String::with_capacity(text.len());
    for (at, &line) in lines.iter().enumerate() {
        let is_fresh = at <= 1 || lines[at - 1].is_empty() || ends_sentence(lines[at - 1]);
        let is_label = is_short(line)
            && line.starts_with(|c: char| c.is_alphanumeric() || c == '¿')
            && !ends_sentence(line)
            && !line.ends_with([',', ';']);
        let heads_prose = || {
            let next = lines[at + 1..].iter().find(|next| !next.is_empty());
            next.is_some_and(|next| {
                !next.starts_with(char::is_lowercase)
                    && (next.chars().count() > PROSE_LINE || ends_sentence(next))
            })
        };
        if is_fresh && is_label && heads_prose() {
            marked.push_str("## ");
        }
        marked.push_str(line);
        marked.push('\n');
    }
    marked
}

/// Headings, text and bold, which is all that a score looks at. Front matter, code and addresses
/// are left out.
fn markdown(text: &str) -> Document {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let mut blocks = Vec::new();
    let mut run = Inline::default();
    let mut is_prose = true;
    let mut bold_from = 0;
    for event in Parser::new_ext(text, options) {
        match event {
            Event::Start(
                Tag::MetadataBlock(_)
                | Tag::Image { .. }
                | Tag::CodeBlock(CodeBlockKind::Fenced(_)),
            ) => is_prose = false,
            Event::End(TagEnd::MetadataBlock(_) | TagEnd::Image) => is_prose = true,
            Event::Text(text) | Event::Code(text) | Event::Html(text) if is_prose => {
                run.text.push_str(&text)
            }
            Event::Start(Tag::Strong) => bold_from = run.text.len() as u32,
            Event::End(TagEnd::Strong) => run.marks.push(Mark {
                start: bold_from,
                end: run.text.len() as u32,
                style: Style::Strong,
            }),
            Event::SoftBreak => run.text.push(' '),
            Event::HardBreak | Event::Start(Tag::List(_)) => run.text.push('\n'),
            Event::End(TagEnd::Heading(level)) => blocks.push(Block::Heading {
                level: level as u8,
                text: take(&mut run),
            }),
            Event::End(TagEnd::HtmlBlock) => blocks.extend(html_blocks(&take(&mut run).text)),
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell | TagEnd::CodeBlock,
            ) => {
                blocks.push(Block::Paragraph(take(&mut run)));
                is_prose = true;
            }
            _ => {}
        }
    }
    Document {
        blocks,
        ..Document::default()
    }
}

/// The headings and text of HTML that stands among plain paragraphs, as blog editors save it.
fn html_blocks(html: &str) -> Vec<Block> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?s)<!--.*?-->",
            r"(?is)<h([1-6])(?:\s[^>]*)?>(.*?)</h[1-6]\s*>",
            "<[^>]*>",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [comments, headings, tags] = &*PATTERNS;
    let html = comments.replace_all(html, " ");
    let words = |html: &str| Inline {
        text: tags.replace_all(html, " ").trim().to_owned(),
        marks: Vec::new(),
    };
    let mut blocks = Vec::new();
    let mut done = 0;
    for part in headings.captures_iter(&html) {
        let whole = part.get(0).expect("a match has a whole");
        blocks.push(Block::Paragraph(words(&html[done..whole.start()])));
        blocks.push(Block::Heading {
            level: part[1].as_bytes()[0] - b'0',
            text: words(&part[2]),
        });
        done = whole.end();
    }
    blocks.push(Block::Paragraph(words(&html[done..])));
    blocks
}

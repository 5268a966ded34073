//! The title, description and dates at the top of a Markdown draft, in YAML or TOML.

use std::sync::LazyLock;

use regex::Regex;

use crate::extract::{Document, date, line};

const TITLE: &[&str] = &["seotitle", "metatitle", "title"];
const DESCRIPTION: &[&str] = &[
    "seodescription",
    "metadescription",
    "description",
    "summary",
    "excerpt",
];
const PUBLISHED: &[&str] = &[
    "date",
    "published",
    "pubdate",
    "publishdate",
    "datepublished",
    "publishedat",
];
const MODIFIED: &[&str] = &[
    "lastmod",
    "updated",
    "modified",
    "updateddate",
    "updatedat",
    "lastupdated",
    "lastmodified",
    "lastmodifiedat",
    "datemodified",
];

/// The front matter with its fences, which is empty if there is none, and the rest of the text.
pub fn split(text: &str) -> (&str, &str) {
    static FENCED: LazyLock<Regex> = LazyLock::new(|| {
        // A blank line after the first fence makes it a rule across the page.
        Regex::new(r"(?s)\A(---|\+\+\+) *\n\S.*?\n(---|\+\+\+|\.\.\.) *(\n|\z)")
            .expect("the pattern is valid")
    });
    text.split_at(FENCED.find(text).map_or(0, |found| found.end()))
}

/// Fills in what `front_matter` says of the document. Nested fields are passed over.
pub fn describe(document: &mut Document, front_matter: &str) {
    let fields = fields(front_matter);
    let first = |keys: &[&str], read: fn(&str) -> Option<String>| {
        keys.iter().find_map(|wanted| {
            let (_, value) = fields.iter().find(|(key, _)| key == wanted)?;
            read(unquoted(value))
        })
    };
    document.title = first(TITLE, line);
    document.description = first(DESCRIPTION, line);
    document.published = first(PUBLISHED, date);
    document.modified = first(MODIFIED, date);
}

/// Each key in small letters alone, with its value and the indented lines that continue it.
fn fields(front_matter: &str) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    // In TOML, all that follows the first `[table]` is nested.
    for line in front_matter
        .lines()
        .take_while(|line| !line.starts_with('['))
    {
        if line.starts_with([' ', '\t']) {
            if let Some((_, value)) = fields.last_mut() {
                value.push_str(line);
            }
        } else if let Some((key, value)) = line.split_once([':', '=']) {
            let key = key.replace(['_', '-', ' '], "").to_lowercase();
            let opens_block = matches!(value.trim(), ">" | ">-" | "|" | "|-");
            fields.push((key, if opens_block { "" } else { value }.into()));
        }
    }
    fields
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    let within = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(value)
}

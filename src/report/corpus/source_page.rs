//! A page that was read, ready to be counted.

use url::Url;

use super::meaning::PageMeaning;
use crate::consent::{Measure, ModelText, Page, Sealed, prose_of};
use crate::extract::Document;
use crate::language::meaning::Meanings;
use crate::language::{BOLD_LINE, Language, Lexicon, Prose, Sentence, Stems};
use crate::report::model::{Heading, PageDetails};
use crate::report::quote::Quote;
use crate::site::{Site, parse_address};
use crate::text::{one_line, shorten};

const MOST_SCHEMA_TYPES: usize = 60;
/// Characters in the longest quotation.
const LONGEST_QUOTE: usize = 200;
/// Headings taken from one page. Only a catalogue has more.
const MOST_HEADINGS: usize = 150;

/// A result that was read: its numbers, and its words if the site allows.
pub struct SourcePage {
    pub rank: u32,
    pub site: String,
    pub language: Option<Language>,
    pub measure: Measure,
    pub length: u32,
    /// Absent if the site reserves its words, since the table of vectors is a model.
    pub meaning: Option<PageMeaning>,
    /// The words, unless the site reserves them.
    open: Option<(ModelText, Prose)>,
}

impl SourcePage {
    pub fn new(
        rank: u32,
        page: &Page,
        language: Option<Language>,
        lexicon: &mut Lexicon,
        meanings: &mut Meanings,
    ) -> Option<Self> {
        let sealed = text_of(page)?;
        let measure = sealed.measure(lexicon);
        let open = sealed
            .for_model()
            .map(|text| (text.clone(), prose_of(text.document())));
        let meaning = open
            .as_ref()
            .map(|(_, prose)| PageMeaning::of(&measure.stems, &prose.text, meanings, lexicon));
        let site = site_of(page.final_url()).unwrap_or_default();
        Some(Self {
            rank,
            site,
            language,
            length: measure.stems.length(),
            measure,
            meaning,
            open,
        })
    }

    pub fn stems(&self) -> &Stems {
        &self.measure.stems
    }

    pub fn document(&self) -> Option<&Document> {
        self.open.as_ref().map(|(text, _)| text.document())
    }

    /// The text that the stems' byte ranges point into.
    pub fn prose(&self) -> Option<&str> {
        self.open.as_ref().map(|(_, prose)| prose.text.as_str())
    }

    /// Some of this page's words, shortened. `None` if the site reserves them.
    pub fn quote(&self, words: &str) -> Option<Quote> {
        let (text, _) = self.open.as_ref()?;
        Some(Quote::new(text, self.rank, excerpt(words)))
    }

    /// Each heading or bold label with its level and text; none if the text is reserved.
    pub fn headings(&self) -> impl Iterator<Item = (&Sentence, u8, &str)> {
        let sentences = self.stems().sentences.iter();
        sentences
            .filter_map(|sentence| {
                Some((
                    sentence,
                    sentence.heading?,
                    &self.prose()?[sentence.bytes.clone()],
                ))
            })
            .take(MOST_HEADINGS)
    }

    pub fn heading_tree(&self) -> Vec<Heading> {
        self.headings()
            .filter(|(_, level, _)| *level < BOLD_LINE)
            .map(|(_, level, text)| Heading {
                level,
                text: excerpt(text),
            })
            .collect()
    }

    pub fn heading_count(&self, level: u8) -> u32 {
        self.stems()
            .sentences
            .iter()
            .filter(|sentence| sentence.heading == Some(level))
            .count() as u32
    }

    pub fn details(&self) -> PageDetails {
        let measure = &self.measure;
        let common = || {
            measure
                .schema_types
                .iter()
                .map(|&name| name.to_owned())
                .collect()
        };
        let all = |document: &Document| {
            document
                .schema_types
                .iter()
                .take(MOST_SCHEMA_TYPES)
                .map(|name| excerpt(name))
                .collect()
        };
        PageDetails {
            h1: Some(measure.h1s),
            h2: self.heading_count(2),
            h3: self.heading_count(3),
            images: measure.images,
            lists: measure.lists,
            tables: measure.tables,
            links: measure.links,
            published: measure.published.map(|date| date.to_string()),
            modified: measure.modified.map(|date| date.to_string()),
            title_year: measure.title.as_ref().and_then(|title| title.year),
            has_author: measure.has_author,
            schema_types: self.document().map_or_else(common, all),
        }
    }
}

/// The text of a page that was read. A refusal's body is none.
pub fn text_of(page: &Page) -> Option<&Sealed> {
    page.content().filter(|_| page.cause.is_none())
}

/// Outside text as a report holds it: on one line, printable and short.
pub fn excerpt(text: &str) -> String {
    shorten(&one_line(text), LONGEST_QUOTE).into_owned()
}

/// Whether `text` can be quoted without being cut short.
pub fn fits_a_quote(text: &str) -> bool {
    text.chars().nth(LONGEST_QUOTE).is_none()
}

/// Who publishes an address. Servers on different ports of a bare IP address are different
/// publishers.
pub fn site_of(address: &str) -> Option<String> {
    let url: Url = parse_address(address).ok()?;
    let port = url
        .port()
        .filter(|_| url.domain().is_none())
        .map(|port| format!(":{port}"))
        .unwrap_or_default();
    Some(format!("{}{port}", Site::of(&url).as_str()))
}

/// How many different sites these pages are on.
pub fn count_sites<'a>(sources: impl IntoIterator<Item = &'a SourcePage>) -> usize {
    let mut sites: Vec<&str> = sources
        .into_iter()
        .map(|source| source.site.as_str())
        .collect();
    sites.sort_unstable();
    sites.dedup();
    sites.len()
}

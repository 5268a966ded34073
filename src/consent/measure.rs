//! The numbers that any page may give, whatever its site says about AI use.

use std::ops::Range;

use chrono::NaiveDate;

use super::Sealed;
use super::prose::prose_of;
use crate::extract::{Block, Census, Document, Stub};
use crate::language::{Language, Lexicon, Stems};

/// This many pieces of this many bytes are enough to tell a text's language.
const SAMPLES: usize = 4;
const SAMPLE: usize = 400;
/// A number beyond these is more often a size, such as 2048, than a year.
const YEARS: Range<i32> = 2000..2048;

/// The schema.org types that can be named for a restricted page. Any other name is a word of the
/// page's own.
const COMMON_TYPES: &str = "AboutPage AggregateOffer AggregateRating Answer Article Blog \
    BlogPosting Book Brand BreadcrumbList CollectionPage Comment ContactPoint Course CreativeWork \
    DiscussionForumPosting Event FAQPage HowTo HowToStep ImageObject ItemList JobPosting ListItem \
    LocalBusiness MedicalWebPage NewsArticle Offer Organization Person PostalAddress Product \
    ProductGroup ProfilePage QAPage Question Rating Recipe Review SearchAction Service \
    SiteNavigationElement SoftwareApplication TechArticle VideoObject WebPage WebSite";

/// A page as counts, dates and hashes. It has no `String`, so it cannot carry a word of the page.
#[derive(Clone, Debug)]
pub struct Measure {
    pub stems: Stems,
    pub images: u32,
    pub links: u32,
    pub lists: u32,
    pub tables: u32,
    /// Currency signs in the main text.
    pub prices: u32,
    pub published: Option<NaiveDate>,
    pub modified: Option<NaiveDate>,
    pub has_author: bool,
    pub schema_types: Vec<&'static str>,
    pub title: Option<Label>,
    pub description: Option<Label>,
    pub h1: Option<Label>,
    pub h1s: u32,
    /// The body was passed through as it came, so its images, links, lists and tables are unknown.
    pub is_verbatim: bool,
    pub census: Option<Census>,
    pub stub: Option<Stub>,
}

/// A title, a description or an H1, without its spelling.
#[derive(Clone, Debug)]
pub struct Label {
    pub stems: Stems,
    pub characters: u32,
    pub year: Option<i32>,
}

impl Sealed {
    /// The language in which the page is written.
    pub(crate) fn language(&self) -> Option<Language> {
        let document = &self.content.document;
        let text = prose_of(document).text;
        // From all over the page, so that neither its template nor one list of foreign names
        // decides.
        let piece = |at: usize| {
            let start = text.len().saturating_sub(SAMPLE) * (2 * at + 1) / (2 * SAMPLES);
            &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + SAMPLE)]
        };
        let sample = if text.len() > SAMPLES * SAMPLE {
            (0..SAMPLES).map(piece).collect::<Vec<_>>().join(" ")
        } else {
            text
        };
        Language::detect(&sample, document.language.as_deref())
    }

    /// What a report may take from this page even if its text is reserved.
    pub(crate) fn measure(&self, lexicon: &mut Lexicon) -> Measure {
        Measure::of(&self.content.document, lexicon)
    }
}

impl Measure {
    pub(crate) fn of(document: &Document, lexicon: &mut Lexicon) -> Self {
        let count = |is_kind: fn(&Block) -> bool| {
            document
                .blocks
                .iter()
                .filter(|block| is_kind(block))
                .count() as u32
        };
        let date = |text: &Option<String>| text.as_ref()?.parse().ok();
        let mut label = |text: Option<&str>| Some(Label::of(text?, lexicon));
        let h1s: Vec<&str> = document.blocks.iter().filter_map(h1_text).collect();
        let title = label(document.title.as_deref());
        let description = label(document.description.as_deref());
        let h1 = label(document.h1.as_deref().or(h1s.first().copied()));
        let is_used = |name: &&str| document.schema_types.iter().any(|used| used == name);
        let prose = prose_of(document);
        Self {
            stems: Stems::of(&prose, lexicon),
            prices: prose.text.matches(['$', '€', '£', '¥', '₽', '₹']).count() as u32,
            images: document.images,
            links: document.links,
            lists: count(|block| matches!(block, Block::List(_))),
            tables: count(|block| matches!(block, Block::Table { .. })),
            published: date(&document.published),
            modified: date(&document.modified),
            has_author: document.has_author,
            schema_types: COMMON_TYPES.split(' ').filter(is_used).collect(),
            title,
            description,
            h1,
            h1s: document
                .census
                .as_ref()
                .map_or(0, |census| census.h1s)
                .max(h1s.len() as u32),
            is_verbatim: count(|block| matches!(block, Block::Verbatim(_))) > 0,
            census: document.census.clone(),
            stub: document.stub,
        }
    }
}

impl Label {
    fn of(text: &str, lexicon: &mut Lexicon) -> Self {
        Self {
            stems: Stems::plain(text, lexicon),
            characters: text.chars().count() as u32,
            year: latest_year(text),
        }
    }
}

fn h1_text(block: &Block) -> Option<&str> {
    match block {
        Block::Heading { level: 1, text } => Some(&text.text),
        _ => None,
    }
}

/// The latest year of this century that a text names. Digits in a name such as "RTX2080" are none.
pub fn latest_year(text: &str) -> Option<i32> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '$')
        .filter_map(|word| word.parse().ok())
        .filter(|year| YEARS.contains(year))
        .max()
}

/// Whether a type's name belongs to schema.org's everyday vocabulary, and so to no page.
pub fn is_common_schema_type(name: &str) -> bool {
    COMMON_TYPES.split(' ').any(|common| common == name)
}

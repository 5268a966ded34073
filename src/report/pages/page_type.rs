//! What kind of page a result is.

use super::cues::Cues;
use crate::language::WordList;
use crate::report::corpus::SourcePage;
use crate::report::model::{Intent, PageDetails, PageType};
use crate::site::{Host, is_social_network, parse_address};

const VIDEO_HOSTS: WordList = WordList::named("host.video");
const FORUM_HOSTS: WordList = WordList::named("host.forum");
const VIDEO_PATHS: WordList = WordList::named("path.video");
const FORUM_PATHS: WordList = WordList::named("path.forum");
const PRODUCT_PATHS: WordList = WordList::named("path.product");
const CATEGORY_PATHS: WordList = WordList::named("path.category");
const SERVICE_PATHS: WordList = WordList::named("path.service");
const ARTICLE_PATHS: WordList = WordList::named("path.article");
const NEWS_PATHS: WordList = WordList::named("path.news");
const COMPARISON: WordList = WordList::named("title.comparison");

/// A price list has at least this many prices, and at most this many words for each.
const FEWEST_PRICES: u32 = 8;
const MOST_WORDS_PER_PRICE: u32 = 40;
/// Pages of these many words or more are articles, whatever their markup or folder.
const LONG_FOR_A_SERVICE: u32 = 1500;
const LONG_FOR_NEWS: u32 = 1200;
/// This many numbered headings make a list.
const NUMBERED_HEADINGS: usize = 5;
/// Running text has at least these many words to a sentence, sentences, and words to a link.
const WORDS_PER_SENTENCE: u32 = 12;
const FEWEST_SENTENCES: u32 = 10;
const WORDS_PER_LINK: u32 = 100;

/// The schema.org types of articles, and of local businesses.
const ARTICLES: &str = "Article BlogPosting NewsArticle TechArticle MedicalWebPage Recipe HowTo";
const BUSINESSES: &str = "LocalBusiness Dentist Plumber Electrician Attorney LegalService \
    Restaurant AutoRepair Physician MedicalClinic HomeAndConstructionBusiness RoofingContractor \
    HVACBusiness RealEstateAgent ProfessionalService";

/// What a page shows of its kind. One that was not read has only its address and the results page's
/// title.
pub struct Evidence<'a> {
    host: Cues,
    is_social: bool,
    path: Vec<String>,
    /// The title, or else the last part of the address.
    title: Cues,
    schema: &'a [String],
    source: Option<&'a SourcePage>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        address: &str,
        title: Option<&str>,
        details: Option<&'a PageDetails>,
        source: Option<&'a SourcePage>,
    ) -> Self {
        let url = parse_address(address).ok();
        let host = url.as_ref().map(Host::of);
        let segments = url
            .iter()
            .flat_map(|url| url.path().split('/'))
            .filter(|segment| !segment.is_empty());
        let path: Vec<String> = segments.map(str::to_lowercase).collect();
        Self {
            is_social: host.as_ref().is_some_and(is_social_network),
            host: Cues::of(host.as_ref().map_or("", Host::as_str)),
            title: Cues::of(
                title
                    .or(path.last().map(String::as_str))
                    .unwrap_or_default(),
            ),
            path,
            schema: details.map_or(&[], |details| &details.schema_types),
            source,
        }
    }

    /// The first rule that fits, the surest first.
    pub fn page_type(&self) -> PageType {
        let is_article = self.is_article();
        if self.host.has(VIDEO_HOSTS)
            || (self.has_schema("VideoObject") && !is_article && self.under(VIDEO_PATHS))
        {
            PageType::Video
        } else if self.is_social
            || self.host.has(FORUM_HOSTS)
            || self.under(FORUM_PATHS)
            || self.has_schema("DiscussionForumPosting QAPage")
        {
            PageType::Forum
        } else if let Some(kind) = self.business_page().filter(|_| !is_article) {
            kind
        } else {
            self.article()
        }
    }

    pub fn intent(&self, page_type: PageType) -> Intent {
        match page_type {
            PageType::Comparison => Intent::Commercial,
            PageType::List if self.title.says_best() => Intent::Commercial,
            PageType::Product | PageType::Category => Intent::Transactional,
            PageType::LocalService => Intent::Local,
            PageType::Home => Intent::Navigational,
            PageType::Guide
                if !self.is_article()
                    && self
                        .path
                        .iter()
                        .any(|part| Cues::of(part).has(SERVICE_PATHS)) =>
            {
                Intent::Commercial
            }
            _ => Intent::Informational,
        }
    }

    fn is_article(&self) -> bool {
        self.has_schema(ARTICLES)
            || self
                .path
                .iter()
                .rev()
                .skip(1)
                .any(|folder| Cues::of(folder).has(ARTICLE_PATHS))
    }

    /// Many prices with little said about each.
    fn is_price_list(&self) -> bool {
        self.source.is_some_and(|source| {
            source.measure.prices >= FEWEST_PRICES
                && source.length <= MOST_WORDS_PER_PRICE * source.measure.prices
        })
    }

    fn business_page(&self) -> Option<PageType> {
        // Sites put their business's markup on every page, articles too.
        let promises_advice = self.title.says_how() || self.title.has_count(2);
        if self.has_schema(BUSINESSES) && !promises_advice && self.length() < LONG_FOR_A_SERVICE {
            Some(PageType::LocalService)
        } else if self.path.is_empty() {
            Some(PageType::Home).filter(|_| !self.reads_as_article())
        } else if self.has_schema("CollectionPage OfferCatalog") {
            Some(PageType::Category)
        } else if (self.has_schema("Product ProductGroup") && !promises_advice)
            || self.under(PRODUCT_PATHS)
        {
            Some(PageType::Product)
        } else {
            (self.under(CATEGORY_PATHS) || (self.is_price_list() && !promises_advice))
                .then_some(PageType::Category)
        }
    }

    fn article(&self) -> PageType {
        if self.title.has(COMPARISON) {
            PageType::Comparison
        } else if self.has_schema("HowTo Recipe") {
            PageType::HowTo
        } else if self.title.has_count(3) || self.title.says_best() {
            PageType::List
        } else if self.title.says_how() {
            PageType::HowTo
        } else if self.numbered_headings() >= NUMBERED_HEADINGS {
            PageType::List
        } else if self.has_schema("ReportageNewsArticle")
            || (self.under(NEWS_PATHS) && self.length() < LONG_FOR_NEWS)
        {
            PageType::News
        } else {
            PageType::Guide
        }
    }

    /// A site of one page: running text with few links out of it.
    fn reads_as_article(&self) -> bool {
        self.source.is_some_and(|source| {
            let sentences = source.stems().sentences.len() as u32;
            source.length >= WORDS_PER_SENTENCE * sentences.max(FEWEST_SENTENCES)
                && source.measure.links * WORDS_PER_LINK <= source.length
        })
    }

    fn numbered_headings(&self) -> usize {
        let headings = self.source.iter().flat_map(|source| source.headings());
        headings
            .filter(|(_, _, text)| text.starts_with(|c: char| c.is_ascii_digit()))
            .count()
    }

    fn length(&self) -> u32 {
        self.source.map_or(0, |source| source.length)
    }

    fn has_schema(&self, names: &str) -> bool {
        names
            .split(' ')
            .any(|name| self.schema.iter().any(|used| used == name))
    }

    fn under(&self, folders: WordList) -> bool {
        folders
            .in_every_language()
            .any(|folder| self.path.iter().any(|segment| segment == folder))
    }
}

//! What kind of page a result is.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::snippets::Cues;
use super::source::Source;
use super::{Intent, PageDetails};
use crate::site::{Host, is_social_network, parse_address};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PageType {
    Guide,
    HowTo,
    List,
    Comparison,
    Product,
    Category,
    LocalService,
    Forum,
    Video,
    News,
    Home,
}

impl PageType {
    pub fn label(self) -> &'static str {
        match self {
            Self::Guide => "guide",
            Self::HowTo => "how-to",
            Self::List => "list",
            Self::Comparison => "comparison",
            Self::Product => "product",
            Self::Category => "category",
            Self::LocalService => "local service",
            Self::Forum => "forum",
            Self::Video => "video",
            Self::News => "news",
            Self::Home => "home",
        }
    }
}

const VIDEO_HOSTS: &str = "youtube youtu vimeo tiktok dailymotion twitch bilibili rutube";
const FORUM_HOSTS: &str = "forum forums foro community discuss quora stackoverflow stackexchange";
const FORUM_PATHS: &str =
    "forum forums foro thread threads viewtopic.php showthread.php questions discussions";
const PRODUCT_PATHS: &str =
    "product products produto producto produit produkt prodotto produs dp itm pricing";
const CATEGORY_PATHS: &str = "category categories categoria categorie kategorie collections catalog shop \
    product-category collection browse shopping subcategory";
const SERVICES: &str = "service services consulting agency serviços servicos servicios leistungen servizi diensten \
    servicii услуги";
const ARTICLE_PATHS: &str = "blog blogs article articles guide guides learn wiki magazine ratgeber";
const NEWS_PATHS: &str = "news noticias actualites nachrichten notizie nieuws stiri novosti";
const COMPARISON: &str = "vs versus comparison compared review reviews alternatives comparativo comparativa comparatif \
    vergleich confronto recensione vergelijking comparație сравнение обзор 对比 评测 比較";
const ARTICLES: &str = "Article BlogPosting NewsArticle TechArticle MedicalWebPage Recipe HowTo";
const BUSINESSES: &str = "LocalBusiness Dentist Plumber Electrician Attorney LegalService Restaurant AutoRepair \
    Physician MedicalClinic HomeAndConstructionBusiness RoofingContractor HVACBusiness RealEstateAgent \
    ProfessionalService";

/// What a page shows of its kind. One that was not read has only its address and the results page's title.
pub struct Evidence<'a> {
    host: Cues,
    is_social: bool,
    path: Vec<String>,
    /// The title, or else the last part of the address.
    title: Cues,
    schema: &'a [String],
    source: Option<&'a Source>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        address: &str,
        title: Option<&str>,
        details: Option<&'a PageDetails>,
        source: Option<&'a Source>,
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
            || (self.has_schema("VideoObject") && !is_article && self.under("video videos watch"))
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
                    && self.path.iter().any(|part| Cues::of(part).has(SERVICES)) =>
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
            source.measure.prices >= 8 && source.length <= 40 * source.measure.prices
        })
    }

    fn business_page(&self) -> Option<PageType> {
        // Sites put their business's markup on every page, articles too.
        let promises_advice = self.title.says_how() || self.title.has_count(2);
        if self.has_schema(BUSINESSES) && !promises_advice && self.length() < 1500 {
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
        } else if self.numbered_headings() >= 5 {
            PageType::List
        } else if self.has_schema("ReportageNewsArticle")
            || (self.under(NEWS_PATHS) && self.length() < 1200)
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
            source.length >= 12 * sentences.max(10) && source.measure.links * 100 <= source.length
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

    fn under(&self, folders: &str) -> bool {
        folders
            .split(' ')
            .any(|folder| self.path.iter().any(|segment| segment == folder))
    }
}

//! What a page declares of itself, in its address and its schema.org markup.
//!
//! The pages that the weights were learned from have no JSON-LD, so these odds are set by hand and
//! added to theirs. For a page that was not read they are all there is.

use super::evidence::*;
use super::weights::{GENRES, Genre, Odds};

/// Log-odds that settle the matter, that outweigh most other evidence, that outweigh some, and that tip a
/// balance.
const SURE: f64 = 30.0;
const STRONG: f64 = 6.0;
const FAIR: f64 = 3.0;
const SLIGHT: f64 = 2.0;

/// The schema.org types of articles, and of local businesses.
const ARTICLES: &str = "Article BlogPosting NewsArticle MedicalWebPage";
pub const BUSINESSES: &str = "LocalBusiness Dentist Plumber Electrician Attorney LegalService \
    Restaurant AutoRepair Physician MedicalClinic HomeAndConstructionBusiness RoofingContractor \
    HVACBusiness RealEstateAgent ProfessionalService";
/// A page of this many words is an article, whatever business its site declares.
const LONG_FOR_A_SERVICE: u32 = 1500;
/// This many headings such as "6.2" make a chapter of a manual.
const NUMBERED_SECTIONS: usize = 3;
/// More than one product has.
const MANY_PRICES: u32 = 8;

pub fn odds(page: &Evidence) -> Odds {
    let mut odds = Odds::default();
    for (genre, weight, holds) in hints(page) {
        let place = GENRES.iter().position(|listed| *listed == genre);
        if let Some(at) = place.filter(|_| holds) {
            odds[at] += weight;
        }
    }
    odds
}

fn hints(page: &Evidence) -> [(Genre, f64, bool); 15] {
    let in_blog = page.folder_says(ARTICLE_PATHS);
    // Sites put their business's markup on every page, and reviews mark up the product reviewed.
    let advises = in_blog || page.title.promises_steps() || page.title.has_count(2);
    let may_sell = !advises && !page.has_schema(ARTICLES);
    let is_product = page.is_under(PRODUCT_PATHS);
    let is_shelf = !is_product && page.has_part(CATEGORY_PATHS);
    // A category marks up each of its products.
    let has_many_prices = page
        .source
        .is_some_and(|source| source.measure.prices >= MANY_PRICES);
    let is_business = page.has_schema(BUSINESSES) && page.length() < LONG_FOR_A_SERVICE;
    let is_forum = page.host.has_in_address(FORUM_HOSTS) || page.is_under(FORUM_PATHS);
    let is_chapter = page.numbered_headings(2) + page.numbered_headings(3) >= NUMBERED_SECTIONS;
    let is_manual = page.subdomain.has_in_address(MANUAL_HOSTS) || page.has_part(MANUAL_PATHS);
    [
        (Genre::Forum, SURE, page.is_social && !page.path.is_empty()),
        (
            Genre::Forum,
            SURE,
            page.has_schema("DiscussionForumPosting QAPage"),
        ),
        (Genre::Forum, STRONG, is_forum),
        (
            Genre::Article,
            SURE,
            page.has_schema("Recipe") && !is_product,
        ),
        (
            Genre::Article,
            SLIGHT,
            page.has_schema(ARTICLES) || page.has_schema("HowTo"),
        ),
        (Genre::Article, SLIGHT, in_blog),
        (Genre::Documentation, SLIGHT, is_manual),
        (Genre::Documentation, SLIGHT, is_chapter),
        (
            Genre::Product,
            if has_many_prices { SLIGHT } else { STRONG },
            may_sell && !is_shelf && page.has_schema("Product ProductGroup"),
        ),
        (Genre::Product, SLIGHT, !in_blog && is_product),
        (Genre::Category, FAIR, may_sell && is_shelf),
        (
            Genre::Category,
            SLIGHT,
            page.has_schema("CollectionPage OfferCatalog") && may_sell,
        ),
        (
            Genre::Service,
            STRONG,
            may_sell && is_business && !is_product && !is_shelf,
        ),
        (
            Genre::Service,
            SLIGHT,
            may_sell && page.has_schema("Service"),
        ),
        (
            Genre::Service,
            SLIGHT,
            !advises && page.has_part(SERVICE_PATHS),
        ),
    ]
}

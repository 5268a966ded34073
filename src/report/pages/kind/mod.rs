//! What kind of page a result is, and what its readers want.
//!
//! A page has one of seven broad **genres**, such as article or product. Learned `weights` judge its
//! `features`, and `hints` add what it declares of itself. Rules then narrow the genre to a
//! [`PageType`]: an article's title says whether it is a how-to or a list.

mod evidence;
mod features;
mod hints;
#[cfg(feature = "internals")]
pub mod training;
mod weights;

pub use evidence::Evidence;
use evidence::{COMPARISON, NEWS_PATHS};
use features::Features;
use weights::{GENRES, Genre};

use crate::language::{Lexicon, Stems, WordList};
use crate::report::model::{Intent, PageType};

const VIDEO_HOSTS: WordList = WordList::named("host.video");
const VIDEO_PATHS: WordList = WordList::named("path.video");

/// A longer page under `/news` is a guide.
const LONG_FOR_NEWS: u32 = 1200;
/// This many numbered headings make a list.
const NUMBERED_HEADINGS: usize = 5;
/// Running text has at least these many words to a sentence, sentences, and words to a link.
const WORDS_PER_SENTENCE: u32 = 12;
const FEWEST_SENTENCES: u32 = 10;
const WORDS_PER_LINK: u32 = 100;

pub fn page_type(page: &Evidence, keyword: &Stems, lexicon: &mut Lexicon) -> PageType {
    if is_video(page) {
        return PageType::Video;
    }
    let is_root = page.path.is_empty();
    if is_root && (page.source.is_none() || is_named_by(keyword, page, lexicon)) {
        return PageType::Home;
    }
    match genre(page, lexicon) {
        Genre::Article if is_root && !reads_as_article(page) => PageType::Home,
        Genre::Article => article(page),
        Genre::Category => PageType::Category,
        Genre::Documentation => PageType::Documentation,
        Genre::Forum => PageType::Forum,
        Genre::Listing => PageType::Listing,
        Genre::Product => PageType::Product,
        Genre::Service if page.has_schema(hints::BUSINESSES) => PageType::LocalService,
        Genre::Service => PageType::Service,
    }
}

pub fn intent(page: &Evidence, page_type: PageType) -> Intent {
    match page_type {
        PageType::Comparison | PageType::Service => Intent::Commercial,
        PageType::List | PageType::Listing if page.title.says_best() => Intent::Commercial,
        PageType::Product | PageType::Category => Intent::Transactional,
        PageType::LocalService => Intent::Local,
        PageType::Home => Intent::Navigational,
        _ => Intent::Informational,
    }
}

/// The likeliest, and an article where nothing tells.
fn genre(page: &Evidence, lexicon: &mut Lexicon) -> Genre {
    let learned = Features::of(page, lexicon).map(|features| weights::odds(&features));
    let sums = hints::odds(page)
        .into_iter()
        .zip(learned.unwrap_or_default());
    let odds = GENRES
        .into_iter()
        .zip(sums.map(|(hinted, learned)| hinted + learned));
    let best = odds.reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(Genre::Article, |(genre, _)| genre)
}

fn is_video(page: &Evidence) -> bool {
    page.host.has(VIDEO_HOSTS) || (page.has_schema("VideoObject") && page.has_part(VIDEO_PATHS))
}

/// Whether the keyword is the site's name, so that searchers want the site itself.
fn is_named_by(keyword: &Stems, page: &Evidence, lexicon: &mut Lexicon) -> bool {
    let mut labels = page.host.words().map(|label| lexicon.entry(label).form);
    labels.any(|label| keyword.words.len() == 1 && keyword.words[0].entry.form == label)
}

fn article(page: &Evidence) -> PageType {
    let title = &page.title;
    if title.has(COMPARISON) {
        PageType::Comparison
    } else if page.has_schema("HowTo Recipe") {
        PageType::HowTo
    } else if title.has_count(1) {
        PageType::List
    } else if title.promises_steps() {
        PageType::HowTo
    } else if title.has_count(3)
        || title.says_best()
        || page.numbered_headings(1) >= NUMBERED_HEADINGS
    {
        PageType::List
    } else if page.has_schema("ReportageNewsArticle")
        || (page.has_part(NEWS_PATHS) && page.length() < LONG_FOR_NEWS)
    {
        PageType::News
    } else {
        PageType::Guide
    }
}

/// A site of one page: running text with few links out of it.
fn reads_as_article(page: &Evidence) -> bool {
    page.source.is_some_and(|source| {
        let sentences = source.stems().sentences.len() as u32;
        source.length >= WORDS_PER_SENTENCE * sentences.max(FEWEST_SENTENCES)
            && source.measure.links * WORDS_PER_LINK <= source.length
    })
}

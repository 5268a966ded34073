//! A page that was read as named numbers, for the weights to judge.
//!
//! No feature is a site's name or a word of the text itself. Words count only through lists that
//! each language has, so the same weights serve all languages, and pages that reserve their text.

use rustc_hash::FxHashSet;

use super::evidence::*;
use crate::extract::Census;
use crate::language::{Lexicon, Role, WordList};
use crate::report::corpus::SourcePage;

/// The lists whose words are counted in the main text.
const VOICES: [&str; 7] = [
    "text.we",
    "text.i",
    "text.shop",
    "text.service",
    "text.forum",
    "text.manual",
    "text.more",
];
/// The lists that are looked for in the title.
const TITLES: [&str; 5] = [
    "title.shop",
    "title.service",
    "title.documentation",
    "title.listing",
    "title.article",
];
/// Words of a page that are looked at.
const MOST_WORDS: usize = 10_000;
/// A sentence of running text has this many words, and a label at most this many.
const PROSE_WORDS: usize = 15;
const LABEL_WORDS: usize = 5;
/// A run of this many digits in an address numbers a product or a thread.
const ID_DIGITS: usize = 5;

#[derive(Default)]
pub struct Features(pub Vec<(String, f64)>);

impl Features {
    /// `None` unless the page was read as HTML.
    pub fn of(evidence: &Evidence, lexicon: &mut Lexicon) -> Option<Self> {
        let source = evidence.source?;
        let mut features = Self::default();
        features.markup(source.measure.census.as_ref()?);
        features.address(evidence);
        features.title(evidence);
        features.build(source);
        features.text(evidence, source, lexicon);
        Some(features)
    }

    fn markup(&mut self, census: &Census) {
        for (sign, count) in &census.signs {
            self.count(&format!("markup.{sign:?}"), *count as usize);
        }
    }

    fn address(&mut self, page: &Evidence) {
        let slug = page.slug();
        let is_id = |word: &str| word.bytes().filter(u8::is_ascii_digit).count() >= ID_DIGITS;
        let is_year = |part: &String| part.len() == 4 && part.starts_with("20");
        self.flag("address.root", page.path.is_empty());
        self.count("address.depth", page.path.len());
        self.count("address.slug", slug.words().count());
        self.flag("address.id", page.path.iter().any(|part| is_id(part)));
        self.flag("address.year", page.path.iter().any(is_year));
        self.flag(
            "address.forum",
            page.has_part(FORUM_PATHS) || page.host.has_in_address(FORUM_HOSTS),
        );
        self.flag(
            "address.manual",
            page.has_part(MANUAL_PATHS) || page.subdomain.has_in_address(MANUAL_HOSTS),
        );
        self.flag("address.product", page.is_under(PRODUCT_PATHS));
        self.flag("address.category", page.has_part(CATEGORY_PATHS));
        self.flag(
            "address.service",
            page.folder_says(SERVICE_PATHS) || slug.has_in_address(SERVICE_PATHS),
        );
        self.flag(
            "address.article",
            page.folder_says(ARTICLE_PATHS)
                || page.folder_says(NEWS_PATHS)
                || page.subdomain.has_in_address(ARTICLE_PATHS),
        );
        self.flag(
            "address.index",
            slug.has_in_address(WordList::named("title.listing")),
        );
    }

    fn title(&mut self, page: &Evidence) {
        let title = &page.title;
        for list in TITLES {
            self.flag(list, title.has(WordList::named(list)));
        }
        self.flag(
            "title.advice",
            title.says_how() || title.has_count(2) || title.has(COMPARISON),
        );
        self.flag("title.best", title.says_best());
    }

    fn build(&mut self, source: &SourcePage) {
        let measure = &source.measure;
        let length = source.length as usize;
        self.count("length", length);
        self.count("tables", measure.tables as usize);
        self.count("prices", measure.prices as usize);
        self.rate("prices.rate", measure.prices as usize, length);
        self.rate("images.rate", measure.images as usize, length);
        self.rate("links.rate", measure.links as usize, length);
        self.rate("lists.rate", measure.lists as usize, length);
        self.flag("published", measure.published.is_some());
        self.flag("author", measure.has_author);
        self.flag("description", measure.description.is_some());
        if let Some(h1) = &measure.h1 {
            self.count("h1.words", h1.stems.words.len());
            let digits = h1
                .stems
                .words
                .iter()
                .any(|word| word.entry.role == Role::Number);
            self.flag("h1.number", digits);
        }
    }

    fn text(&mut self, page: &Evidence, source: &SourcePage, lexicon: &mut Lexicon) {
        let stems = source.stems();
        let words = &stems.words[..stems.words.len().min(MOST_WORDS)];
        let sentences = || {
            stems
                .sentences
                .iter()
                .take_while(|sentence| sentence.words.end <= words.len())
        };
        let lengths = || sentences().map(|sentence| sentence.words.len());
        let in_prose = lengths().filter(|length| *length >= PROSE_WORDS).sum();
        let in_labels = lengths().filter(|length| *length <= LABEL_WORDS).sum();
        let headings = sentences()
            .filter(|sentence| sentence.heading.is_some())
            .count();
        let numbers = words
            .iter()
            .filter(|word| word.entry.role == Role::Number)
            .count();
        let repeated = words.iter().filter(|word| word.repeated).count();
        self.share("prose", in_prose, words.len());
        self.share("labels", in_labels, words.len());
        self.share("repeated", repeated, words.len());
        self.rate("headings.rate", headings, words.len());
        self.rate("numbers.rate", numbers, words.len());
        for list in VOICES {
            let listed = WordList::named(list).in_language(page.language);
            let forms: FxHashSet<u64> = listed.map(|word| lexicon.entry(word).form).collect();
            let uses = words.iter().filter(|word| forms.contains(&word.entry.form));
            self.rate(list, uses.count(), words.len());
        }
    }

    fn flag(&mut self, name: &str, holds: bool) {
        self.0.push((name.into(), holds.into()));
    }

    /// As a logarithm, since the first of anything tells more than the hundredth.
    fn count(&mut self, name: &str, count: usize) {
        self.0.push((name.into(), (count as f64).ln_1p()));
    }

    /// The same, in a thousand words.
    fn rate(&mut self, name: &str, count: usize, words: usize) {
        self.count(name, 1000 * count / words.max(1));
    }

    fn share(&mut self, name: &str, part: usize, whole: usize) {
        self.0
            .push((name.into(), part as f64 / whole.max(1) as f64));
    }
}

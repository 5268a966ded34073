//! Which results are about something else.
//!
//! The **core** is the pages that dwell on the keyword's words. A page of the core is never off the
//! topic, so a keyword with two meanings keeps both camps. Any other page is set beside the core
//! alone, so strangers cannot vouch for each other, and it goes if it shares few telling words
//! with the core, and means neither what the core does nor what the keyword does.
//!
//! Each measure is relative to how alike the core's own pages are, since a topic may be narrow or
//! wide. A page that reserves its text has no vector, and is judged by its hashed words alone.

use rustc_hash::FxHashMap;

use super::titles::has_keyword;
use crate::language::meaning::Vector;
use crate::language::{Stems, Word};
use crate::report::corpus::SourcePage;
use crate::report::statistics::{FEWEST_PAGES, quantile, sorted};

/// A word that is used this often in a thousand has half of its share in a page's focus.
const HALF_FOCUS_RATE: f64 = 2.0;
/// A shorter page's rates are reckoned on this many words, so that one mention is no focus.
const SHORTEST: u32 = 300;
/// A page of the core has this much of the second best focus, kept within the two bounds.
const CORE_SHARE: f64 = 0.7;
const CORE_FOCUS: (f64, f64) = (0.3, 0.6);

/// A page is known by this many of its words.
const TELLING_WORDS: usize = 150;
/// A word tells nothing at this Zipf value, and no more for being rarer than the other.
const COMMON_ZIPF: f64 = 5.5;
const RARE_ZIPF: f64 = 2.5;

/// A stranger shares under this much of the words that the core's pages share with each other.
const WORDS_SHARE: f64 = 0.5;
const WORDS_SHARE_IF_RESERVED: f64 = 0.3;
/// Its cosine with the core is this much under theirs.
const MEANING_GAP: f64 = 0.08;
/// At this gap, shared words are a template's, or are used in another sense.
const WIDE_MEANING_GAP: f64 = 0.25;
/// Its cosine with the keyword is under this much of theirs.
const KEYWORD_SHARE: f64 = 0.8;

/// Pages of one camp share this much of their words.
const CAMP_WORDS: f64 = 0.2;

/// How alike a core is taken to be if it is one page, and at most: near copies set no standard.
const LONE_CORE: Likeness = Likeness {
    words: 0.2,
    meaning: 0.8,
};
const CLOSEST_CORE: Likeness = Likeness {
    words: 0.35,
    meaning: 0.9,
};
/// Under this, a cosine with the keyword is chance.
const KEYWORD_NOISE: f64 = 0.2;

/// Cosines with the core: of telling words with its nearest page, and of meaning with its mean.
struct Likeness {
    words: f64,
    meaning: f64,
}

/// The ranks of the strangers among `pages`. `meaning` is the keyword's vector.
pub fn off_topic(pages: &[&SourcePage], keyword: &Stems, meaning: &Vector) -> Vec<u32> {
    if pages.len() < FEWEST_PAGES {
        return Vec::new();
    }
    let profiles: Vec<_> = pages
        .iter()
        .map(|page| Profile::of(page, keyword))
        .collect();
    let focuses = sorted(profiles.iter().map(|profile| profile.focus));
    let (least, most) = CORE_FOCUS;
    let enough = (CORE_SHARE * focuses[focuses.len() - 2]).clamp(least, most);
    let (focused, others): (Vec<_>, Vec<_>) =
        profiles.iter().partition(|page| page.focus >= enough);
    // Where no page uses the keyword's words, each is set beside all the others.
    let core = Core::of(
        if focused.is_empty() {
            &others
        } else {
            &focused
        },
        meaning,
    );
    let strangers: Vec<_> = others.iter().filter(|page| core.rejects(page)).collect();
    // A camp goes whole, though one of its pages may stand a little nearer to the core.
    let goes = |page: &&&Profile| {
        strangers
            .iter()
            .any(|stranger| core.sides_with(page, stranger))
    };
    others
        .iter()
        .filter(goes)
        .map(|page| page.source.rank)
        .collect()
}

/// What one page is about.
struct Profile<'a> {
    source: &'a SourcePage,
    /// How much it dwells on the keyword's words, from 0 to 1.
    focus: f64,
    /// Its telling words by stem, with weights whose squares add up to 1.
    words: Vec<(u64, f64)>,
}

impl<'a> Profile<'a> {
    fn of(source: &'a SourcePage, keyword: &Stems) -> Self {
        Self {
            source,
            focus: focus(source, keyword),
            words: telling_words(source.stems()),
        }
    }

    fn meaning(&self) -> Option<&Vector> {
        self.source.meaning.as_ref().map(|meaning| &meaning.mean)
    }

    fn shared_words(&self, other: &Self) -> f64 {
        let shared = self.words.iter().filter_map(|(stem, weight)| {
            let at = other.words.binary_search_by_key(stem, |word| word.0).ok()?;
            Some(weight * other.words[at].1)
        });
        shared.sum()
    }
}

/// The rarer of the keyword's words count for more, and stock words such as "best" only if it has
/// no others. A title with all of them says enough.
fn focus(page: &SourcePage, keyword: &Stems) -> f64 {
    let title = page.measure.title.as_ref();
    if title.is_some_and(|title| has_keyword(&title.stems, keyword)) {
        return 1.0;
    }
    let is_all_stock = keyword.content().all(|word| word.entry.stock);
    let mut earned = 0.0;
    let mut possible = 0.0;
    for wanted in keyword
        .content()
        .filter(|word| is_all_stock || !word.entry.stock)
    {
        let is_use = |word: &&Word| word.entry.stem == wanted.entry.stem;
        let uses = page.stems().words.iter().filter(is_use).count();
        let rate = 1000.0 * uses as f64 / f64::from(page.length.max(SHORTEST));
        let weight = 1.0 + rarity(wanted);
        earned += weight * rate / (rate + HALF_FOCUS_RATE);
        possible += weight;
    }
    if possible > 0.0 {
        earned / possible
    } else {
        0.0
    }
}

/// In the order of their stems.
fn telling_words(text: &Stems) -> Vec<(u64, f64)> {
    let mut uses: FxHashMap<u64, (f64, f64)> = FxHashMap::default();
    for word in text
        .content()
        .filter(|word| !word.repeated && !word.entry.stock)
    {
        let (count, least_rarity) = uses.entry(word.entry.stem).or_insert((0.0, f64::MAX));
        *count += 1.0;
        *least_rarity = least_rarity.min(rarity(word));
    }
    let weighed = uses
        .into_iter()
        .map(|(stem, (count, rarity))| (stem, count.ln_1p() * rarity));
    let mut words: Vec<_> = weighed.filter(|(_, weight)| *weight > 0.0).collect();
    words.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    words.truncate(TELLING_WORDS);
    let length = words
        .iter()
        .map(|(_, weight)| weight * weight)
        .sum::<f64>()
        .sqrt();
    for (_, weight) in &mut words {
        *weight /= length;
    }
    words.sort_by_key(|(stem, _)| *stem);
    words
}

fn rarity(word: &Word) -> f64 {
    COMMON_ZIPF - f64::from(word.entry.zipf).clamp(RARE_ZIPF, COMMON_ZIPF)
}

/// The pages that show what the topic is, and what is typical of one of them.
struct Core<'a> {
    pages: &'a [&'a Profile<'a>],
    keyword: &'a Vector,
    typical: Likeness,
    typical_keyword: f64,
}

impl<'a> Core<'a> {
    fn of(pages: &'a [&'a Profile<'a>], keyword: &'a Vector) -> Self {
        let mut core = Self {
            pages,
            keyword,
            typical: LONE_CORE,
            typical_keyword: KEYWORD_NOISE,
        };
        if let Some(words) = core.median(Self::words) {
            core.typical.words = words.min(CLOSEST_CORE.words);
        }
        if let Some(meaning) = core.median(Self::meaning) {
            core.typical.meaning = meaning.min(CLOSEST_CORE.meaning);
        }
        if let Some(cosine) = core.median(Self::keyword) {
            core.typical_keyword = cosine.max(KEYWORD_NOISE);
        }
        core
    }

    fn rejects(&self, page: &Profile) -> bool {
        let shares_under = |share: f64| {
            self.words(page)
                .is_some_and(|words| words < share * self.typical.words)
        };
        match self.meaning(page).zip(self.keyword(page)) {
            Some((meaning, keyword)) => {
                let gap = self.typical.meaning - meaning;
                let is_unlike =
                    gap > WIDE_MEANING_GAP || (gap > MEANING_GAP && shares_under(WORDS_SHARE));
                is_unlike && keyword < KEYWORD_SHARE * self.typical_keyword
            }
            None => shares_under(WORDS_SHARE_IF_RESERVED),
        }
    }

    /// Whether `page` is `stranger`, or shares far more words with it than with the core.
    fn sides_with(&self, page: &Profile, stranger: &Profile) -> bool {
        let with_stranger = page.shared_words(stranger);
        let with_core = self.words(page).unwrap_or_default();
        page.source.rank == stranger.source.rank
            || (with_stranger >= CAMP_WORDS && with_core < WORDS_SHARE * with_stranger)
    }

    fn words(&self, page: &Profile) -> Option<f64> {
        self.without(page)
            .map(|other| page.shared_words(other))
            .reduce(f64::max)
    }

    fn meaning(&self, page: &Profile) -> Option<f64> {
        let mean = Vector::mean(self.without(page).filter_map(Profile::meaning));
        let cosine = page.meaning()?.cosine(&mean);
        (!mean.is_zero()).then_some(cosine.into())
    }

    fn keyword(&self, page: &Profile) -> Option<f64> {
        Some(page.meaning()?.cosine(self.keyword).into())
    }

    fn without(&self, page: &Profile) -> impl Iterator<Item = &'a Profile<'a>> {
        let rank = page.source.rank;
        self.pages
            .iter()
            .copied()
            .filter(move |other| other.source.rank != rank)
    }

    fn median(&self, measure: fn(&Self, &Profile) -> Option<f64>) -> Option<f64> {
        let values = sorted(self.pages.iter().filter_map(|page| measure(self, page)));
        (!values.is_empty()).then(|| quantile(&values, 0.5))
    }
}

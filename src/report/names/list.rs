//! The names of a comparison set, with the pages that use each.

use std::cmp::Reverse;

use super::candidates::gather;
use super::capitals::Capitals;
use super::cues::Cues;
use super::finder::NameFinder;
use super::join::{Joiner, sites_alone};
use super::judge::Judge;
use super::runs::Runs;
use super::text::Text;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::{SourcePage, count_sites};
use crate::report::model::{Choices, Name};

/// Names in a report.
const MOST_NAMES: usize = 25;
/// Where there are more, a page adds this to a name's weight, and one for each use up to the next.
const PAGE_WEIGHT: u32 = 3;
const MOST_USES: u32 = 5;
/// What a page adds if the name is in one of its headings.
const HEADING_WEIGHT: u32 = 3;
/// What it adds if the name is rare or long, and so tells more of the topic than "Asia" does.
const SPECIFIC_WEIGHT: u32 = 2;
const SPECIFIC_ZIPF: f32 = 4.0;

/// The names that the open pages supply, counted on every page.
pub struct Names<'a> {
    set: &'a [&'a SourcePage],
    counted: Vec<Counted>,
}

struct Counted {
    name: Name,
    is_specific: bool,
    /// On each page of the set.
    uses: Vec<Uses>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    in_heading: bool,
}

impl<'a> Names<'a> {
    pub fn gather(
        set: &'a [&'a SourcePage],
        keyword: &Stems,
        choices: &Choices,
        lexicon: &mut Lexicon,
    ) -> Self {
        let names = discover(set, keyword, lexicon);
        let finder = NameFinder::new(&names, lexicon);
        let blank = |name: Name| Counted {
            is_specific: is_specific(&Stems::plain(&name.name, lexicon)),
            name,
            uses: vec![Uses::default(); set.len()],
        };
        let mut counted: Vec<_> = names.into_iter().map(blank).collect();
        for (at, page) in set.iter().enumerate() {
            for mention in finder.mentions(page.stems()) {
                let uses = &mut counted[mention.name].uses[at];
                uses.count += 1;
                uses.in_heading |= page.stems().sentences[mention.sentence].heading.is_some();
            }
        }
        for hidden in &choices.hide {
            if let Some(name) = finder.name_of(&Stems::plain(hidden, lexicon).words) {
                counted[name].uses.fill(Uses::default());
            }
        }
        Self { set, counted }
    }

    /// The names of most sites first. `without` is the place of a page to leave out.
    pub fn listed(&self, without: Option<usize>) -> Vec<Name> {
        let mut shared = Vec::new();
        for counted in &self.counted {
            let is_user = |at: &usize| counted.uses[*at].count > 0 && Some(*at) != without;
            let places: Vec<usize> = (0..self.set.len()).filter(is_user).collect();
            let sites = count_sites(places.iter().map(|&at| self.set[at]));
            if sites >= 2 {
                shared.push((counted, places, sites));
            }
        }
        // A product with sections on two sites is kept before one that three mention in passing.
        shared.sort_by_key(|(counted, places, _)| {
            (Reverse(counted.weight(places)), &counted.name.name)
        });
        shared.truncate(MOST_NAMES);
        shared.sort_by_key(|(.., sites)| Reverse(*sites));
        let with_ranks = |(counted, places, _): (&Counted, Vec<usize>, _)| Name {
            ranks: places.into_iter().map(|at| self.set[at].rank).collect(),
            ..counted.name.clone()
        };
        shared.into_iter().map(with_ranks).collect()
    }
}

impl Counted {
    /// How much the pages at `places` make of the name.
    fn weight(&self, places: &[usize]) -> u32 {
        let of_page = |uses: Uses| {
            PAGE_WEIGHT
                + uses.count.min(MOST_USES)
                + HEADING_WEIGHT * u32::from(uses.in_heading)
                + SPECIFIC_WEIGHT * u32::from(self.is_specific)
        };
        places.iter().map(|&at| of_page(self.uses[at])).sum()
    }
}

fn is_specific(name: &Stems) -> bool {
    name.words.len() > 2
        || name
            .words
            .iter()
            .any(|word| word.entry.zipf < SPECIFIC_ZIPF)
}

/// The names that the open pages supply, without their pages.
fn discover(set: &[&SourcePage], keyword: &Stems, lexicon: &mut Lexicon) -> Vec<Name> {
    let site_of = |page: &&'_ SourcePage| set.iter().position(|other| other.site == page.site);
    let texts: Vec<Text> = set
        .iter()
        .filter_map(|page| Text::of(page, site_of(page)?))
        .collect();
    let cues = &Cues::new(lexicon);
    let capitals = &Capitals::of(&texts, cues, lexicon);
    let stretches: Vec<_> = texts
        .iter()
        .map(|text| {
            Runs {
                text,
                capitals,
                cues,
            }
            .stretches()
        })
        .collect();
    let candidates = gather(&texts, &stretches);
    let judge = Judge {
        capitals,
        cues,
        keyword,
    };
    let (names, others): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|found| judge.is_name(found));
    let joiner = Joiner {
        capitals,
        cues,
        keyword,
        names: &names,
        others: &others,
        alone: sites_alone(&names, &texts, &stretches),
    };
    joiner.joined()
}

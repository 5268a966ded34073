//! How the open pages use each word: on how many sites, and whether as a name.

use rustc_hash::FxHashMap;

use crate::language::{Language, Role};
use crate::report::corpus::SourcePage;

/// The share of a name's uses inside sentences that are spelled as a name.
const SPELLED_AS_NAME: f32 = 0.7;

#[derive(Default)]
struct Uses<'a> {
    sites: usize,
    last_site: &'a str,
    /// Uses in running text, after a sentence's first word.
    inside: u32,
    as_name: u32,
}

pub struct Usage<'a> {
    language: Language,
    stems: FxHashMap<u64, Uses<'a>>,
}

impl<'a> Usage<'a> {
    pub fn of(set: &[&'a SourcePage], language: Language) -> Self {
        let mut by_site = set.to_vec();
        by_site.sort_by_key(|source| &source.site);
        let mut stems = FxHashMap::<u64, Uses>::default();
        for source in by_site {
            let Some(text) = source.prose() else { continue };
            for sentence in &source.stems().sentences {
                let words = &source.stems().words[sentence.words.clone()];
                for (at, word) in words.iter().enumerate() {
                    if word.entry.role != Role::Content {
                        continue;
                    }
                    let uses = stems.entry(word.entry.stem).or_default();
                    if uses.sites == 0 || uses.last_site != source.site {
                        uses.sites += 1;
                        uses.last_site = &source.site;
                    }
                    if at > 0 && sentence.heading.is_none() {
                        uses.inside += 1;
                        uses.as_name +=
                            u32::from(looks_like_name(&text[word.bytes.clone()], language));
                    }
                }
            }
        }
        Self { language, stems }
    }

    pub fn sites(&self, stem: u64) -> usize {
        self.stems.get(&stem).map_or(0, |uses| uses.sites)
    }

    /// Headings capitalise freely, so the running text decides. A word that the text never has
    /// inside a sentence goes by its `spelling`, and only if it `is_rare`.
    pub fn is_name(&self, stem: u64, spelling: &str, is_rare: bool) -> bool {
        match self.stems.get(&stem).filter(|uses| uses.inside > 0) {
            Some(uses) => uses.as_name as f32 >= SPELLED_AS_NAME * uses.inside as f32,
            None => is_rare && looks_like_name(spelling, self.language),
        }
    }
}

/// German capitalises every noun, so there only a later capital shows a name.
fn looks_like_name(spelling: &str, language: Language) -> bool {
    let skipped = usize::from(language.code() == "de");
    spelling.chars().skip(skipped).any(char::is_uppercase)
}

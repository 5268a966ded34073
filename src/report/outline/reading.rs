//! The headings of a page that could be sections, each with its place among the others.

use rustc_hash::FxHashMap;

use super::heading::{Heading, Kind, TEMPLATE_USES, weightiest_words};
use super::lists;
use super::passage::Passage;
use crate::language::{Role, Stems, Word};
use crate::report::corpus::SourcePage;
use crate::report::headlines::{Key, Reader, is_furniture};

/// Headings of all pages together. Each is compared with every other, so this bounds the work.
const MOST_HEADINGS: usize = 1500;
/// A heading and a title that have this share of their words in common are the same.
const TITLE_ECHO: f32 = 0.75;
/// Furniture ends the article only after this share of the page.
const LATE: f32 = 0.5;
/// A longer "heading" is a sentence in a large font.
const LONGEST_HEADING: usize = 20;
/// A question after the article with this many words under it is answered, and is no teaser.
const SHORTEST_ANSWER: u32 = 25;

/// The headings of all pages, in order.
pub fn gather<'a>(set: &[&'a SourcePage], reader: &mut Reader) -> Vec<Heading<'a>> {
    let mut all: Vec<Heading> = Vec::new();
    for &source in set {
        let mut headings = read(source, reader);
        count_uses(&mut headings);
        let mut headings = without_facets(headings);
        keep_highest(&mut headings, MOST_HEADINGS / set.len());
        let first = all.len();
        all.append(&mut headings);
        find_parents(&mut all, first);
    }
    lists::mark(&mut all);
    all
}

/// A page's headings, without its furniture, its pitches and what follows its article.
fn read<'a>(source: &'a SourcePage, reader: &mut Reader) -> Vec<Heading<'a>> {
    let stems = source.stems();
    let title = source.document().and_then(|page| page.title.as_deref());
    let title = Stems::plain(title.unwrap_or_default(), reader.lexicon);
    let mut headings = Vec::new();
    let mut aside_ends = 0;
    for (sentence, level, text) in source.headings() {
        let words = &stems.words[sentence.words.clone()];
        let passage = Passage::under(source, sentence);
        let position = sentence.words.start as f32 / stems.words.len() as f32;
        let is_aside = passage.sentences.start < aside_ends;
        let line = reader.headline(text, Some(source));
        let is_pitch = line.as_ref().is_some_and(|line| line.tone.is_pitch);
        // Under "Related posts" stand other pages' titles, but under "FAQ" stand answers.
        if position > LATE && (is_furniture(words) || is_pitch) {
            aside_ends = aside_ends.max(passage.sentences.end);
        }
        let Some(line) = line else { continue };
        let is_answered = line.is_question && passage.length >= SHORTEST_ANSWER;
        if is_pitch || (is_aside && !is_answered) || words.len() > LONGEST_HEADING {
            continue;
        }
        let is_first = headings.is_empty() && level == 1;
        let is_title = is_first || (headings.len() < 2 && echoes(words, &title));
        headings.push(Heading {
            line,
            text: weightiest_words(&passage, reader.vocabulary),
            passage,
            level,
            is_item: false,
            position,
            parent: None,
            children: 0,
            uses: Vec::new(),
            is_in_faq: is_aside,
            kind: if is_title { Kind::Title } else { Kind::Section },
        });
    }
    headings
}

fn echoes(words: &[Word], title: &Stems) -> bool {
    let content = || words.iter().filter(|word| word.entry.role == Role::Content);
    let is_in_title = |word: &&Word| title.content().any(|own| own.entry.stem == word.entry.stem);
    let shared = content().filter(is_in_title).count();
    shared as f32 > TITLE_ECHO * content().count().max(title.content().count()) as f32
}

fn count_uses(page: &mut [Heading]) {
    let mut uses = FxHashMap::<u64, usize>::default();
    for key in page.iter().flat_map(|heading| &heading.line.keys) {
        *uses.entry(key.stem).or_default() += 1;
    }
    for heading in page {
        heading.uses = heading
            .line
            .keys
            .iter()
            .map(|key| uses[&key.stem])
            .collect();
    }
}

/// Without what a page says of every item that it lists: "Key features", "Zoho pricing".
fn without_facets(page: Vec<Heading>) -> Vec<Heading> {
    let texts: Vec<&str> = page.iter().map(|heading| heading.line.text).collect();
    let mut kept: Vec<Heading> = Vec::new();
    for heading in page {
        let copies = texts.iter().filter(|text| **text == heading.line.text);
        let parent = kept.iter().rfind(|other| other.level < heading.level);
        let sibling = kept.iter().rfind(|other| other.level <= heading.level);
        let mut items = parent.into_iter().chain(sibling);
        if copies.count() < TEMPLATE_USES && !items.any(|item| is_facet(&heading, item)) {
            kept.push(heading);
        }
    }
    kept
}

/// Whether a heading only fills in the page's template for `item`, as "Zoho pricing" does for "Zoho".
fn is_facet(heading: &Heading, item: &Heading) -> bool {
    let is_telling = |(key, _): &(&Key, bool)| !key.is_subject && !key.is_stock;
    let names_item = |key: &Key| item.line.key(key.stem).is_some_and(|own| own.is_in_lead);
    let own = || heading.keys().filter(is_telling);
    let has_name = own().any(|(key, _)| names_item(key));
    let has_only_name = own().all(|(key, is_template)| is_template || names_item(key));
    if item.kind != Kind::Section || !has_name || !has_only_name {
        return false;
    }
    if item
        .passage
        .sentences
        .contains(&heading.passage.sentences.start)
    {
        return true;
    }
    // Beside its item, only a whole proper name shows a facet: "Zoho Cliq" is not about "Zoho CRM".
    let mut name = item
        .keys()
        .filter(is_telling)
        .filter(|(key, is_template)| key.is_in_lead && !is_template);
    own().any(|(key, _)| key.is_name && names_item(key))
        && name.all(|(key, _)| heading.line.key(key.stem).is_some())
}

/// Keeps `most` headings in their order, giving up the lowest levels first.
fn keep_highest(page: &mut Vec<Heading>, most: usize) {
    page.sort_by_key(|heading| heading.level);
    page.truncate(most);
    page.sort_by_key(|heading| heading.passage.sentences.start);
}

/// Links the headings from `first` on, which are of one page.
fn find_parents(all: &mut [Heading], first: usize) {
    for at in first..all.len() {
        let start = all[at].passage.sentences.start;
        let parent = (first..at).rfind(|&other| all[other].passage.sentences.contains(&start));
        all[at].parent = parent;
        if let Some(parent) = parent.filter(|_| !all[at].is_bold_lead()) {
            all[parent].children += 1;
        }
    }
}

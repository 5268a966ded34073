//! What a point is worth to a writer: how well the sites support it, and how much it says.

use super::agreement::AGREEING;
use super::glossary::{Gloss, Glossary};
use super::statement::Statement;

/// What a site adds to a point's support if it barely agrees. One that agrees fully adds about 1.
const BARE_SUPPORT: f32 = 0.5;
/// Two sentences can be alike by chance, so one other site must agree well, or two at all.
const LEAST_SUPPORT: f32 = 0.53;
/// The weight of telling words from which a sentence says enough, and below which it says nothing.
const FULL_WEIGHT: f32 = 5.0;
const LEAST_WEIGHT: f32 = 2.2;
/// What a name or a figure adds to that weight: "Brazil is the largest producer" is short, and a fact.
const CONCRETE_WEIGHT: f32 = 1.2;
/// How much more a sentence is worth for a figure, and for a name.
const WITH_FIGURE: f32 = 1.35;
const WITH_NAME: f32 = 1.2;
/// What is left if it has a name that no other site uses, and if it praises its own site.
const WITH_PRIVATE_NAME: f32 = 0.35;
const WITH_OWN_SITE: f32 = 0.5;
/// What is left if it names neither a thing nor the topic. Among lists of items, such a sentence is
/// most likely about some item that it leaves unnamed.
const UNANCHORED: f32 = 0.85;
const UNANCHORED_AMONG_ITEMS: f32 = 0.25;
/// The pages are lists of items if this share of their statements are about one.
const ITEM_SHARE: f32 = 0.45;

/// From the likenesses of the agreeing statements. 0 if they could be chance.
pub fn support(likenesses: impl Iterator<Item = f32>) -> f32 {
    let support = likenesses
        .map(|likeness| BARE_SUPPORT + likeness - AGREEING)
        .sum();
    if support < LEAST_SUPPORT {
        0.0
    } else {
        support
    }
}

pub fn is_about_items(statements: &[Statement], glossary: &Glossary) -> bool {
    let has_item = |statement: &&Statement| {
        let mut words = statement.subject.iter().chain(&statement.context);
        words.any(|&word| glossary.get(word).is_item)
    };
    statements.iter().filter(has_item).count() as f32 >= ITEM_SHARE * statements.len() as f32
}

/// About 1 for a clear sentence that says something, and 0 for one that is not worth quoting.
pub fn substance(quoted: &Statement, glossary: &Glossary, is_about_items: bool) -> f32 {
    let Some(wording) = &quoted.wording else {
        return 0.0;
    };
    let has = |is: fn(&Gloss) -> bool| quoted.telling.iter().any(|&word| is(glossary.get(word)));
    let is_private = |gloss: &Gloss| gloss.is_name && !gloss.is_shared;
    let has_name = has(|gloss| gloss.is_name);
    let has_figure = !quoted.amounts.is_empty();

    let mut weight = glossary.weight_of(quoted.telling.iter().copied());
    if has_name || has_figure {
        weight += CONCRETE_WEIGHT;
    }
    if weight < LEAST_WEIGHT
        || quoted
            .subject
            .iter()
            .any(|&word| is_private(glossary.get(word)))
    {
        return 0.0;
    }
    let is_unanchored_among_items =
        is_about_items && !has(|gloss| gloss.is_item || gloss.is_in_keyword);
    let factors = [
        (has_figure, WITH_FIGURE),
        (has_name, WITH_NAME),
        (has(is_private), WITH_PRIVATE_NAME),
        (names_own_site(quoted), WITH_OWN_SITE),
        (!has_name && !has(|gloss| gloss.is_topic), UNANCHORED),
        (is_unanchored_among_items, UNANCHORED_AMONG_ITEMS),
    ];
    let factor: f32 = factors
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, factor)| factor)
        .product();
    wording.clarity * (weight / FULL_WEIGHT).min(1.0) * factor
}

fn names_own_site(quoted: &Statement) -> bool {
    let prose = quoted.page.prose().unwrap_or_default();
    let label = quoted.page.site.split('.').next().unwrap_or_default();
    quoted.words.iter().any(|word| {
        let spelling = &prose[word.bytes.clone()];
        let bare = spelling.split(['\'', '’']).next().unwrap_or(spelling);
        bare.starts_with(char::is_uppercase) && bare.eq_ignore_ascii_case(label)
    })
}

//! Choosing the agreements that become points: the worthiest first, and none that repeats another.

use std::cmp::Reverse;

use super::agreement::{AGREEING, Agreement};
use super::glossary::{Glossary, WordId};
use super::statement::Statement;

const MOST_POINTS: usize = 40;
/// Agreements that are looked at, the worthiest first.
const MOST_CANDIDATES: usize = 400;
/// Points about one name or subject, so that the others get their turn.
const MOST_PER_SUBJECT: usize = 3;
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
/// What is left if it has a name that no other site uses, such as its own site's, and if it names
/// neither a thing nor the topic.
const WITH_PRIVATE_NAME: f32 = 0.35;
const WITHOUT_TOPIC: f32 = 0.85;
const LEAST_WORTH: f32 = 0.3;
/// Two points are one above this cosine, or if this share of what one's pages say is in the other.
const SAME_MEANING: f32 = 0.55;
const SAME_WORDS: f32 = 0.6;

/// A quotable statement, and those of other sites that agree with it.
pub struct Said<'s, 'a> {
    pub quoted: &'s Statement<'a>,
    /// Each with its likeness.
    pub others: Vec<(&'s Statement<'a>, f32)>,
}

impl<'s, 'a> Said<'s, 'a> {
    /// The quoted statement first.
    pub fn statements(&self) -> impl Iterator<Item = &'s Statement<'a>> + Clone {
        std::iter::once(self.quoted).chain(self.others.iter().map(|(other, _)| *other))
    }

    /// The words of the quotation that at least half of the others use too.
    pub fn shared_words(&self) -> impl Iterator<Item = WordId> {
        self.quoted.telling.iter().copied().filter(|&word| {
            let users = self.others.iter().filter(|(other, _)| other.is_about(word));
            2 * users.count() >= self.others.len()
        })
    }

    fn support(&self) -> f32 {
        let each = |(_, likeness): &(_, f32)| BARE_SUPPORT + likeness - AGREEING;
        self.others.iter().map(each).sum()
    }

    /// `None` if it is not worth saying.
    fn worth(&self, glossary: &Glossary) -> Option<f32> {
        let quoted = self.quoted;
        let is_name = |&word: &WordId| glossary.get(word).is_name;
        let is_concrete = !quoted.amounts.is_empty() || quoted.subject.iter().any(is_name);
        let weight = glossary.weight_of(quoted.telling.iter().copied())
            + if is_concrete { CONCRETE_WEIGHT } else { 0.0 };
        let support = self.support();
        let is_private =
            |&word: &WordId| glossary.get(word).is_name && !glossary.get(word).is_shared;
        if quoted.subject.iter().any(is_private) || support < LEAST_SUPPORT || weight < LEAST_WEIGHT
        {
            return None;
        }
        let mut worth =
            support * quoted.wording.as_ref()?.clarity * (weight / FULL_WEIGHT).min(1.0);
        if !quoted.amounts.is_empty() {
            worth *= WITH_FIGURE;
        }
        let glosses = || quoted.telling.iter().map(|&word| glossary.get(word));
        if glosses().any(|gloss| gloss.is_name && !gloss.is_shared) {
            worth *= WITH_PRIVATE_NAME;
        } else if glosses().any(|gloss| gloss.is_name) {
            worth *= WITH_NAME;
        } else if !glosses().any(|gloss| gloss.is_topic) {
            worth *= WITHOUT_TOPIC;
        }
        (worth >= LEAST_WORTH).then_some(worth)
    }

    fn has_same_subject(&self, other: &Self) -> bool {
        self.quoted
            .subject
            .iter()
            .any(|word| other.quoted.subject.contains(word))
    }

    fn repeats(&self, earlier: &Self, glossary: &Glossary) -> bool {
        let is_named = |said: &Self| {
            said.quoted
                .subject
                .iter()
                .any(|&word| glossary.get(word).is_name)
        };
        let is_used =
            |own: &Statement| earlier.statements().any(|theirs| std::ptr::eq(own, theirs));
        let used = self.statements().filter(|own| is_used(own)).count();
        if is_used(self.quoted) || 2 * used > self.others.len() {
            return true;
        }
        if is_named(self)
            && is_named(earlier)
            && !self
                .quoted
                .subject
                .iter()
                .any(|&word| earlier.quoted.has(word))
        {
            return false;
        }
        let known = self.shared_words().filter(|&word| earlier.quoted.has(word));
        self.quoted.meaning.cosine(&earlier.quoted.meaning) > SAME_MEANING
            || glossary.weight_of(known) > SAME_WORDS * glossary.weight_of(self.shared_words())
    }
}

/// Those of most sites first, without the page of rank `without`.
pub fn choose<'s, 'a>(
    statements: &'s [Statement<'a>],
    agreements: &[Agreement],
    glossary: &Glossary,
    without: Option<u32>,
) -> Vec<Said<'s, 'a>> {
    let stays = |at: usize| Some(statements[at].page.rank) != without;
    let mut candidates = Vec::new();
    for agreement in agreements
        .iter()
        .filter(|agreement| stays(agreement.quoted))
    {
        let others = agreement.others.iter().filter(|(at, _)| stays(*at));
        let said = Said {
            quoted: &statements[agreement.quoted],
            others: others
                .map(|&(at, likeness)| (&statements[at], likeness))
                .collect(),
        };
        candidates.extend(said.worth(glossary).map(|worth| (worth, said)));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates.truncate(MOST_CANDIDATES);

    let mut chosen: Vec<Said> = Vec::new();
    for (_, said) in candidates {
        let alike = chosen
            .iter()
            .filter(|earlier| said.has_same_subject(earlier));
        if alike.count() < MOST_PER_SUBJECT
            && !chosen.iter().any(|earlier| said.repeats(earlier, glossary))
        {
            chosen.push(said);
        }
        if chosen.len() == MOST_POINTS {
            break;
        }
    }
    chosen.sort_by_key(|said| Reverse(said.others.len()));
    chosen
}

//! Whether a phrase names a thing, judged by its words and by the words that stand beside its uses.
//!
//! There is no tagger. A verb shows by what comes before and after it ("to grow", "grow your"). An
//! adjective shows in the same way ("is easy"), or like a fragment by seldom standing without a noun.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::language::{Casing, Language, Lexicon, Role, Stems, Word, WordList};

const VAGUE: WordList = WordList::named("term.vague");
const NATIONALITY: WordList = WordList::named("name.nationality");
const BEFORE_VERB: WordList = WordList::named("term.before-verb");
const ARTICLE: WordList = WordList::named("term.article");
const LINK: WordList = WordList::named("term.link");
const VERB_ENDING: WordList = WordList::named("term.verb-ending");

/// Letters that must stand before an ending, so that "seed" is no past tense.
const SHORTEST_ROOT: usize = 3;
/// A word is a verb if this share of its uses looks like one.
const VERB: f64 = 0.45;
/// A phrase is incomplete if this share of its uses leans on a further word.
const LEANING: f64 = 0.75;
/// A rarer verb or adjective belongs to the subject, as "repot" and "variegated" do.
const TECHNICAL_ZIPF: f32 = 3.3;
/// The last letters of German verbs and adjectives.
const GERMAN_ENDINGS: [&str; 11] = [
    "e", "em", "en", "er", "es", "rt", "gt", "ig", "ch", "ar", "nd",
];

pub struct Grammar {
    language: Language,
    vague: FxHashSet<u64>,
    before_verb: FxHashSet<u64>,
    articles: FxHashSet<u64>,
    links: FxHashSet<u64>,
}

/// One use of a phrase: a text, and the phrase's words in it.
pub type Use<'a> = (&'a Stems, Range<usize>);

impl Grammar {
    pub fn new(lexicon: &mut Lexicon) -> Self {
        let language = lexicon.language();
        let mut stems = |list: WordList| {
            list.in_language(language)
                .map(|word| lexicon.entry(word).stem)
                .collect::<FxHashSet<u64>>()
        };
        Self {
            language,
            vague: &stems(VAGUE) | &stems(NATIONALITY),
            before_verb: stems(BEFORE_VERB),
            articles: stems(ARTICLE),
            links: stems(LINK),
        }
    }

    /// Whether a word could stand in a text on any subject.
    pub fn is_vague(&self, word: &Word) -> bool {
        word.entry.stock || self.vague.contains(&word.entry.stem)
    }

    /// Whether the function words of a phrase tie nouns together, as in "cost of living".
    pub fn is_well_linked(&self, words: &[Word]) -> bool {
        let is_hyphenated = |at: usize| words.get(at).is_some_and(Word::is_after_hyphen);
        // Without a list of links, one function word between two others is allowed.
        (self.links.is_empty() && words.len() <= 3)
            || words.iter().enumerate().all(|(at, word)| {
                word.entry.role != Role::Function
                    || self.links.contains(&word.entry.stem)
                    || is_hyphenated(at)
                    || is_hyphenated(at + 1)
            })
    }

    /// Whether a phrase, folded as `text`, can stand in a list of things to mention.
    pub fn names_a_thing(&self, text: &str, uses: &[Use]) -> bool {
        let (stems, place) = &uses[0];
        let words = &stems.words[place.clone()];
        let last = &words[words.len() - 1];
        let leaning = share(uses, |used| self.leans(used));
        if self.language.code() == "de" {
            // Every noun has a capital. What has none is a verb or an adjective, or else a command.
            let is_noun =
                |(stems, place): &Use| stems.words[place.end - 1].entry.casing != Casing::Lower;
            let is_command =
                last.entry.is_rare() && !GERMAN_ENDINGS.iter().any(|end| text.ends_with(end));
            return (share(uses, is_noun) > 0.5 || is_command) && leaning < LEANING;
        }
        if is_capitalised(uses) {
            return share(uses, leans_on_a_name) < LEANING;
        }
        let is_technical = words.len() == 1 && last.entry.zipf < TECHNICAL_ZIPF;
        if is_technical {
            return leaning < LEANING;
        }
        share(uses, |used| self.is_verb(used)) < VERB
            && share(uses, |used| self.is_verb(used) || self.leans(used)) < LEANING
    }

    /// Whether a phrase is written as a name. In German, where every noun has a capital, it must
    /// also be rare or have capitals inside.
    pub fn is_name(&self, uses: &[Use]) -> bool {
        let (stems, place) = &uses[0];
        let is_odd = |word: &Word| matches!(word.entry.casing, Casing::Mixed | Casing::Upper);
        is_capitalised(uses)
            && (self.language.code() != "de" || stems.words[place.clone()].iter().any(is_odd))
    }

    /// Whether a folded word ends like a verb or an adverb. "Family" and "comando" do too, but the
    /// language has them in both numbers.
    pub fn has_verb_form(&self, word: &str, lexicon: &mut Lexicon) -> bool {
        let has_ending = VERB_ENDING
            .in_language(self.language)
            .filter_map(|ending| word.strip_suffix(ending))
            .any(|root| root.chars().count() >= SHORTEST_ROOT);
        let other_number = match (word.strip_suffix('s'), word.strip_suffix('y')) {
            (Some(singular), _) => singular.to_owned(),
            (_, Some(root)) => format!("{root}ies"),
            _ => format!("{word}s"),
        };
        has_ending && lexicon.entry(&other_number).is_rare()
    }

    fn is_verb(&self, used: &Use) -> bool {
        before(used).is_some_and(|word| self.before_verb.contains(&word.entry.stem))
            || after(used).is_some_and(|word| self.articles.contains(&word.entry.stem))
    }

    /// Whether a use has a word on the side where its language puts the noun.
    fn leans(&self, used: &Use) -> bool {
        let (_, place) = used;
        let noun = match self.language.code() {
            "en" | "nl" | "ru" => after(used),
            "de" => after(used).filter(|word| word.entry.casing.has_capital()),
            "pt" | "es" | "fr" | "it" | "ro" => before(used),
            "zh" | "ja" if place.len() > 1 => after(used),
            _ => None,
        };
        noun.is_some_and(|word| word.entry.role == Role::Content)
    }
}

fn leans_on_a_name(used: &Use) -> bool {
    [before(used), after(used)]
        .into_iter()
        .flatten()
        .any(|word| word.entry.role == Role::Content && word.entry.casing.has_capital())
}

/// Whether nearly all uses start with a capital, some of them inside a sentence.
fn is_capitalised(uses: &[Use]) -> bool {
    let has_capital = |(stems, place): &Use| stems.words[place.start].entry.casing.has_capital();
    share(uses, has_capital) >= LEANING
        && uses
            .iter()
            .any(|used| has_capital(used) && before(used).is_some())
}

fn share(uses: &[Use], is_so: impl Fn(&Use) -> bool) -> f64 {
    uses.iter().filter(|used| is_so(used)).count() as f64 / uses.len() as f64
}

fn before<'a>((stems, place): &Use<'a>) -> Option<&'a Word> {
    let is_joined = !stems.words[place.start].is_after_punctuation();
    is_joined.then(|| &stems.words[place.start - 1])
}

fn after<'a>((stems, place): &Use<'a>) -> Option<&'a Word> {
    let next = stems.words.get(place.end);
    next.filter(|word| !word.is_after_punctuation())
}

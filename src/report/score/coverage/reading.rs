//! A text reduced to what can earn: its statements, and the headings that stand over some.

use std::ops::Range;

use crate::language::meaning::{Packed, Vector};
use crate::language::{BOLD_LEAD, Sentence};
use crate::report::corpus::Theme;
use crate::report::score::substance::Flaw;
use crate::report::score::text::Text;

pub struct Reading<'a> {
    pub text: Text<'a>,
    pub statements: Vec<Statement<'a>>,
    pub headings: Vec<Heading<'a>>,
    /// For each sentence, whether it is one of those statements or headings.
    earns: Vec<bool>,
}

pub struct Statement<'a> {
    /// Its place among the text's sentences.
    at: usize,
    pub sentence: &'a Sentence,
    /// With the theme taken off. `None` if the report's vectors cannot be used.
    meaning: Option<Packed>,
    /// The same for it and the next statement of its paragraph, since a point often takes two.
    with_next: Option<Packed>,
}

impl Statement<'_> {
    /// Its cosine with `meaning`, alone or with the next. `None` if either meaning is not known.
    pub fn nearness(&self, meaning: Option<&Packed>) -> Option<f32> {
        let alone = self.meaning.as_ref()?.cosine(meaning?);
        Some(alone.max(likeness(self.with_next.as_ref(), meaning)))
    }
}

pub struct Heading<'a> {
    pub sentence: &'a Sentence,
    pub meaning: Option<Packed>,
    /// The places in `statements` of those under it, subsections included. Never empty.
    pub body: Range<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(text: Text<'a>, flaws: &[Option<Flaw>], theme: Option<&Theme>) -> Self {
        let sentences = text.sentences();
        let meaning =
            |at: usize| theme.map(|theme| Packed::of(&theme.taken_off(&text.vectors[at])));
        let mut earns: Vec<bool> = flaws.iter().map(Option::is_none).collect();
        let with_next = |at: usize| {
            let next = sentences.get(at + 1)?;
            let is_joined = earns[at + 1] && next.bytes.start == sentences[at].bytes.end;
            let theme = theme.filter(|_| is_joined)?;
            let both = Vector::mean(&text.vectors[at..=at + 1]).normalised();
            Some(Packed::of(&theme.taken_off(&both)))
        };
        let statement = |at: usize| Statement {
            at,
            sentence: &sentences[at],
            meaning: meaning(at),
            with_next: with_next(at),
        };
        let places = (0..sentences.len()).filter(|&at| earns[at]);
        let statements: Vec<_> = places.map(statement).collect();
        let before = |end: usize| statements.partition_point(|statement| statement.at < end);

        let mut headings = Vec::new();
        // Read from the end: where the next heading of each level, or of a higher one, stands.
        let mut ends = [sentences.len(); BOLD_LEAD as usize + 1];
        for (at, sentence) in sentences.iter().enumerate().rev() {
            let Some(level) = sentence.heading.map(usize::from) else {
                continue;
            };
            let body = before(at)..before(ends[level]);
            ends[level..].fill(at);
            if flaws[at] == Some(Flaw::NoStatement) && !body.is_empty() {
                earns[at] = true;
                headings.push(Heading {
                    sentence,
                    meaning: meaning(at),
                    body,
                });
            }
        }
        Self {
            text,
            statements,
            headings,
            earns,
        }
    }

    /// Whether the word at `place` is in a statement, or in a heading over one.
    pub fn earns(&self, place: usize) -> bool {
        let sentences = self.text.sentences();
        let at = sentences.partition_point(|sentence| sentence.words.end <= place);
        self.earns.get(at) == Some(&true)
    }
}

/// The cosine of two meanings, or 0 if either is not known.
pub fn likeness(one: Option<&Packed>, other: Option<&Packed>) -> f32 {
    one.zip(other).map_or(0.0, |(one, other)| one.cosine(other))
}

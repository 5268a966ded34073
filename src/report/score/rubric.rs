//! What a text is scored against, and how much of that it has.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::coverage::{
    PointGoal, Reading, Subject, names_covered, points_covered, subjects_covered,
};
use super::listing::Found;
use super::substance::{Flaw, Yardstick, flaws};
use super::tally::{Goal, Part, Tally, enough_length};
use super::terms::TermGoals;
use super::text::Text;
use crate::language::meaning::Meanings;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::Theme;
use crate::report::figures::FigureReader;
use crate::report::model::{Aspect, Coverage, Name, Point, Question, Report, Topic};
use crate::report::names::NameFinder;

/// What a rubric is made from: the lists of a report, or of one made without some page.
pub struct Lists<'a> {
    pub keyword: &'a str,
    pub points: &'a [Point],
    pub names: &'a [Name],
    pub terms: TermGoals,
    pub outline: &'a [Topic],
    pub questions: &'a [Question],
    /// The first quartile of the pages' lengths.
    pub short_page: u32,
}

/// The points, names, terms, sections and questions that a text should have.
pub struct Rubric {
    points: Vec<PointGoal>,
    /// How many pages use each name.
    names: Vec<f64>,
    name_finder: NameFinder,
    terms: TermGoals,
    outline: Vec<Subject>,
    questions: Vec<Subject>,
    /// The stems of the keyword, and of the words and figures shown with the points.
    shown: FxHashSet<u64>,
    short_page: u32,
}

/// What a text has of a rubric.
pub struct Marks {
    pub points: Vec<Coverage>,
    pub names: Vec<Coverage>,
    /// The uses of each term.
    pub terms: Vec<u32>,
    pub outline: Vec<Coverage>,
    pub questions: Vec<Coverage>,
    /// The length of its statements.
    pub said: u32,
}

/// What is costly to make, and so is shared by all the texts of one report.
pub struct Tools<'a> {
    pub lexicon: &'a mut Lexicon,
    pub meanings: &'a mut Meanings,
    pub figures: FigureReader,
}

impl<'a> Tools<'a> {
    pub fn new(lexicon: &'a mut Lexicon, meanings: &'a mut Meanings) -> Self {
        Self {
            figures: FigureReader::new(lexicon.language()),
            lexicon,
            meanings,
        }
    }
}

impl Rubric {
    /// Points are left out if another table of vectors made them, since they are known by no more.
    pub fn of(report: &Report, lexicon: &mut Lexicon) -> Self {
        let has_vectors = report.theme.as_ref().and_then(Theme::restored).is_some();
        let lists = Lists {
            keyword: &report.keyword,
            points: if has_vectors { &report.points } else { &[] },
            names: &report.names,
            terms: TermGoals::of(&report.terms, lexicon),
            outline: &report.outline,
            questions: &report.questions,
            short_page: report.structure.as_ref().map_or(0, |own| own.words.low),
        };
        Self::new(lists, lexicon)
    }

    pub fn new(lists: Lists, lexicon: &mut Lexicon) -> Self {
        let keyword = Stems::plain(lists.keyword, lexicon);
        let mut shown: FxHashSet<u64> = keyword.content().map(|word| word.entry.stem).collect();
        for point in lists.points {
            let figures = point.figures.iter().map(|figure| &figure.value);
            for words in point.words.iter().chain(figures) {
                shown.extend(
                    Stems::plain(words, lexicon)
                        .content()
                        .map(|word| word.entry.stem),
                );
            }
        }
        let topics = lists.outline.iter();
        let outline = topics.map(|own| Subject::of_topic(own, lexicon)).collect();
        let asked = lists.questions.iter();
        let questions = asked
            .map(|own| Subject::of_question(own, lexicon))
            .collect();
        Self {
            points: lists.points.iter().map(PointGoal::of).collect(),
            names: lists
                .names
                .iter()
                .map(|name| name.ranks.len() as f64)
                .collect(),
            name_finder: NameFinder::new(lists.names, lexicon),
            terms: lists.terms,
            outline,
            questions,
            shown,
            short_page: lists.short_page,
        }
    }

    /// Where `text` has words that the report lists.
    pub fn find(&self, text: &Stems) -> Found {
        let terms = self.terms.uses(text);
        Found::new(text, terms, self.name_finder.mentions(text), &self.shown)
    }

    /// Marks a text, and says why each sentence that earns nothing does not. `sources` has the page
    /// that each sentence was copied from.
    pub fn mark(
        &self,
        text: Text,
        sources: &[Option<u32>],
        yardstick: Yardstick,
        tools: &mut Tools,
    ) -> (Marks, Vec<Option<Flaw>>) {
        let found = self.find(text.stems);
        let flaws = flaws(
            text,
            &found,
            sources,
            yardstick,
            tools.meanings,
            tools.lexicon,
        );
        let reading = Reading::new(text, &flaws, yardstick.theme);
        let marks = Marks {
            points: points_covered(&self.points, &reading, &tools.figures),
            names: names_covered(self.names.len(), &found.names, &reading),
            terms: self.count(&found.terms, |word| reading.earns(word)),
            outline: subjects_covered(&self.outline, &reading),
            questions: subjects_covered(&self.questions, &reading),
            said: reading
                .statements
                .iter()
                .map(|own| text.length(own.sentence))
                .sum(),
        };
        (marks, flaws)
    }

    /// How many of `uses` each term has, among those that start with a word that `counts`.
    pub fn count(
        &self,
        uses: &[(usize, Range<usize>)],
        counts: impl Fn(usize) -> bool,
    ) -> Vec<u32> {
        let mut totals = vec![0; self.terms.goals.len()];
        for (term, words) in uses {
            totals[*term] += u32::from(counts(words.start));
        }
        totals
    }

    /// What `marks` are worth.
    pub fn tally(&self, marks: &Marks) -> Tally {
        let terms = self.terms.goals.iter().zip(&marks.terms);
        let terms = terms.map(|(term, &count)| Goal {
            weight: f64::from(term.importance),
            credit: term.credit(count),
        });
        let weight = |subject: &Subject| subject.weight;
        let parts = vec![
            Part::covered(
                Aspect::Points,
                self.points.iter().map(|own| own.weight),
                &marks.points,
            ),
            Part::covered(Aspect::Names, self.names.iter().copied(), &marks.names),
            Part::covered(
                Aspect::Outline,
                self.outline.iter().map(weight),
                &marks.outline,
            ),
            Part::covered(
                Aspect::Questions,
                self.questions.iter().map(weight),
                &marks.questions,
            ),
            Part::new(Aspect::Terms, terms.collect()),
        ];
        Tally::new(parts, marks.said, enough_length(self.short_page))
    }
}

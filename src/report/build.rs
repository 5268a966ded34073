//! From a ranking and its pages to a report.

use std::cmp::Reverse;

use super::candidates::{Candidate, Candidates};
use super::outline::Outline;
use super::page_type::Evidence;
use super::questions::Questions;
use super::rubric::{Rubric, TermGoal};
use super::selection::Selection;
use super::source::{Source, excerpt, text_of};
use super::statistics::{self, quantile, sorted};
use super::terms::{Describer, importance, typical};
use super::vocabulary::Vocabulary;
use super::{Input, IntentVote, PageRow, Ranked, Report, Spread, VERSION, phrasing, snippets};
use crate::language::{Language, Lexicon, Stems, phrase_key};
use crate::outcome::{Cause, Outcome};
use crate::text::one_line;

const USUAL_TERMS: usize = 50;
const MOST_TERMS: usize = 200;
/// A page this many times the median length is flagged.
const VERY_LONG: u32 = 3;

/// The report on `input`. Pages that could not be read or compared are listed with the reason; nothing fails.
pub fn build(input: &Input) -> Report {
    let languages: Vec<_> = input
        .results
        .iter()
        .map(|result| text_of(&result.page)?.language())
        .collect();
    let language = report_language(input, &languages);
    let mut lexicon = Lexicon::new(language);
    let read = |(result, language): (&Ranked, _)| {
        Source::new(result.rank, &result.page, language, &mut lexicon)
    };
    let sources: Vec<_> = input.results.iter().zip(languages).map(read).collect();

    let mut selection = Selection::new(input, language);
    let rows = input
        .results
        .iter()
        .zip(&sources)
        .map(|(result, source)| row(result, source.as_ref(), &mut selection));
    let pages: Vec<PageRow> = rows.collect();
    let set = selection.finish();

    let mut report = Report {
        version: VERSION,
        keyword: one_line(&input.keyword),
        search: input.search.clone(),
        language: language.code().into(),
        intent: IntentVote::of(&pages, &input.features),
        structure: statistics::structure(&set),
        also_asked_supplied: input.also_asked.is_some(),
        related_searches: input
            .related_searches
            .as_ref()
            .map(|searches| searches.iter().map(|text| excerpt(text)).collect()),
        schema: statistics::schema(&pages),
        choices: input.choices.clone(),
        pages,
        ..Report::default()
    };
    add_findings(&mut report, input, &set, &mut lexicon);
    report.warnings = phrasing::warnings(&report);
    report.summary = phrasing::summary(&report);
    if let Some(draft) = &input.draft {
        report.assess(draft);
    }
    report
}

/// The one asked for, else that of most pages, the best ranked deciding a tie.
fn report_language(input: &Input, found: &[Option<Language>]) -> Language {
    let pages_in = |language: &Language| {
        found
            .iter()
            .filter(|other| **other == Some(*language))
            .count()
    };
    let commonest = || {
        found
            .iter()
            .flatten()
            .copied()
            .min_by_key(|language| Reverse(pages_in(language)))
    };
    input
        .search
        .language
        .as_deref()
        .and_then(Language::from_tag)
        .or_else(commonest)
        .unwrap_or_default()
}

fn row<'a>(result: &Ranked, source: Option<&'a Source>, selection: &mut Selection<'a>) -> PageRow {
    let page = &result.page;
    let withheld = page.outcome() == Outcome::Reserved
        || page.content().is_some_and(|sealed| !sealed.may().model);
    let document = source.and_then(Source::document);
    let own_title = document
        .filter(|document| document.stub.is_none())
        .and_then(|document| document.title.as_ref());
    let title = own_title
        .or(result.title.as_ref())
        .filter(|_| !withheld)
        .map(|title| excerpt(title));
    let details = source.map(Source::details);
    let evidence = Evidence::new(page.final_url(), title.as_deref(), details.as_ref(), source);
    let page_type = evidence.page_type();
    let intent = evidence.intent(page_type);
    let left_out = source.and_then(|source| selection.consider(source, intent));
    PageRow {
        rank: result.rank,
        url: page.url().into(),
        final_url: page.final_url().into(),
        outcome: page.outcome(),
        cause: page.cause.as_ref().map(Cause::code),
        reason: page.reason(),
        cache: page.cache,
        title,
        description: document
            .and_then(|document| document.description.as_deref())
            .map(excerpt),
        page_type,
        intent,
        language: source
            .and_then(|source| source.language)
            .map(|language| language.code().into()),
        words: source.map(|source| source.length),
        details,
        signals: page
            .content()
            .iter()
            .flat_map(|sealed| sealed.preferences())
            .map(|stated| stated.as_str().into())
            .collect(),
        withheld,
        compared: source.is_some() && left_out.is_none(),
        left_out,
        very_long: false,
        score: None,
        headings: source.map(Source::heading_tree).unwrap_or_default(),
    }
}

/// What the compared pages say, kept in a form that can leave any one of them out.
struct Findings<'a> {
    set: &'a [&'a Source],
    limit: usize,
    candidates: Candidates<'a>,
    outline: Outline<'a>,
    questions: Questions<'a>,
}

fn add_findings(report: &mut Report, input: &Input, set: &[&Source], lexicon: &mut Lexicon) {
    let keyword = Stems::plain(&report.keyword, lexicon);
    let key = |term: &String| {
        phrase_key(
            Stems::plain(term, lexicon)
                .words
                .iter()
                .map(|word| word.entry.stem),
        )
    };
    let hidden: Vec<u64> = input.choices.hide.iter().map(key).collect();
    let vocabulary = Vocabulary::of(set, &keyword);
    let findings = Findings {
        set,
        limit: input
            .choices
            .terms
            .unwrap_or(USUAL_TERMS)
            .clamp(1, MOST_TERMS),
        candidates: Candidates::gather(set, &vocabulary, &hidden),
        outline: Outline::gather(set, &vocabulary, lexicon),
        questions: Questions::gather(
            set,
            input.also_asked.as_deref().unwrap_or_default(),
            &vocabulary,
            lexicon,
        ),
    };
    let mut describer = Describer::new(set, lexicon);
    report.keyword_use = describer.keyword(&report.keyword, &keyword);
    report.terms = findings
        .terms(None)
        .map(|(candidate, importance)| describer.term(candidate, importance))
        .collect();
    report.outline = findings.outline.topics(None);
    report.angles = findings.outline.angles();
    report.questions = findings.questions.merged(None);
    report.titles = snippets::titles(set, &keyword, lexicon);
    report.descriptions = snippets::descriptions(set, &keyword, lexicon);

    let Some(structure) = &report.structure else {
        return;
    };
    for (at, page) in report
        .pages
        .iter_mut()
        .filter(|page| page.compared)
        .enumerate()
    {
        page.very_long = set[at].length > VERY_LONG * structure.words.median;
        page.score = findings.score_against_the_others(at, lexicon);
    }
    let scores = sorted(
        report
            .pages
            .iter()
            .filter_map(|page| page.score)
            .map(f64::from),
    );
    report.target_score = (!scores.is_empty()).then(|| quantile(&scores, 0.5).round() as u32);
}

impl Findings<'_> {
    /// The terms with their importance.
    fn terms(&self, without: Option<usize>) -> impl Iterator<Item = (&Candidate, u32)> {
        let chosen = self.candidates.choose(self.limit, without);
        let best = chosen.first().map_or(1.0, |(_, weight)| *weight);
        chosen
            .into_iter()
            .map(move |(candidate, weight)| (candidate, importance(weight, best)))
    }

    /// A page would score too well against terms that it helped to choose. `None` if the others share no term.
    fn score_against_the_others(&self, at: usize, lexicon: &mut Lexicon) -> Option<u32> {
        let others = self
            .set
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != at);
        let lengths =
            Spread::of_sorted(&sorted(others.map(|(_, source)| f64::from(source.length))));
        let goal = |(candidate, importance): (&Candidate, u32)| {
            let typical = typical(
                self.set,
                candidate.pages(Some(at)),
                f64::from(lengths.median),
            );
            TermGoal {
                key: candidate.key,
                importance,
                typical: Some(typical),
            }
        };
        let terms = Some(self.terms(Some(at)).map(goal).collect::<Vec<_>>())
            .filter(|terms| !terms.is_empty())?;
        let rank = Some(self.set[at].rank);
        let rubric = Rubric::new(
            terms,
            &self.outline.topics(rank),
            &self.questions.merged(rank),
            lengths.low,
            lexicon,
        );
        Some(rubric.mark(self.set[at].stems()).score())
    }
}

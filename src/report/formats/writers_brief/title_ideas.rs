//! Titles of our own wording. Each is the keyword, whole and first, and then a tail that agrees
//! with nothing in it. So a title is grammatical whether the keyword is a noun, a "how to" or a
//! question. The ranking titles only decide which tails are offered.

use chrono::Datelike;

use super::wording::{Wording, filled};
use crate::report::wording::{capitalised, listed};
use crate::report::{PageType, Pattern, Report};

const IDEAS: usize = 3;
/// A pattern is followed if one title in this many has it.
const PATTERN_IN_ONE_OF: usize = 4;
/// A shorter run of sections is no list to count in a title.
const FEWEST_ITEMS: usize = 5;
const NAMES_IN_A_TITLE: usize = 2;

pub fn title_ideas(report: &Report, keyword: &str, wording: Wording) -> Vec<String> {
    let gaps = gaps(report);
    let gaps: Vec<(&str, &str)> = gaps.iter().map(|(name, text)| (*name, &**text)).collect();
    let tails = wording.list(tails_for(report, wording));
    tails
        .filter_map(|tail| filled(tail, &gaps))
        .filter(|tail| !repeats_keyword(tail, keyword))
        .map(|tail| title(keyword, &tail, wording))
        .filter(|idea| !is_taken(idea, report))
        .take(IDEAS)
        .collect()
}

/// The name of the list of tails that suits what ranks.
fn tails_for(report: &Report, wording: Wording) -> &'static str {
    if opens_with(&report.keyword, "keyword.how-to", wording) {
        return "titles.how-to";
    }
    if is_question(&report.keyword, wording) {
        return "titles.answer";
    }
    match report.intent.formats.first().map(|share| share.page_type) {
        Some(PageType::HowTo) => "titles.how-to",
        Some(PageType::Comparison) => "titles.comparison",
        Some(PageType::List) if follows(report, Pattern::BEST) => "titles.best",
        Some(PageType::List) => "titles.list",
        Some(PageType::Product | PageType::Category) => "titles.shop",
        Some(PageType::Service | PageType::LocalService | PageType::Home) => "titles.service",
        Some(PageType::News) => "titles.news",
        _ => "titles.guide",
    }
}

/// What may be put in a tail. A tail with any other gap is not offered.
fn gaps(report: &Report) -> Vec<(&'static str, String)> {
    let mut gaps = Vec::new();
    // A keyword with a year or a count of its own gets no second one.
    let numbers = report
        .keyword
        .split(|letter: char| !letter.is_ascii_digit());
    let digits: Vec<usize> = numbers.map(str::len).collect();
    if let Some(time) = report.search.time
        && follows(report, Pattern::YEAR)
        && !digits.contains(&4)
    {
        gaps.push(("year", time.year().to_string()));
    }
    let items = item_count(report);
    let has_count = digits.contains(&1) || digits.contains(&2);
    if items >= FEWEST_ITEMS && follows(report, Pattern::NUMBER) && !has_count {
        gaps.push(("count", items.to_string()));
    }
    let names = leading_names(report);
    if names.len() == NAMES_IN_A_TITLE {
        gaps.push(("names", listed(names)));
    }
    gaps
}

fn follows(report: &Report, pattern: &str) -> bool {
    let mut patterns = report.titles.patterns.iter();
    let found = patterns.find(|found| found.pattern == pattern);
    found.is_some_and(|found| found.ranks.len() * PATTERN_IN_ONE_OF >= report.compared())
}

/// The longest run of subsections, so that a title promises what the outline holds.
fn item_count(report: &Report) -> usize {
    let runs = report.outline.split(|topic| topic.level <= 2);
    runs.map(<[_]>::len).max().unwrap_or_default()
}

/// The names of most sites that head a section, and that the keyword does not have.
fn leading_names(report: &Report) -> Vec<&str> {
    let keyword = report.keyword.to_lowercase();
    let headings: Vec<String> = report.outline.iter().map(|topic| topic.label()).collect();
    let names = report.names.iter().map(|name| name.name.as_str());
    names
        .filter(|name| headings.iter().any(|heading| heading.starts_with(name)))
        .filter(|name| {
            let name = name.to_lowercase();
            !keyword
                .split(' ')
                .any(|word| name.split(' ').next() == Some(word))
        })
        .take(NAMES_IN_A_TITLE)
        .collect()
}

/// As "Camping guide: a complete guide" would. Short words such as "and" may come twice.
fn repeats_keyword(tail: &str, keyword: &str) -> bool {
    const SHORTEST_TELLING_WORD: usize = 4;
    let keyword = keyword.to_lowercase();
    let tail = tail.to_lowercase();
    tail.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| word.chars().count() >= SHORTEST_TELLING_WORD)
        .any(|word| keyword.split(' ').any(|own| own == word))
}

fn title(keyword: &str, tail: &str, wording: Wording) -> String {
    let frame = if is_question(keyword, wording) {
        "title.question"
    } else {
        "title.plain"
    };
    let bare = keyword.trim_matches(['¿', '?', '？', '!', '.', ':', ' ']);
    let values = [
        ("keyword", bare),
        ("tail", tail),
        ("Tail", &capitalised(tail)),
    ];
    wording.phrase(frame, &values)
}

fn is_question(keyword: &str, wording: Wording) -> bool {
    keyword.ends_with(['?', '？']) || opens_with(keyword, "keyword.question", wording)
}

fn opens_with(keyword: &str, openings: &str, wording: Wording) -> bool {
    let keyword = keyword.to_lowercase().replace('’', "'");
    wording.list(openings).any(|opening| {
        let rest = keyword.trim_start_matches('¿').strip_prefix(opening);
        rest.is_some_and(|rest| rest.starts_with([' ', '\'', '-']))
    })
}

/// Whether a ranking page happens to have these very words in its title.
fn is_taken(idea: &str, report: &Report) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let idea = letters(idea);
    let mut titles = report.pages.iter().filter_map(|page| page.title.as_deref());
    titles.any(|title| letters(title).contains(&idea))
}

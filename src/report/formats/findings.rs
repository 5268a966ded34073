//! The sections about what the pages say.

use super::view::{Block, Cell, Table, Tone, number, short_address, text};
use crate::report::wording::{between, calmed, listed, plural, ranks, thousands, unit};
use crate::report::{Coverage, PageRow, Quote, Report, Snippets, Term, TermState};

/// Rows in the terminal.
const SHORT_TERMS: usize = 15;
const SHORT_OUTLINE: usize = 12;
const SHORT_QUESTIONS: usize = 5;

pub fn quoted(quote: &Quote) -> String {
    format!("“{}” (#{})", quote.text(), quote.rank)
}

pub fn terms(report: &Report) -> Vec<Block> {
    if report.terms.is_empty() {
        return vec![Block::Text(
            "No terms: it takes two sites that share some.".into(),
        )];
    }
    let columns = [
        text("Term"),
        number("Importance"),
        number("Pages"),
        number("Typical"),
        number("Yours"),
        text("State"),
        number("Titles").detail(),
        number("Headings").detail(),
        text("Example").detail(),
    ];
    let rows = report
        .terms
        .iter()
        .enumerate()
        .map(|(at, term)| term_row(report, at, term));
    let mut note = String::from("What these pages say far more often than other texts do.");
    if let Some(structure) = &report.structure {
        let (length, unit) = (thousands(structure.words.median), unit(report.counted_in()));
        note +=
            &format!(" “Typical” is the number of uses in {length} {unit}; more earns nothing.");
    }
    let mut blocks = vec![Block::Note(note)];
    blocks.extend([
        Block::Text(keyword_use(report)),
        Block::Table(Table::new(columns, rows).short(SHORT_TERMS)),
    ]);
    let rest = listed(report.terms.iter().skip(SHORT_TERMS).map(|term| &term.term));
    blocks.extend((!rest.is_empty()).then(|| Block::Digest(format!("Also: {rest}"))));
    let uses = report.terms.iter().map(|term| {
        let counts = listed(
            term.uses
                .iter()
                .map(|used| format!("#{} ×{}", used.rank, used.count)),
        );
        [
            term.term.as_str().into(),
            counts.into(),
            Cell::Ranks(term.in_titles.clone()),
            Cell::Ranks(term.in_headings.clone()),
        ]
    });
    let uses = Table::new(
        [
            text("Term"),
            text("Uses"),
            text("In the title"),
            text("In a heading"),
        ],
        uses,
    );
    blocks.push(Block::Folded(
        "Which pages use each term".into(),
        vec![Block::Table(uses)],
    ));
    blocks
}

fn term_row(report: &Report, at: usize, term: &Term) -> [Cell; 9] {
    let own = report.draft.as_ref().and_then(|draft| draft.terms.get(at));
    let tone = |state| match state {
        TermState::Missing => Tone::Poor,
        TermState::Low | TermState::High => Tone::Fair,
        TermState::InRange => Tone::Good,
    };
    let count = |ranks: &[u32]| Cell::from(Some(ranks.len() as u32).filter(|count| *count > 0));
    [
        Cell::from(term.term.as_str()).noted(listed(&term.variants)),
        Cell::Meter(
            term.importance.to_string(),
            f64::from(term.importance) / 10.0,
        ),
        format!("{}/{}", term.uses.len(), report.compared()).into(),
        term.typical.map(|typical| typical.to_string()).into(),
        own.map(|own| own.count).into(),
        own.map(|own| Cell::Badge(own.state.label().into(), tone(own.state)))
            .into(),
        count(&term.in_titles),
        count(&term.in_headings),
        term.example.as_ref().map(quoted).into(),
    ]
}

fn keyword_use(report: &Report) -> String {
    let keyword = &report.keyword_use;
    let mut line = format!(
        "The keyword itself is in {} of {}",
        keyword.uses.len(),
        plural(report.compared(), "page")
    );
    line.extend(
        keyword
            .typical
            .map(|typical| format!(", typically {typical}×")),
    );
    let draft = report.draft.as_ref().filter(|draft| draft.words > 0);
    line.extend(draft.map(|draft| format!("; you use it {}×", draft.keyword_count)));
    line + "."
}

fn coverage(found: Option<&Coverage>) -> Cell {
    let tone = match found {
        Some(Coverage::Covered) => Tone::Good,
        Some(Coverage::Mentioned) => Tone::Fair,
        Some(Coverage::Missing) => Tone::Poor,
        Some(Coverage::NotScored) | None => Tone::Quiet,
    };
    found
        .map(|found| Cell::Badge(found.label().into(), tone))
        .into()
}

/// A label, with a few other pages' wordings in small print.
fn worded(label: String, wordings: &[Quote]) -> Cell {
    let others = wordings
        .iter()
        .filter(|quote| !quote.text().eq_ignore_ascii_case(&label))
        .take(3);
    let others = listed(others.map(quoted));
    Cell::from(label).noted(others)
}

pub fn outline(report: &Report) -> Vec<Block> {
    let rows = report.outline.iter().enumerate().map(|(at, topic)| {
        let own = coverage(
            report
                .draft
                .as_ref()
                .and_then(|draft| draft.outline.get(at)),
        );
        [
            format!("H{}", topic.level).into(),
            worded(topic.label(), &topic.headings),
            own,
            Cell::Ranks(topic.ranks.clone()),
        ]
    });
    let table = Table::new(
        [text("Level"), text("Section"), text("Yours"), text("Pages")],
        rows,
    )
    .short(SHORT_OUTLINE);
    let mut blocks = vec![
        Block::Note("Sections that two or more sites have, in their usual order.".into()),
        table.or("No two sites share a section."),
    ];
    let more = listed(
        report
            .outline
            .iter()
            .skip(SHORT_OUTLINE)
            .map(|topic| topic.label()),
    );
    blocks.extend((!more.is_empty()).then(|| Block::Digest(format!("Then: {more}"))));
    if !report.angles.is_empty() {
        blocks.push(Block::Detail(vec![
            Block::Subheading("Distinct angles".into()),
            Block::Note(
                "Sections that only one page has: ways to differ from what already ranks.".into(),
            ),
            Block::List(
                report
                    .angles
                    .iter()
                    .map(|angle| {
                        (
                            0,
                            format!("{} (#{})", calmed(&angle.text()), angle.rank).into(),
                        )
                    })
                    .collect(),
            ),
        ]));
    }
    let trees: Vec<_> = report.pages.iter().flat_map(heading_tree).collect();
    blocks
        .extend((!trees.is_empty()).then(|| Block::Folded("Every page's headings".into(), trees)));
    blocks
}

fn heading_tree(page: &PageRow) -> Vec<Block> {
    // The levels above each heading. A page that skips a level nests only one deeper.
    let (mut above, mut lines) = (Vec::new(), Vec::new());
    for heading in &page.headings {
        above.retain(|level| *level < heading.level);
        lines.push((above.len() as u8, heading.text.as_str().into()));
        above.push(heading.level);
    }
    let title = format!("#{} {}", page.rank, short_address(&page.url));
    if lines.is_empty() {
        Vec::new()
    } else {
        vec![Block::Subheading(title), Block::List(lines)]
    }
}

pub fn questions(report: &Report) -> Vec<Block> {
    let rows = report.questions.iter().enumerate().map(|(at, question)| {
        let own = coverage(
            report
                .draft
                .as_ref()
                .and_then(|draft| draft.questions.get(at)),
        );
        [
            worded(question.label(), &question.wordings),
            own,
            question.origins().into(),
            Cell::Ranks(question.ranks()),
        ]
    });
    let table = Table::new(
        [
            text("Question"),
            text("Yours"),
            text("Found in").detail(),
            text("Pages"),
        ],
        rows,
    );
    let mut blocks = vec![table.short(SHORT_QUESTIONS).or("No questions were found.")];
    if !report.also_asked_supplied {
        blocks.push(Block::Note(
            "People also ask: not supplied by this ranking's source.".into(),
        ));
    }
    blocks.push(match &report.related_searches {
        None => Block::Note("Related searches: not supplied by this ranking's source.".into()),
        Some(searches) if searches.is_empty() => Block::Note("Related searches: none.".into()),
        Some(searches) => Block::Text(format!("Related searches: {}", listed(searches))),
    });
    blocks
}

pub fn snippets(report: &Report) -> Vec<Block> {
    let describe = |(name, snippets): (&str, &Snippets)| {
        let length = snippets.characters.map(|length| {
            Block::Text(format!(
                "Typically {} characters; the longest has {}.",
                between(length.low, length.high),
                length.max
            ))
        });
        let rows = snippets.patterns.iter().map(|found| {
            [
                found.pattern.as_str().into(),
                Cell::Ranks(found.ranks.clone()),
            ]
        });
        let patterns =
            Table::new([text("Pattern"), text("Pages")], rows).or("No pattern was found.");
        [Some(Block::Subheading(name.into())), length, Some(patterns)]
            .into_iter()
            .flatten()
    };
    let mut blocks: Vec<_> = [
        ("Titles", &report.titles),
        ("Descriptions", &report.descriptions),
    ]
    .into_iter()
    .flat_map(describe)
    .collect();
    let titled = report.pages.iter().filter_map(|page| {
        let title =
            Cell::from(page.title.clone()?).noted(page.description.clone().unwrap_or_default());
        Some([Cell::Ranks(vec![page.rank]), title])
    });
    let table = Table::new([text("Page"), text("Title and description")], titled);
    blocks.extend((!table.rows.is_empty()).then(|| {
        Block::Folded(
            "Every title and description".into(),
            vec![Block::Table(table)],
        )
    }));
    vec![Block::Detail(blocks)]
}

pub fn schema(report: &Report) -> Vec<Block> {
    let (site, own): (Vec<_>, Vec<_>) = report.schema.iter().partition(|used| used.site_wide);
    let rows = own
        .iter()
        .map(|used| [used.name.as_str().into(), Cell::Ranks(used.ranks.clone())]);
    let mut blocks = vec![
        Table::new([text("Type"), text("Pages")], rows)
            .or("No compared page marks up its own content."),
    ];
    let site = listed(
        site.iter()
            .map(|used| format!("{} ({})", used.name, ranks(&used.ranks))),
    );
    blocks.extend((!site.is_empty()).then(|| Block::Note(format!("Site-wide types: {site}."))));
    vec![Block::Detail(blocks)]
}

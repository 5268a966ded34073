//! The sections about the ranking as a whole.

use super::view::{Bar, Block, Cell, Chart, Table, Tone, number, short_address, text};
use crate::outcome::{CacheUse, Outcome};
use crate::report::wording::{between, capitalised, listed, plural, ranks, unit};
use crate::report::{PageDetails, PageRow, Report, Search, Spread};

const EXPIRED: &str = "Titles, headings, examples and any brief were deleted when the pages' text expired. Terms and \
    numbers remain; analyse the keyword again for fresh quotations.";

pub fn provenance(search: &Search) -> String {
    let source =
        Some(format!("Ranking from {}", search.source)).filter(|_| !search.source.is_empty());
    let country = search
        .country
        .as_ref()
        .map(|country| country.to_uppercase());
    let parts = [
        source,
        search.engine.clone(),
        country,
        search.language.clone(),
        search.device.clone(),
        moment(search),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn moment(search: &Search) -> Option<String> {
    search
        .time
        .map(|time| time.format("%Y-%m-%d %H:%M UTC").to_string())
}

pub fn summary(report: &Report) -> Vec<Block> {
    let summary = &report.summary;
    let mut facts = vec![
        ("Intent", summary.intent.clone()),
        ("Format", summary.format.clone()),
        ("Length", summary.length.clone()),
        (
            if report.draft.is_some() {
                "Top gaps"
            } else {
                "Must cover"
            },
            summary.gaps.clone(),
        ),
        ("Basis", summary.basis.clone()),
    ];
    facts.extend(super::verdict::score_line(report).map(|line| ("Score", line)));
    let mut blocks = vec![Block::Facts(facts)];
    blocks.splice(
        ..0,
        report
            .score
            .map(|score| Block::Gauge(score, report.target_score)),
    );
    blocks.extend(report.warnings.iter().cloned().map(Block::Warning));
    blocks.extend(
        report
            .quotations_expired
            .then(|| Block::Warning(EXPIRED.into())),
    );
    blocks
}

pub fn pages(report: &Report) -> Vec<Block> {
    let row = |page: &PageRow| {
        [
            Cell::Anchor(page.rank),
            Cell::Page(page.url.clone(), page.title.clone()),
            outcome(page),
            page.shows_its_kind().then(|| page.page_type.label()).into(),
            page.words.into(),
            page.details
                .as_ref()
                .map(|details| format!("{} / {}", details.h2, details.h3))
                .into(),
            page.score
                .map(|score| Cell::Meter(score.to_string(), f64::from(score) / 100.0))
                .into(),
        ]
    };
    let columns = [
        number("#"),
        text("Page"),
        text("Outcome"),
        text("Type"),
        number(length_title(report)),
        number("H2 / H3"),
        number("Score"),
    ];
    let mut blocks =
        vec![Table::new(columns, report.pages.iter().map(row)).or("The ranking has no results.")];
    let read: Vec<_> = report
        .pages
        .iter()
        .filter_map(|page| Some((page, page.details.as_ref()?)))
        .collect();
    if !read.is_empty() {
        blocks.push(Block::Folded(
            "What each page holds".into(),
            vec![Block::Table(holdings(&read))],
        ));
    }
    blocks
}

fn length_title(report: &Report) -> &'static str {
    if report.counted_in().counts_characters() {
        "Characters"
    } else {
        "Words"
    }
}

fn outcome(page: &PageRow) -> Cell {
    let (label, tone) = match page.outcome {
        Outcome::Read if !page.compared => ("left out", Tone::Quiet),
        Outcome::Read if page.withheld => ("numbers only", Tone::Fair),
        Outcome::Read if page.cache == CacheUse::Miss => ("read", Tone::Good),
        Outcome::Read => ("cached", Tone::Good),
        Outcome::OverLimit => ("over limit", Tone::Poor),
        Outcome::Failed => ("failed", Tone::Poor),
        other => (other.as_str(), Tone::Quiet),
    };
    Cell::Badge(label.into(), tone)
}

fn holdings(pages: &[(&PageRow, &PageDetails)]) -> Table {
    let row = |(page, details): &(&PageRow, &PageDetails)| {
        [
            Cell::Ranks(vec![page.rank]),
            details.images.into(),
            details.lists.into(),
            details.tables.into(),
            details.links.into(),
            details.published.clone().into(),
            details.modified.clone().into(),
            if details.has_author { "yes" } else { "no" }.into(),
            listed(&details.schema_types).into(),
            listed(&page.signals).into(),
        ]
    };
    let columns = [
        text("Page"),
        number("Images"),
        number("Lists"),
        number("Tables"),
        number("Links"),
        number("Published"),
        number("Updated"),
        text("Author"),
        text("Schema"),
        text("AI-use signals"),
    ];
    Table::new(columns, pages.iter().map(row))
}

pub fn comparison_set(report: &Report) -> Vec<Block> {
    let remark = |page: &PageRow| {
        let remark = match (&page.reason, &page.left_out) {
            (Some(reason), _) => format!("Not read. {reason}"),
            (_, Some(reason)) => format!("Left out: {reason}."),
            _ if page.withheld => {
                "Numbers only: the site reserves its text, so none of its words appear here.".into()
            }
            _ if page.very_long => "Compared, though over three times the median length.".into(),
            _ => return None,
        };
        Some((0, format!("#{} {remark}", page.rank).into()))
    };
    let compared: Vec<u32> = report
        .pages
        .iter()
        .filter(|page| page.compared)
        .map(|page| page.rank)
        .collect();
    let note = match compared.len() {
        0 => "No page could be compared.".into(),
        count => format!(
            "The targets come from {} ({}). No other page counts, not even as zero.",
            plural(count, "page"),
            ranks(&compared)
        ),
    };
    let remarks: Vec<_> = report.pages.iter().filter_map(remark).collect();
    [Block::Note(note)]
        .into_iter()
        .chain((!remarks.is_empty()).then_some(Block::List(remarks)))
        .collect()
}

pub fn intent(report: &Report) -> Vec<Block> {
    let vote = &report.intent;
    if vote.shares.is_empty() {
        return Vec::new();
    }
    let share = |percent: u32| Cell::Meter(format!("{percent}%"), f64::from(percent) / 100.0);
    let intents = vote.shares.iter().map(|vote| {
        let features = listed(vote.features.iter().map(|feature| feature.label()));
        [
            vote.intent.label().into(),
            share(vote.percent),
            Cell::Ranks(vote.ranks.clone()),
            features.into(),
        ]
    });
    let formats = vote.formats.iter().map(|vote| {
        [
            vote.page_type.label().into(),
            share(vote.percent),
            Cell::Ranks(vote.ranks.clone()),
        ]
    });
    let intents = Block::Table(Table::new(
        [
            text("Intent"),
            number("Share"),
            text("Pages"),
            text("Result boxes"),
        ],
        intents,
    ));
    vec![
        Block::Note(
            "Each result whose kind is known votes, read or not, and a higher rank weighs more."
                .into(),
        ),
        // The summary has the leader; the groups matter when the user must choose one.
        if vote.mixed {
            intents
        } else {
            Block::Detail(vec![intents])
        },
        Block::Detail(vec![Block::Table(Table::new(
            [text("Format"), number("Share"), text("Pages")],
            formats,
        ))]),
    ]
}

pub fn structure(report: &Report) -> Vec<Block> {
    let Some(structure) = &report.structure else {
        return Vec::new();
    };
    let draft = report.draft.as_ref().filter(|draft| draft.score.is_some());
    let row = |(name, spread, own): (&str, Spread, Option<u32>)| {
        let target = between(spread.low, spread.high);
        [
            name.into(),
            target.into(),
            own.into(),
            spread.min.into(),
            spread.median.into(),
            spread.max.into(),
        ]
    };
    let rows = [
        (
            length_title(report),
            structure.words,
            draft.map(|draft| draft.words),
        ),
        (
            "Subheadings",
            structure.headings,
            draft.map(|draft| draft.headings),
        ),
        ("Images", structure.images, None),
        ("Lists", structure.lists, None),
        ("Tables", structure.tables, None),
    ];
    let columns = [
        text("Main text"),
        number("Target"),
        number("Yours"),
        number("Least"),
        number("Median"),
        number("Most"),
    ];
    let bar = |page: &PageRow| {
        let site = short_address(&page.url)
            .split('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        let tone = if page.compared {
            Tone::Plain
        } else {
            Tone::Quiet
        };
        Some(Bar {
            label: format!("#{} {site}", page.rank),
            value: page.words?,
            tone,
        })
    };
    let own = draft.map(|draft| Bar {
        label: "Your page".into(),
        value: draft.words,
        tone: Tone::Own,
    });
    let chart = Chart {
        caption: format!(
            "{} in each page. The shaded band is the target.",
            capitalised(unit(report.counted_in()))
        ),
        bars: report.pages.iter().filter_map(bar).chain(own).collect(),
        band: Some((structure.words.low, structure.words.high)),
    };
    vec![
        Block::Note(
            "The target is the middle half of the compared pages, so one very long page cannot move it.".into(),
        ),
        Block::Chart(chart),
        Block::Table(Table::new(columns, rows.map(row))),
    ]
}

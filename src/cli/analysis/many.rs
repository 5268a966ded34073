//! Many keywords in one run. A page that ranks for several is downloaded once, since all read through one cache.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::ensure;
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::flags::{self, Format, Identified};
use super::history::short_id;
use super::progress::Progress;
use crate::analysis::{self, Finished, Plan};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::ids::CustomerId;
use crate::reader::Engine;
use crate::report::Report;
use crate::report::formats::view::{Block, Cell, Column, Section, Table, View, number, text};
use crate::report::formats::{self, Show};
use crate::text::one_line;

/// Enough to fill the pauses that sites are given, and few enough for a provider's rate limit.
const AT_ONCE: usize = 6;
const TOP_TERMS: usize = 3;

pub struct Batch<'a> {
    pub engine: &'a Engine,
    pub customer: CustomerId,
    pub wait: Duration,
    pub least: Option<u32>,
}

impl Batch<'_> {
    /// One keyword's failure is a row of the summary, and fails the run only if no keyword has a report.
    pub async fn run(
        &self,
        keywords: Vec<String>,
        plan: impl Fn(&str) -> Result<Plan>,
        format: Format,
    ) -> anyhow::Result<()> {
        let progress = Progress::new();
        progress.count(keywords.len(), "keywords");
        let analyse = async |keyword| {
            analysis::run(
                self.engine,
                &self.customer,
                plan(keyword)?,
                self.wait,
                &|_| (),
            )
            .await
        };
        let mut results = stream::iter(keywords.iter().enumerate())
            .map(async |(at, keyword)| (at, keyword, analyse(keyword).await))
            .buffer_unordered(AT_ONCE);
        let (mut summary, mut early, mut below) = (Summary(Vec::new()), BTreeMap::new(), 0);
        while let Some((at, keyword, result)) = results.next().await {
            progress.finished(&format!(
                "{:8}{keyword}",
                if result.is_ok() { "done" } else { "failed" }
            ));
            let (row, json) = match result {
                Ok(Finished { id, report }) => {
                    below += usize::from(flags::gate(&report, self.least).is_err());
                    let json = (format == Format::Json).then(|| {
                        json!(Identified {
                            id: id.as_deref(),
                            report: &report
                        })
                    });
                    (
                        Ok(cells(id.as_deref(), &report)),
                        json.unwrap_or_default().to_string(),
                    )
                }
                Err(why @ (Error::Input(_) | Error::Provider(_))) => (
                    Err(why.to_string()),
                    json!({"keyword": keyword, "error": why.to_string()}).to_string(),
                ),
                Err(fault) => return Err(fault.into()),
            };
            // Results come out in the file's order, but a slow keyword holds up nothing else.
            early.insert(at, (keyword.as_str(), row, json));
            while let Some((keyword, row, json)) = early.remove(&summary.0.len()) {
                if format == Format::Json {
                    output::line(json)?;
                }
                summary.0.push((keyword, row));
            }
        }
        drop(progress);
        match format {
            Format::Json => {}
            Format::Csv => flags::write(&summary.csv())?,
            _ => format.print(&(), &summary)?,
        }
        let failed = summary.0.iter().filter(|(_, row)| row.is_err()).count();
        ensure!(failed < keywords.len(), "no keyword could be analysed");
        ensure!(
            self.least.is_none() || below + failed == 0,
            "the page misses --min-score for {} keywords",
            below + failed
        );
        Ok(())
    }
}

type Cells = [String; 8];

fn columns() -> [Column; 8] {
    let [pages, words, score] = ["Pages", "Words", "Score"].map(number);
    [
        text("Keyword"),
        pages,
        text("Intent"),
        text("Format").detail(),
        words,
        score,
        text("Top terms"),
        text("Id"),
    ]
}

fn cells(id: Option<&str>, report: &Report) -> Cells {
    let compared = report.pages.iter().filter(|page| page.compared).count();
    let leader = report
        .intent
        .shares
        .first()
        .map_or("", |share| share.intent.label());
    let terms: Vec<&str> = report
        .terms
        .iter()
        .take(TOP_TERMS)
        .map(|term| term.term.as_str())
        .collect();
    [
        report.keyword.clone(),
        format!("{compared} of {}", report.pages.len()),
        if report.intent.mixed { "mixed" } else { leader }.into(),
        report
            .intent
            .formats
            .first()
            .map_or("", |share| share.page_type.label())
            .into(),
        report
            .structure
            .iter()
            .map(|structure| format!("{} to {}", structure.words.low, structure.words.high))
            .collect(),
        report.score.iter().map(u32::to_string).collect(),
        terms.join(", "),
        id.map_or("", short_id).into(),
    ]
}

/// Each keyword's row, or why it has none.
struct Summary<'a>(Vec<(&'a str, Result<Cells, String>)>);

impl Summary<'_> {
    fn csv(&self) -> String {
        let header: Vec<String> = columns()
            .iter()
            .map(|column| column.title.to_lowercase().replace(' ', "_"))
            .collect();
        let header: Vec<&str> = header.iter().map(String::as_str).chain(["error"]).collect();
        let row = |(keyword, row): &(&str, Result<Cells, String>)| {
            let mut cells = row.clone().unwrap_or_default().to_vec();
            cells[0] = (*keyword).into();
            cells.push(row.clone().err().unwrap_or_default());
            cells
        };
        formats::spreadsheet(&header, self.0.iter().map(row))
    }
}

impl Show for Summary<'_> {
    fn view(&self) -> View {
        let rows: Vec<_> = self
            .0
            .iter()
            .filter_map(|(_, row)| Some(row.clone().ok()?.map(Cell::Text)))
            .collect();
        let subtitle = format!("{} analysed", rows.len());
        let table = Table::new(columns(), rows).or("No keyword could be analysed.");
        let failure = |(keyword, row): &(&str, Result<Cells, String>)| {
            row.as_ref()
                .err()
                .map(|why| Block::Warning(one_line(&format!("{keyword}: {why}"))))
        };
        let sections = [
            Section {
                name: "keywords",
                title: "Keywords",
                blocks: vec![table],
            },
            Section {
                name: "failures",
                title: "Failures",
                blocks: self.0.iter().filter_map(failure).collect(),
            },
        ];
        View::new(
            "Summary",
            &format!("{} keywords", self.0.len()),
            subtitle,
            sections,
        )
    }
}

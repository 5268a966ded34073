//! Result pages as Ahrefs and Semrush export them, and any other table with a column of addresses.

use std::collections::HashMap;

use super::columns::{ADDRESS, KEYWORD, KIND, ONE_SITE, ORGANIC, POSITION, TITLE};
use super::problem::{FileProblem, legible};
use super::sheet::{Table, cell};
use super::{Hit, Ranking, folded, list};
use crate::text::one_line;

pub struct Export {
    /// Source, engine and country, with no results yet.
    template: Ranking,
    groups: Vec<Group>,
}

/// The rows of one keyword.
#[derive(Default)]
struct Group {
    /// Empty if the file does not say.
    keyword: String,
    results: Vec<(Option<u32>, Hit)>,
    features: Vec<String>,
}

impl Export {
    pub fn read(table: &Table, file_name: &str) -> Result<Self, FileProblem> {
        if table.column(&ONE_SITE).is_some() {
            return Err(FileProblem::OneSite);
        }
        let (template, named_keyword) = from_name(file_name);
        let [keyword, address, position, kind, title] =
            [&KEYWORD, &ADDRESS, &POSITION, &KIND, &TITLE].map(|names| table.column(names));
        let is_organic = |row| {
            let kind = folded(cell(row, kind));
            ORGANIC.iter().any(|word| kind.contains(word))
        };
        // In a table of the user's own, a column called "Type" may mean anything.
        let has_features = table.rows.iter().any(is_organic);
        let mut groups = Vec::<Group>::new();
        // For each keyword, the index of its group.
        let mut places = HashMap::new();
        let mut current = named_keyword.as_str();
        for row in &table.rows {
            let Some(url) = list::in_line(cell(row, address)).into_iter().next() else {
                continue;
            };
            // A keyword written once stands for the rows under it.
            current = Some(cell(row, keyword))
                .filter(|own| !own.is_empty())
                .unwrap_or(current);
            let place = *places.entry(folded(current)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group {
                    keyword: one_line(current),
                    ..Group::default()
                });
            }
            if has_features && !is_organic(row) {
                groups[place]
                    .features
                    .push(folded(cell(row, kind)).replace(' ', "_"));
            } else {
                let title = Some(one_line(cell(row, title))).filter(|title| !title.is_empty());
                groups[place].results.push((
                    rank(cell(row, position)),
                    Hit {
                        title,
                        ..Hit::at(url)
                    },
                ));
            }
        }
        for group in &mut groups {
            group
                .results
                .sort_by_key(|(rank, _)| rank.unwrap_or(u32::MAX));
        }
        Ok(Self { template, groups })
    }

    pub fn ranking(&self, keyword: Option<&str>) -> Result<Ranking, FileProblem> {
        let mut ranking = self.template.clone();
        let groups = match keyword {
            Some(keyword) => self.groups_for(keyword, &mut ranking.notes)?,
            None => &self.groups,
        };
        ranking.hits = groups
            .iter()
            .flat_map(|group| &group.results)
            .map(|(_, hit)| hit.clone())
            .collect();
        ranking.features = groups
            .iter()
            .flat_map(|group| &group.features)
            .filter(|f| !f.is_empty())
            .cloned()
            .collect();
        let results = || groups.iter().flat_map(|group| &group.results);
        let unplaced = results()
            .find(|(rank, _)| rank.is_none())
            .filter(|_| results().any(|(rank, _)| rank.is_some()));
        ranking.notes.extend(
            unplaced.map(|(_, hit)| {
                format!("Rows without a position, such as {}, come last.", hit.url)
            }),
        );
        ranking.features.sort();
        ranking.features.dedup();
        Ok(ranking)
    }

    fn groups_for(&self, keyword: &str, notes: &mut Vec<String>) -> Result<&[Group], FileProblem> {
        let wanted = folded(keyword);
        if let Some(group) = self
            .groups
            .iter()
            .find(|group| folded(&group.keyword) == wanted)
        {
            return Ok(std::slice::from_ref(group));
        }
        if self.groups.len() <= 1 {
            let other = self.groups.first().filter(|only| !only.keyword.is_empty());
            notes.extend(
                other.map(|only| format!("The file holds the ranking for \"{}\".", only.keyword)),
            );
            return Ok(&self.groups);
        }
        let mut found = Vec::new();
        for group in &self.groups {
            legible(&group.keyword)?;
            found.push(group.keyword.clone());
        }
        Err(FileProblem::OtherKeywords {
            wanted: keyword.into(),
            found,
        })
    }
}

/// The whole number in `3`, `3.0`, `#3` or `3rd`.
fn rank(cell: &str) -> Option<u32> {
    folded(cell)
        .split(|c: char| !c.is_ascii_digit())
        .find(|digits| !digits.is_empty())?
        .parse()
        .ok()
}

/// What an export's name records: `KEYWORD_serp_urls_us_DATE` from Semrush,
/// `google_us_SEED_…_serps_…` from Ahrefs.
fn from_name(file_name: &str) -> (Ranking, String) {
    let name = file_name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let google = |source: &str, rest: &str| Ranking {
        source: source.into(),
        engine: Some("Google".into()),
        country: rest
            .split(['_', '.'])
            .next()
            .filter(|code| code.len() == 2)
            .map(Into::into),
        ..Ranking::default()
    };
    if let Some((keyword, rest)) = name.split_once("_serp_urls_") {
        return (
            google("a Semrush export", rest),
            keyword.replace(['-', '_', '+'], " "),
        );
    }
    let ahrefs = name
        .strip_prefix("google_")
        .filter(|rest| rest.contains("serp"));
    let other = || Ranking {
        source: "a table of addresses".into(),
        ..Ranking::default()
    };
    (
        ahrefs.map_or_else(other, |rest| google("an Ahrefs export", rest)),
        String::new(),
    )
}

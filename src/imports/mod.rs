//! Rankings and keyword lists in the forms that people and providers hand them over: pasted lists,
//! spreadsheet exports, and search providers' replies.
//!
//! A *ranking* is the ordered *hits* for one keyword. `sheet` opens a file as lines, or as a
//! *table* under a header whose names `columns` knows. A table with a column of addresses is an
//! *export*, and may hold the rankings of many keywords. Any other file is a *list*, in which
//! addresses are looked for line by line.

mod columns;
mod export;
mod keywords;
mod list;
mod problem;
mod ranking;
mod reply;
mod sheet;
#[cfg(test)]
mod tests;

pub use keywords::keywords;
pub use ranking::{Hit, Ranking};
pub use reply::ReplyReader;

use self::export::Export;
use self::problem::{FileProblem, legible};
use self::sheet::File;
use crate::error::Result;
use crate::text::one_line;

/// The largest file that is read.
pub const MAX_FILE: usize = 100 << 20;

/// A file of addresses, parsed once. An export may hold the rankings of many keywords.
pub struct Import {
    file_name: String,
    form: Form,
}

enum Form {
    Single(Ranking),
    Export(Export),
}

impl Import {
    /// The form is told from the content. The name is for messages, and for what exports record
    /// only there.
    pub fn read(bytes: &[u8], file_name: &str, read_reply: ReplyReader) -> Result<Self> {
        let form = Form::read(bytes, file_name, read_reply)
            .map_err(|problem| problem.in_file(file_name))?;
        Ok(Self {
            file_name: file_name.into(),
            form,
        })
    }

    /// The results for `keyword` in rank order, or every result in the file if there is none.
    pub fn ranking(&self, keyword: Option<&str>) -> Result<Ranking> {
        let ranking = match &self.form {
            Form::Single(ranking) => Ok(ranking.clone()),
            Form::Export(export) => export.ranking(keyword),
        };
        let checked = ranking.and_then(|ranking| {
            for hit in &ranking.hits {
                legible(&hit.url)?;
            }
            Ok(ranking)
        });
        checked.map_err(|problem| problem.in_file(&self.file_name))
    }
}

impl Form {
    fn read(bytes: &[u8], file_name: &str, read_reply: ReplyReader) -> Result<Self, FileProblem> {
        let file = File::open(bytes)?;
        if let Some(saved) = file.text().and_then(|text| reply::saved(text, read_reply)) {
            return saved.map(Self::Single).map_err(FileProblem::SavedReply);
        }
        if let Some(table) = file.table(&columns::ADDRESS, 2) {
            return Export::read(&table, file_name).map(Self::Export);
        }
        let ranking = list::read(&file.lines());
        if ranking.hits.is_empty() && file.table(&columns::KEYWORD, 1).is_some() {
            return Err(FileProblem::NoAddresses);
        }
        Ok(Self::Single(ranking))
    }
}

/// The addresses in a file, in its order, exactly as they were typed and with their repeats.
pub fn addresses(
    bytes: &[u8],
    file_name: &str,
    keyword: Option<&str>,
    read_reply: ReplyReader,
) -> Result<Vec<String>> {
    let ranking = Import::read(bytes, file_name, read_reply)?.ranking(keyword)?;
    for note in &ranking.notes {
        tracing::warn!("{}: {note}", one_line(file_name));
    }
    Ok(ranking.hits.into_iter().map(|hit| hit.url).collect())
}

/// Text in lower case with single spaces, for matching names and keywords however they were typed.
pub fn folded(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    one_line(
        &text
            .nfkc()
            .filter(|c| !list::is_invisible(*c))
            .collect::<String>(),
    )
    .to_lowercase()
}

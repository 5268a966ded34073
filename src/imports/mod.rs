//! Rankings and keyword lists in the forms that people and providers hand them over: pasted lists, spreadsheet
//! exports, and search providers' replies.

mod export;
mod failure;
mod keywords;
mod list;
mod ranking;
mod reply;
mod sheet;

pub use failure::{Failure, FailureKind};
pub use keywords::keywords;
pub use ranking::{Hit, Ranking};
pub use reply::read_reply;

use self::export::Export;
use self::sheet::File;
use crate::error::{Error, Result};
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
    /// The form is told from the content. The name is for messages, and for what exports record only there.
    pub fn read(bytes: &[u8], file_name: &str) -> Result<Self> {
        let form = Form::read(bytes, file_name).map_err(|problem| refusal(file_name, &problem))?;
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
            ranking.hits.iter().try_for_each(|hit| legible(&hit.url))?;
            Ok(ranking)
        });
        checked.map_err(|problem| refusal(&self.file_name, &problem))
    }
}

impl Form {
    fn read(bytes: &[u8], file_name: &str) -> Result<Self, String> {
        let file = File::open(bytes)?;
        if let Some(saved) = file.text().and_then(reply::saved) {
            return saved.map(Self::Single);
        }
        if let Some(table) = file.table(export::ADDRESS, 2) {
            return Export::read(&table, file_name).map(Self::Export);
        }
        let ranking = list::read(&file.lines());
        if ranking.hits.is_empty() && file.table(keywords::KEYWORD, 1).is_some() {
            return Err(format!(
                "is a list of keywords with no addresses. {}",
                export::HOW_TO_EXPORT
            ));
        }
        Ok(Self::Single(ranking))
    }
}

/// The addresses in a file, in its order, exactly as they were typed and with their repeats.
pub fn addresses(bytes: &[u8], file_name: &str, keyword: Option<&str>) -> Result<Vec<String>> {
    let ranking = Import::read(bytes, file_name)?.ranking(keyword)?;
    for note in &ranking.notes {
        tracing::warn!("{}: {note}", one_line(file_name));
    }
    Ok(ranking.hits.into_iter().map(|hit| hit.url).collect())
}

/// `problem` completes a sentence that starts with the file's name.
fn refusal(file_name: &str, problem: &str) -> Error {
    Error::Input(one_line(&format!("{file_name} {problem}")))
}

/// Bytes that could not be decoded matter only in a value that is used: a title in another column does no harm.
fn legible(value: &str) -> Result<(), String> {
    if value.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!(
            "is not in UTF-8, so {value:?} cannot be read; save it as UTF-8"
        ));
    }
    Ok(())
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

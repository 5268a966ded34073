//! Why a file cannot be used, and what its owner can do about that.

use calamine::XlsxError;

use super::MAX_FILE;
use crate::error::Error;
use crate::text::one_line;

const HOW_TO_EXPORT: &str = "In Ahrefs' Keywords Explorer, export with \"Include SERPs\"; \
    in Semrush's Keyword Overview, export the SERP Analysis table";
/// How many of a file's keywords a message names.
const KEYWORDS_SHOWN: usize = 20;

/// `Display` completes a sentence that starts with the file's name.
#[derive(Debug, thiserror::Error)]
pub enum FileProblem {
    #[error("is larger than the limit of {} MB; split it", MAX_FILE >> 20)]
    TooLarge,
    #[error("cannot be read as an XLSX workbook ({0}); save it as XLSX or CSV")]
    Workbook(#[from] XlsxError),
    #[error("is not text in UTF-8, or in UTF-16 with a byte order mark; save it as CSV or XLSX")]
    NotText,
    #[error("is not in UTF-8, so {value:?} cannot be read; save it as UTF-8")]
    Illegible { value: String },
    #[error("lists one site's rankings, not the results for a keyword. {HOW_TO_EXPORT}")]
    OneSite,
    #[error("is a list of keywords with no addresses. {HOW_TO_EXPORT}")]
    NoAddresses,
    #[error("has no results for \"{wanted}\"; its keywords are {}", some_of(.found))]
    OtherKeywords { wanted: String, found: Vec<String> },
    #[error("holds no keywords; write one on each line")]
    NoKeywords,
    #[error("holds {count} keywords, and the limit is {limit}; split it")]
    TooManyKeywords { count: usize, limit: usize },
    /// The file is a search provider's reply, and this is what its reader says of it.
    #[error("{0}")]
    SavedReply(String),
}

impl FileProblem {
    pub fn in_file(self, file_name: &str) -> Error {
        Error::Input(one_line(&format!("{file_name} {self}")))
    }
}

/// Refuses a value with bytes that could not be decoded. Only values that are used are checked: a
/// damaged title in another column does no harm.
pub fn legible(value: &str) -> Result<(), FileProblem> {
    if value.contains(char::REPLACEMENT_CHARACTER) {
        return Err(FileProblem::Illegible {
            value: value.into(),
        });
    }
    Ok(())
}

fn some_of(keywords: &[String]) -> String {
    let shown = keywords.iter().take(KEYWORDS_SHOWN);
    let quoted: Vec<_> = shown.map(|keyword| format!("\"{keyword}\"")).collect();
    match keywords.len().saturating_sub(KEYWORDS_SHOWN) {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

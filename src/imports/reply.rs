//! JSON files: lists of addresses, and search providers' replies that a user has saved.

use serde_json::Value;

use super::{Ranking, list};

/// Gives the ranking in one saved reply. The providers know their own replies, and this folder may
/// not import them, so the caller passes `providers::search::read_saved_reply`.
pub type ReplyReader = fn(&Value) -> Result<Ranking, String>;

/// The ranking in a JSON file. `None` if the text is not JSON at all.
pub(super) fn saved(text: &str, read_reply: ReplyReader) -> Option<Result<Ranking, String>> {
    match serde_json::from_str(text) {
        // Several pages of one search are saved as an array.
        Ok(Value::Array(pages)) => Some(read_pages(&pages, read_reply)),
        Ok(page @ Value::Object(_)) => Some(read_pages(&[page], read_reply)),
        Err(error) if text.trim_start().starts_with('{') => Some(Err(format!(
            "is not valid JSON ({error}); save the whole reply again"
        ))),
        _ => None,
    }
}

/// The first page that has results, with the results of the later ones added.
fn read_pages(pages: &[Value], read_reply: ReplyReader) -> Result<Ranking, String> {
    let mut whole = Ranking::listed([]);
    for page in pages {
        let address = [page, &page["url"], &page["link"]]
            .into_iter()
            .find_map(Value::as_str);
        let ranking = match address {
            Some(address) => Ranking::listed(list::in_line(address)),
            None => read_reply(page)?,
        };
        if whole.hits.is_empty() {
            whole = ranking;
        } else {
            whole.hits.extend(ranking.hits);
        }
    }
    Ok(whole)
}

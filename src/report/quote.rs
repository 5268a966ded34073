//! Words of one page in a report: how they get in, and how all of them are found again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_path_to_error::{Path, Segment};
use utoipa::ToSchema;

use crate::consent::ModelText;

/// Words of one page. They expire with its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quote {
    text: String,
    pub rank: u32,
}

impl Quote {
    /// Quotes `words`, which the caller took from `_page`. Asking for the page's [`ModelText`]
    /// means that a page whose site reserves its text cannot be quoted.
    pub fn new(_page: &ModelText, rank: u32, words: String) -> Self {
        Self { text: words, rank }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A copy of `whole` without any [`Quote`] whose rank `goes`, however deep it stands.
///
/// The search runs over the serialised form, so no section has to be listed. A quote leaves its
/// list, and an optional one becomes `None`. A value that cannot stand without its quote goes too.
pub fn without_quotes<T>(whole: &T, goes: &impl Fn(u32) -> bool) -> T
where
    T: Serialize + DeserializeOwned + Default,
{
    let mut json = serde_json::to_value(whole).unwrap_or_default();
    remove_quotes(&mut json, goes);
    loop {
        match serde_path_to_error::deserialize(&json) {
            Ok(rest) => return rest,
            Err(error) => {
                if remove_at(&mut json, error.path()).is_none() {
                    return T::default();
                }
            }
        }
    }
}

fn remove_quotes(json: &mut Value, goes: &impl Fn(u32) -> bool) {
    let stays = |value: &mut Value| {
        if quoted_rank(value).is_some_and(goes) {
            return false;
        }
        remove_quotes(value, goes);
        true
    };
    match json {
        Value::Array(items) => items.retain_mut(stays),
        Value::Object(fields) => fields.retain(|_, value| stays(value)),
        _ => {}
    }
}

/// The rank of a serialised [`Quote`]: any object with a `text` and a `rank`.
fn quoted_rank(json: &Value) -> Option<u32> {
    json.get("text")?;
    json.get("rank")?.as_u64()?.try_into().ok()
}

/// Takes out the value at `path`, or the enum that holds it. `None` if that is the whole.
fn remove_at(json: &mut Value, path: &Path) -> Option<Value> {
    let steps: Vec<&Segment> = path
        .iter()
        .take_while(|step| matches!(step, Segment::Seq { .. } | Segment::Map { .. }))
        .collect();
    let (last, parents) = steps.split_last()?;
    let mut holder = json;
    for step in parents {
        holder = match step {
            Segment::Seq { index } => holder.get_mut(index)?,
            Segment::Map { key } => holder.get_mut(key)?,
            _ => return None,
        };
    }
    match (holder, last) {
        (Value::Array(items), Segment::Seq { index }) => Some(items.remove(*index)),
        (Value::Object(fields), Segment::Map { key }) => fields.remove(key),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A section that no code of the report knows of.
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Unlisted {
        count: u32,
        optional: Option<Quote>,
        nested: Vec<Vec<Quote>>,
        facts: Vec<Fact>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Fact {
        evidence: Quote,
    }

    fn quote(rank: u32) -> Quote {
        Quote {
            text: format!("marker{rank}"),
            rank,
        }
    }

    fn section(ranks: &[u32]) -> Unlisted {
        let quotes = || ranks.iter().copied().map(quote);
        Unlisted {
            count: 7,
            optional: quotes().find(|quote| quote.rank == 1),
            nested: vec![quotes().collect()],
            facts: quotes().map(|evidence| Fact { evidence }).collect(),
        }
    }

    #[test]
    fn a_section_that_nobody_listed_loses_its_quotations() {
        let whole = section(&[1, 2, 3]);
        assert_eq!(without_quotes(&whole, &|_| true), section(&[]));
        assert_eq!(without_quotes(&whole, &|rank| rank == 1), section(&[2, 3]));
        assert_eq!(without_quotes(&whole, &|rank| rank == 2), section(&[1, 3]));
        assert_eq!(without_quotes(&whole, &|_| false), whole);
    }
}

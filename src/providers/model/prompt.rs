//! What a model is told. No part of a prompt takes a string that was made at run time.

use std::fmt;

use serde::{Serialize, Serializer};
use url::Url;

use crate::consent::Passage;

pub struct Prompt<'a> {
    pub instructions: &'static str,
    /// What the instructions are about.
    pub data: &'a Data,
    pub answer_tokens: usize,
    /// A JSON Schema for the answer. Not every server enforces one.
    pub schema: Option<&'a Data>,
}

/// JSON whose every text may reach a model.
pub enum Data {
    Text(Passage),
    Address(Url),
    Number(usize),
    Flag(bool),
    List(Vec<Data>),
    Object(Vec<(&'static str, Data)>),
}

impl Data {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<&'static str> for Data {
    fn from(ours: &'static str) -> Self {
        Self::Text(Passage::fixed(ours))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Address(url) => url.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}

/// As the model gets it: a lone text as it is, and anything else as JSON.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            _ => f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?),
        }
    }
}

//! schema.org data, from JSON-LD, microdata and RDFa.

use html5ever::local_name;
use serde_json::{Map, Value};
use std::collections::VecDeque;

use super::dom::Tag;
use super::values::{date, line, text_of_markup};

const MAX_TYPES: usize = 100;
const MAX_TYPE_BYTES: usize = 60;
const MAX_QUESTIONS: usize = 200;
const MAX_QUESTION_BYTES: usize = 1_000;

#[derive(Default)]
pub struct Schema {
    pub types: Vec<String>,
    pub questions: Vec<String>,
    pub published: Option<String>,
    pub modified: Option<String>,
    pub has_author: bool,
    /// The longest `articleBody`.
    pub body: String,
    /// `isAccessibleForFree` is false.
    pub paid: bool,
}

impl Schema {
    pub fn read_json(&mut self, json: &str) {
        // Templates often leave raw line ends inside strings, or wrap the data in a comment.
        let json = json.replace(['\n', '\r', '\t'], " ");
        let starts = |at: &usize| !json[..*at].ends_with("<!") && !json[..*at].ends_with("CDATA");
        let Some(start) = json
            .match_indices(['{', '['])
            .map(|(at, _)| at)
            .find(starts)
        else {
            return;
        };
        let values: Vec<Value> = serde_json::Deserializer::from_str(&json[start..])
            .into_iter()
            .map_while(Result::ok)
            .collect();
        // Breadth first, so that the page's own dates come before those of its comments and images.
        let mut queue: VecDeque<(&Value, bool)> =
            values.iter().map(|value| (value, false)).collect();
        while let Some((value, in_faq)) = queue.pop_front() {
            match value {
                Value::Array(items) => queue.extend(items.iter().map(|item| (item, in_faq))),
                Value::Object(object) => {
                    let in_faq = in_faq || types(object).any(|name| name == "FAQPage");
                    self.read_object(object, in_faq);
                    queue.extend(
                        object
                            .iter()
                            .filter(|(key, _)| *key != "@context")
                            .map(|(_, item)| (item, in_faq)),
                    );
                }
                _ => {}
            }
        }
    }

    fn read_object(&mut self, object: &Map<String, Value>, in_faq: bool) {
        let text = |key: &str| object.get(key).and_then(Value::as_str);
        for name in types(object) {
            self.add_type(name);
        }
        let is = |names: &[&str]| types(object).any(|name| names.contains(&name));
        // In a graph the FAQ page only refers to its questions, which stand beside it.
        if is(&["Question"]) && (in_faq || self.has_type("FAQPage")) {
            self.add_question(text("name").unwrap_or_default());
        }
        if is(&["Comment", "Answer", "ImageObject", "UserComments"]) {
            return;
        }
        for key in ["datePublished", "dateModified"] {
            self.add_date(key, text(key).unwrap_or_default());
        }
        self.has_author |= object.get("author").is_some_and(|author| match author {
            Value::String(name) => !name.trim().is_empty(),
            Value::Array(authors) => !authors.is_empty(),
            other => other.is_object(),
        });
        if let Some(body) = text("articleBody").filter(|body| body.len() > self.body.len()) {
            self.body = body.to_owned();
        }
        let free = object.get("isAccessibleForFree");
        self.paid |= free.is_some_and(|free| {
            free == false
                || free
                    .as_str()
                    .is_some_and(|s| s.eq_ignore_ascii_case("false"))
        });
    }

    pub fn read_attributes(&mut self, tag: &Tag) {
        let microdata = tag.value(local_name!("itemtype")).split_ascii_whitespace();
        let rdfa = tag
            .named("typeof")
            .unwrap_or_default()
            .split_ascii_whitespace();
        // Other vocabularies have a prefix of their own, such as `foaf:`.
        let is_ours = |name: &&str| {
            name.contains("schema.org/") || name.starts_with("schema:") || !name.contains(':')
        };
        for name in microdata.chain(rdfa).filter(is_ours) {
            self.add_type(short(name));
        }
        for name in properties(tag) {
            self.has_author |= name == "author";
            self.add_date(
                name,
                tag.get(local_name!("content"))
                    .unwrap_or(tag.value(local_name!("datetime"))),
            );
        }
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|known| known == name)
    }

    fn add_type(&mut self, name: &str) {
        let is_name = (1..=MAX_TYPE_BYTES).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_name && self.types.len() < MAX_TYPES && !self.has_type(name) {
            self.types.push(name.to_owned());
        }
    }

    pub fn add_question(&mut self, question: &str) {
        if self.questions.len() < MAX_QUESTIONS && question.len() <= MAX_QUESTION_BYTES {
            let question = line(&text_of_markup(question))
                .filter(|question| !self.questions.contains(question));
            self.questions.extend(question);
        }
    }

    fn add_date(&mut self, property: &str, value: &str) {
        match property {
            "datePublished" if self.published.is_none() => self.published = date(value),
            "dateModified" if self.modified.is_none() => self.modified = date(value),
            _ => {}
        }
    }
}

/// The names in an element's `itemprop` (microdata) or `property` (RDFa).
pub fn properties(tag: &Tag) -> impl Iterator<Item = &str> {
    let names = tag
        .get(local_name!("itemprop"))
        .unwrap_or_else(|| tag.value(local_name!("property")));
    names.split_ascii_whitespace().map(short)
}

pub fn is_question(tag: &Tag) -> bool {
    tag.get(local_name!("itemtype"))
        .or(tag.named("typeof"))
        .is_some_and(|name| short(name.trim()) == "Question")
}

fn types(object: &Map<String, Value>) -> impl Iterator<Item = &str> {
    let names = object.get("@type").map_or(&[][..], |kind| {
        kind.as_array()
            .map_or(std::slice::from_ref(kind), Vec::as_slice)
    });
    names.iter().filter_map(Value::as_str).map(short)
}

/// `Article`, from `https://schema.org/Article` or `schema:Article`.
fn short(name: &str) -> &str {
    name.trim_end_matches('/')
        .rsplit(['/', ':', '#'])
        .next()
        .unwrap_or(name)
}

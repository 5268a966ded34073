//! What `scripts/outline/train.py` sees of a ranking: the pairs to learn from, and the outline that
//! a network makes. Every page that can be read is compared.

use serde_json::{Value, json};

use super::network::Network;
use super::{Outline, pairs, reading};
use crate::language::meaning::Meanings;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::{SourcePage, Theme, Vocabulary, report_language};
use crate::report::headlines::Reader;
use crate::report::input::{Input, Ranked};
use crate::report::samples;

/// Answers a request of `keyword`, `language`, `pages` (each an address and its HTML) and perhaps a
/// `network`. With one, the answer is the outline; without, the headings and their pairs.
pub fn answer(request: &Value) -> serde_json::Result<Value> {
    let field = |name: &str| request[name].clone();
    let pages: Vec<[String; 2]> = serde_json::from_value(field("pages"))?;
    let keyword: String = serde_json::from_value(field("keyword"))?;
    let network: Option<Network> = serde_json::from_value(field("network"))?;
    let pages = pages
        .iter()
        .map(|[address, html]| samples::page(address, html));
    let mut input = samples::input(&keyword, pages);
    input.search.language = serde_json::from_value(field("language"))?;
    Ok(show(&input, network.as_ref()))
}

fn show(input: &Input, network: Option<&Network>) -> Value {
    let mut lexicon = Lexicon::new(report_language(input, &[]));
    let mut meanings = Meanings::default();
    let read = |result: &Ranked| {
        SourcePage::new(result.rank, &result.page, None, &mut lexicon, &mut meanings)
    };
    let sources: Vec<SourcePage> = input.results.iter().filter_map(read).collect();
    let set: Vec<&SourcePage> = sources.iter().collect();
    let theme = Theme::of(set.iter().filter_map(|source| source.meaning.as_ref()));
    let keyword = Stems::plain(&input.keyword, &mut lexicon);
    let vocabulary = Vocabulary::of(&set, &keyword);
    let mut reader = Reader::new(
        &set,
        &input.keyword,
        &vocabulary,
        &theme,
        &mut lexicon,
        &mut meanings,
    );
    if let Some(network) = network {
        return json!(Outline::with_network(&set, &mut reader, network).topics(None));
    }
    let headings = reading::gather(&set, &mut reader);
    let pairs = pairs::pairs(&headings, &reader);
    json!({
        "headings": Value::from_iter(headings.iter().map(|own| json!([own.rank(), own.line.text, own.level]))),
        "pairs": Value::from_iter(pairs.iter().map(|pair| json!(pair.headings))),
        "features": Value::from_iter(pairs.iter().map(|pair| json!(pair.features[..]))),
    })
}

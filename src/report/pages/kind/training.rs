//! What the training script needs to see of a page, made by the code that will use its weights.

use serde_json::{Value, json};

use super::evidence::Evidence;
use super::features::Features;
use super::{hints, page_type};
use crate::consent::Page;
use crate::language::meaning::Meanings;
use crate::language::{Lexicon, Stems};
use crate::report::corpus::{SourcePage, text_of};

/// The page's site, its features, the hints that are added to the weights' verdict, and the type
/// that the built-in weights give it.
pub fn page_type_lesson(page: &Page) -> Option<Value> {
    let language = text_of(page)?.language();
    let mut lexicon = Lexicon::new(language.unwrap_or_default());
    let source = SourcePage::new(1, page, language, &mut lexicon, &mut Meanings::default())?;
    let title = source
        .document()
        .and_then(|document| document.title.as_deref());
    let evidence = Evidence::new(page.final_url(), title, Some(&source), lexicon.language());
    Some(json!({
        "site": source.site,
        "features": Features::of(&evidence, &mut lexicon)?.0,
        "hints": hints::odds(&evidence),
        "type": page_type(&evidence, &Stems::default(), &mut lexicon),
    }))
}

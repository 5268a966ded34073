//! Shows pages to `train.py` as the extractor sees them.
//!
//! Each line of input is a JSON array: what to show, a page's file, a model's file. Each answer is
//! its length in bytes on a line, then those bytes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::error::Error;
use std::fs;
use std::io::{Write, stdin, stdout};

use wellread::internals::extract::{decode, training};

fn main() -> Result<(), Box<dyn Error>> {
    let mut models: HashMap<String, training::Model> = HashMap::new();
    let mut out = stdout().lock();
    for line in stdin().lines() {
        let [view, page, model]: [String; 3] = serde_json::from_str(&line?)?;
        let model = match models.entry(model) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let model = serde_json::from_slice(&fs::read(new.key())?)?;
                new.insert(model)
            }
        };
        let bytes = fs::read(page)?;
        let html = decode(&bytes, None);
        let answer = match view.as_str() {
            "segments" => training::segments(&html)?.to_string().into_bytes(),
            "columns" => training::columns(&html, model)?,
            "extracted" => training::extracted(&html, model)?.to_string().into_bytes(),
            other => return Err(format!("there is no view named {other}").into()),
        };
        writeln!(out, "{}", answer.len())?;
        out.write_all(&answer)?;
    }
    Ok(out.flush()?)
}

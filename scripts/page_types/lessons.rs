//! Shows pages to `train.py` as the report sees them.
//!
//! Each line of input is a JSON array of a page's address and its file. Each answer is a line of
//! JSON.

use std::error::Error;
use std::fs;
use std::io::{Write, stdin, stdout};

use wellread::internals::extract::decode;
use wellread::internals::report::{page, page_type_lesson};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = stdout().lock();
    for line in stdin().lines() {
        let [address, file]: [String; 2] = serde_json::from_str(&line?)?;
        let bytes = fs::read(file)?;
        let lesson = page_type_lesson(&page(&address, &decode(&bytes, None)));
        writeln!(out, "{}", lesson.unwrap_or_default())?;
    }
    Ok(())
}

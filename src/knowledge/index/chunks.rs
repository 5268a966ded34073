//! Cuts a page into chunks that know their headings and fit a model's window.

use std::ops::Range;

use crate::consent::{KeptText, Passage};
use crate::providers::embeddings::Window;

/// A text is cut at the first of these that makes its parts fit.
const BREAKS: [&[&str]; 4] = [
    &["\n\n"],
    &["\n"],
    &[". ", "? ", "! ", "。", "？", "！"],
    &[" "],
];
/// No token is this long, so a longer text need not be counted to know that it does not fit.
const MAX_TOKEN_BYTES: usize = 32;
/// A chunk's context takes at most one part in this many of the window.
const CONTEXT_SHARE: usize = 3;
const CONTEXT_SEPARATOR: &str = " > ";

pub struct Chunk {
    /// Where it stands in the page's text.
    pub range: Range<usize>,
    /// The page's title and the headings above the chunk, as far as they fit.
    pub context: Passage,
}

impl Chunk {
    /// What is embedded and indexed.
    pub fn input(&self, page: &KeptText) -> Passage {
        let body = page.text().part(self.range.clone()).unwrap_or_default();
        Passage::join(&[self.context.clone(), body], "\n").without_leading_space()
    }
}

pub fn chunks(page: &KeptText, window: &dyn Window) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    for section in page.sections() {
        let context = context(page, &section.headings, window);
        let budget = window
            .size()
            .saturating_sub(window.count(&context) + 1)
            .max(1);
        let mut cutter = Cutter {
            text: page.text(),
            window,
            budget,
            ranges: Vec::new(),
            used: 0,
        };
        cutter.add(section.body, 0);
        let ranges = cutter
            .ranges
            .into_iter()
            .filter_map(|range| trimmed(page.text(), range));
        chunks.extend(ranges.map(|range| Chunk {
            range,
            context: context.clone(),
        }));
    }
    chunks
}

/// The nearest heading matters most, then the title, then the headings between.
fn context(page: &KeptText, headings: &[Range<usize>], window: &dyn Window) -> Passage {
    let budget = window.size() / CONTEXT_SHARE;
    let mut parts: Vec<Passage> = headings
        .iter()
        .map(|heading| start_of(page.text(), heading.clone(), budget, window))
        .collect();
    let title = start_of(page.title(), 0..page.title().len(), budget, window);
    // A title mostly repeats the first heading, with the site's name added.
    if !title.is_empty() && parts.first().is_none_or(|first| !title.contains(&**first)) {
        parts.insert(0, title);
    }
    while parts.len() > 1 && window.count(&Passage::join(&parts, CONTEXT_SEPARATOR)) > budget {
        let least_useful = if parts.len() > 2 { 1 } else { 0 };
        parts.remove(least_useful);
    }
    Passage::join(&parts, CONTEXT_SEPARATOR)
}

/// The start of a range of `text` that fits a budget of tokens, found by cutting off quarters.
fn start_of(text: &Passage, range: Range<usize>, budget: usize, window: &dyn Window) -> Passage {
    let words = &text[range.clone()];
    let mut length = words.floor_char_boundary(budget * MAX_TOKEN_BYTES);
    while length > 0 && window.count(&words[..length]) > budget {
        length = words.floor_char_boundary(length * 3 / 4);
    }
    text.part(range.start..range.start + length)
        .unwrap_or_default()
}

struct Cutter<'a> {
    text: &'a str,
    window: &'a dyn Window,
    budget: usize,
    ranges: Vec<Range<usize>>,
    /// Tokens in the last range.
    used: usize,
}

impl Cutter<'_> {
    /// Places a range, after cutting it at the breaks from `level` on if it is too long.
    fn add(&mut self, range: Range<usize>, level: usize) {
        let part = &self.text[range.clone()];
        let tokens = (part.len() <= self.budget * MAX_TOKEN_BYTES).then(|| self.window.count(part));
        if let Some(tokens) =
            tokens.filter(|&tokens| tokens <= self.budget || part.chars().nth(1).is_none())
        {
            return self.place(range, tokens);
        }
        let mut ends: Vec<usize> = match BREAKS.get(level) {
            Some(marks) => marks
                .iter()
                .flat_map(|mark| part.match_indices(mark))
                .map(|(at, m)| at + m.len())
                .collect(),
            None => vec![
                part.floor_char_boundary(part.len() / 2)
                    .max(part.ceil_char_boundary(1)),
            ],
        };
        ends.push(part.len());
        ends.sort_unstable();
        ends.dedup();
        let mut start = range.start;
        for end in ends.into_iter().map(|end| range.start + end) {
            self.add(start..end, level + 1);
            start = end;
        }
    }

    /// Adds a range to the last chunk if there is room, and otherwise starts a chunk.
    fn place(&mut self, range: Range<usize>, tokens: usize) {
        match self.ranges.last_mut() {
            Some(last) if self.used + tokens <= self.budget => {
                last.end = range.end;
                self.used += tokens;
            }
            _ => {
                self.ranges.push(range);
                self.used = tokens;
            }
        }
    }
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let part = text[range.clone()].trim_start();
    let start = range.end - part.len();
    Some(start..start + part.trim_end().len()).filter(|range| !range.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::consent::{Content, Sealed};
    use crate::extract::extract;
    use crate::profile::KNOWLEDGE;
    use crate::properties::{seeded, text_from};
    use crate::protocols::signals::Signals;
    use crate::providers::embeddings::EstimatedWindow;

    fn kept(html: &str) -> KeptText {
        let document = extract(html, None, false).unwrap().document;
        let content = Content {
            document,
            source: None,
        };
        let sealed = Sealed::new(
            content,
            Signals::default(),
            Signals::default(),
            KNOWLEDGE.tdm,
        );
        KeptText::of(&sealed.for_knowledge().unwrap())
    }

    #[test]
    fn chunks_know_their_headings() {
        let page = kept(
            "<title>Shop</title><main>\
             <h2>Returns</h2><p>Send it back within thirty days of its arrival.</p>\
             <h3>Costs</h3><p>We pay the postage for every return.</p>\
             <h2>Hours</h2><p>We open at nine on weekdays.</p>",
        );
        let chunks = chunks(&page, &EstimatedWindow(256));
        let contexts: Vec<&str> = chunks.iter().map(|chunk| &*chunk.context).collect();
        assert_eq!(
            contexts,
            ["Shop > Returns", "Shop > Returns > Costs", "Shop > Hours"]
        );
    }

    const PIECES: &[&str] = &[
        "word ",
        "Satz. ",
        "蜂蜜。",
        "длинное ",
        "</p><p>",
        "🐝",
        "LONG",
    ];

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn chunks_fit_the_window_and_lose_no_text(
            body in text_from(PIECES, 1..200),
            window in 32..300_usize,
        ) {
            let title = "Long ".repeat(90);
            let body = body.replace("LONG", &"x".repeat(700));
            let page = kept(&format!("<title>{title}</title><main><p>Start {body}"));
            let mut joined = String::new();
            for chunk in chunks(&page, &EstimatedWindow(window)) {
                let passage = &page.text()[chunk.range];
                prop_assert!(chunk.context.len() + 1 + passage.len() <= 3 * window);
                joined.extend(passage.split_whitespace());
            }
            prop_assert_eq!(joined, page.text().split_whitespace().collect::<String>());
        }
    }
}

//! Cuts a page into chunks that know their headings and fit a model's window.

use std::ops::Range;

use crate::providers::embeddings::Window;
use crate::store::knowledge::text::PageText;

/// A text is cut at the first of these that makes its parts fit.
const BREAKS: [&[&str]; 4] = [
    &["\n\n"],
    &["\n"],
    &[". ", "? ", "! ", "。", "？", "！"],
    &[" "],
];
/// No token is this long, so a longer text need not be counted to know that it does not fit.
const MAX_TOKEN_BYTES: usize = 32;

pub struct Chunk {
    /// Where it stands in the page's text.
    pub range: Range<usize>,
    /// The page's title and the headings above the chunk, as far as they fit.
    pub context: String,
}

impl Chunk {
    /// What is embedded and indexed.
    pub fn input(&self, page: &PageText) -> String {
        format!("{}\n{}", self.context, &page.text()[self.range.clone()])
            .trim_start()
            .to_owned()
    }
}

pub fn chunks(page: &PageText, window: &dyn Window) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    for section in page.sections() {
        let context = context(page.title(), &section.headings, window);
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

/// At most a third of the window. The nearest heading matters most, then the title, then the headings between.
fn context(title: &str, headings: &[&str], window: &dyn Window) -> String {
    let budget = window.size() / 3;
    let mut parts: Vec<&str> = headings
        .iter()
        .map(|heading| start_of(heading, budget, window))
        .collect();
    let title = start_of(title, budget, window);
    // A title mostly repeats the first heading, with the site's name added.
    if !title.is_empty() && parts.first().is_none_or(|first| !title.contains(first)) {
        parts.insert(0, title);
    }
    while parts.len() > 1 && window.count(&parts.join(" > ")) > budget {
        parts.remove(usize::from(parts.len() > 2));
    }
    parts.join(" > ")
}

fn start_of<'a>(text: &'a str, budget: usize, window: &dyn Window) -> &'a str {
    let mut start = &text[..text.floor_char_boundary(budget * MAX_TOKEN_BYTES)];
    while !start.is_empty() && window.count(start) > budget {
        start = &start[..start.floor_char_boundary(start.len() * 3 / 4)];
    }
    start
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

    fn place(&mut self, range: Range<usize>, tokens: usize) {
        match self.ranges.last_mut() {
            Some(last) if self.used + tokens <= self.budget => {
                (last.end, self.used) = (range.end, self.used + tokens)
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

//! What a segment's own text is like: its words, its punctuation, and whether the page repeats it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::page::Page;
use super::columns::{Columns, count, share};
use super::model::{Lexicon, Scores};
use super::shape::Shape;

/// The start of a segment says enough about its wording.
const SAMPLE_BYTES: usize = 200;
/// Segments that start with this many equal bytes are copies.
const COPY_BYTES: usize = 80;
/// More than this share of the lead's words are in the page's description.
const LEAD_PERCENT: u32 = 35;
/// Added to a segment's words in that share, so that a short segment cannot lead by chance.
const LEAD_PADDING_WORDS: f32 = 8.0;

#[derive(Default)]
struct Texture {
    scores: Scores,
    first_word: u8,
    words: f32,
    title_words: f32,
    description_words: f32,
    bytes: f32,
    digits: f32,
    capitals: f32,
    stops: usize,
    separators: usize,
    has_price: bool,
}

/// Calls `found` with each of the first words of a text, in lower case, with 0 for every digit.
pub fn for_each_word(text: &str, mut found: impl FnMut(&[u8])) {
    let mut word = String::with_capacity(32);
    for c in text[..text.floor_char_boundary(SAMPLE_BYTES)]
        .chars()
        .chain([' '])
    {
        match c {
            'a'..='z' | 'A'..='Z' => word.push(c.to_ascii_lowercase()),
            '0'..='9' => word.push('0'),
            _ if !c.is_ascii() && (c.is_alphabetic() || c == '©') => word.extend(c.to_lowercase()),
            _ if word.is_empty() => {}
            _ => {
                found(word.as_bytes());
                word.clear();
            }
        }
    }
}

/// Also gives the lead: the segment that has most in common with the page's description.
pub fn measure(
    columns: &mut Columns,
    page: &Page,
    shape: &Shape,
    lexicon: &Lexicon,
) -> Option<usize> {
    let text = |row: usize| page.layout.text_of(&page.layout.segments[row]);
    const IN_TITLE: u8 = 1;
    const IN_DESCRIPTION: u8 = 2;
    let mut topic: FxHashMap<Vec<u8>, u8> = FxHashMap::default();
    let description = page.head.meta(&["description", "og:description"]).next();
    for (source, mark) in [
        (page.head.title.as_deref(), IN_TITLE),
        (description, IN_DESCRIPTION),
    ] {
        for_each_word(source.unwrap_or_default(), |word| {
            *topic.entry(word.into()).or_default() |= mark
        });
    }
    let texture = |row| {
        let mut texture = Texture::of_characters(text(row));
        for_each_word(text(row), |word| {
            let score = lexicon.get(word);
            if let Some(score) = score {
                texture.scores.add(score);
            }
            if texture.words == 0.0 {
                texture.first_word = score.unwrap_or(0);
            }
            let marks = topic.get(word).copied().unwrap_or(0);
            texture.words += 1.0;
            texture.title_words += f32::from(marks & IN_TITLE != 0);
            texture.description_words += f32::from(marks & IN_DESCRIPTION != 0);
        });
        texture
    };
    let all: Vec<Texture> = (0..shape.rows()).map(texture).collect();
    let measures: [fn(&Texture) -> u8; 13] = [
        |t| t.scores.least,
        |t| t.scores.most,
        |t| t.scores.mean(),
        |t| t.first_word,
        |t| share(t.scores.count as f32, t.words),
        |t| share(t.words * 2.0, t.bytes),
        |t| share(t.title_words, t.words),
        |t| share(t.description_words, t.words),
        |t| share(t.digits, t.bytes),
        |t| share(t.capitals, t.bytes),
        |t| count(t.stops),
        |t| count(t.separators),
        |t| t.has_price.into(),
    ];
    for measure in measures {
        columns.add(|row| measure(&all[row]));
    }
    columns.add(|row| ending(text(row)));
    columns.add(|row| !text(row).starts_with(char::is_alphanumeric));
    for offset in [-1, 1] {
        columns.add_neighbour(offset, |row| all[row].scores.mean());
        columns.add_neighbour(offset, |row| ending(text(row)));
    }
    let heading = |row: usize| &all[shape.section[row].start];
    columns.add(|row| heading(row).scores.least);
    columns.add(|row| heading(row).scores.mean());
    columns.add(|row| share(heading(row).title_words, heading(row).words));
    let words = shape.by_kind(|row| all[row].words);
    let on_topic = shape.by_kind(|row| all[row].title_words);
    columns.add(|row| share(on_topic[shape.kind[row]], words[shape.kind[row]]));
    let cut_short = shape.by_kind(|row| f32::from(ending(text(row)) == ELLIPSIS));
    let members = shape.by_kind(|_| 1.0);
    columns.add(|row| share(cut_short[shape.kind[row]], members[shape.kind[row]]));

    let start = |row| &text(row)[..text(row).floor_char_boundary(COPY_BYTES)];
    let mut copies: FxHashMap<&str, usize> = FxHashMap::default();
    for row in 0..shape.rows() {
        *copies.entry(start(row)).or_default() += 1;
    }
    columns.add(|row| count(copies[start(row)]));
    let mut seen = FxHashSet::default();
    let is_first: Vec<bool> = (0..shape.rows())
        .map(|row| seen.insert(start(row)))
        .collect();
    columns.add(|row| is_first[row]);

    let likeness = |row: usize| {
        (100.0 * all[row].description_words / (all[row].words + LEAD_PADDING_WORDS)) as u32
    };
    (0..shape.rows())
        .rev()
        .max_by_key(|&row| likeness(row))
        .filter(|&row| likeness(row) > LEAD_PERCENT)
}

impl Texture {
    fn of_characters(text: &str) -> Self {
        let mut texture = Texture::default();
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        for c in sample.chars() {
            match c {
                '0'..='9' => texture.digits += 1.0,
                'A'..='Z' => texture.capitals += 1.0,
                '.' | ',' | '?' | '!' | '。' | '，' | '、' | '،' | '।' => texture.stops += 1,
                '|' | '/' | '·' | '•' | '»' | '›' | '>' | '@' | '\n' => {
                    texture.separators += 1
                }
                '$' | '€' | '£' | '¥' | '₹' => texture.has_price = true,
                _ => {}
            }
        }
        Texture {
            bytes: sample.len() as f32,
            ..texture
        }
    }
}

const ELLIPSIS: u8 = 1;

/// How a text ends, ranked from cut short to a full stop.
fn ending(text: &str) -> u8 {
    match text
        .trim_end_matches([']', ')', '"', '”', '“', '’', '」'])
        .chars()
        .next_back()
        .unwrap_or(' ')
    {
        '…' => ELLIPSIS,
        '.' if text.trim_end_matches([']', ')']).ends_with("..") => ELLIPSIS,
        '0'..='9' => 3,
        ':' | '：' => 5,
        '!' | '！' => 6,
        '?' | '？' | '؟' => 7,
        '.' | '。' | '।' => 8,
        last if last.is_alphabetic() => 4,
        _ => 2,
    }
}

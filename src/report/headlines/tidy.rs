//! A heading without what its own page added: numbering, stray marks and this year's date.
//! Each function gives a part of the text, so that a quotation stays one.

use std::ops::RangeInclusive;

use crate::language::{Role, Word};

/// Digits in the longest number that counts the items of a list.
const LONGEST_NUMBERING: usize = 3;
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('（', '）'), ('【', '】')];
/// What parts a name or a claim from the words that elaborate on it.
const ASIDES: [&str; 11] = [
    ": ", "：", " (", "（", " [", "【", "—", " – ", " - ", " | ", "- ",
];
/// The years that a site adds to a heading to look fresh.
const FRESH_YEARS: RangeInclusive<u32> = 2020..=2039;

pub fn is_question(text: &str) -> bool {
    text.contains('¿')
        || text
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？؟".contains(c))
            .ends_with(['?', '？', '؟'])
}

/// The text up to its first colon, dash or bracket.
pub fn lead(text: &str) -> &str {
    let asides = ASIDES.iter().filter_map(|mark| text.find(mark));
    text[..asides.filter(|&at| at > 0).min().unwrap_or(text.len())].trim_end()
}

/// Without a leading emoji, a last colon or anchor sign, or a bracket that has lost its partner.
pub fn without_marks(text: &str) -> &str {
    let can_open = |c: char| c.is_alphanumeric() || "#„»「¿¡\"“«‘'([（【$€£".contains(c);
    let can_close = |c: char| c.is_alphanumeric() || "“«」?？؟!\"”»’')]）】%+#".contains(c);
    let mut text = text
        .trim_start_matches(|c| !can_open(c))
        .trim_end_matches(|c| !can_close(c));
    text = text.strip_suffix(" #").unwrap_or(text);
    for (open, close) in BRACKETS {
        if !text.contains(open) {
            text = text.trim_end_matches(close);
        } else if !text.contains(close) {
            let start = text.find(open).filter(|&at| at > 0);
            text = text[..start.unwrap_or(text.len())].trim_start_matches(open);
        }
    }
    text.trim()
}

/// Without "3.", "#3", "3)", "03", "2.1." or "Step 3:".
pub fn without_numbering(text: &str) -> &str {
    let Some(digit) = text.find(|c: char| c.is_ascii_digit()) else {
        return text;
    };
    let label = text[..digit].trim_end_matches(['#', ' ']);
    let is_label = label.is_empty() || (label.len() < digit && !label.contains(' '));
    let rest = &text[digit..];
    let length = rest.find(|c: char| !c.is_ascii_digit() && c != '.');
    let (number, after) = rest.split_at(length.unwrap_or(rest.len()));
    let stripped =
        after.trim_start_matches(|c: char| c.is_whitespace() || "):：-–—、|+".contains(c));
    let gap = &after[..after.len() - stripped.len()];

    let is_count = number
        .split('.')
        .all(|part| part.len() <= LONGEST_NUMBERING);
    // "10-minute meals", "2.5 litres" and "50+ ideas" have numbers of their own.
    let is_marked = number.ends_with('.')
        || (number.starts_with('0') && !number.contains('.'))
        || number.matches('.').count() > 1
        || (label.is_empty() && digit > 0)
        || (gap.contains([')', ':', '：', '–', '—', '、', '|', '-']) && gap != "-" && gap != "–");
    // "2.1 Installing" is a subsection, since a unit would be in small letters.
    let is_subsection = label.is_empty()
        && number.contains('.')
        && stripped.starts_with(char::is_uppercase)
        && stripped.chars().nth(1).is_some_and(char::is_lowercase);
    let is_range = !number.ends_with('.')
        && !gap.contains(": ")
        && !gap.contains(')')
        && stripped.starts_with(|c: char| c.is_ascii_digit());
    if is_label && is_count && (is_marked || is_subsection) && !is_range && !stripped.is_empty() {
        stripped
    } else {
        text
    }
}

/// Without a last "in 2026" or "(2026)". `words` are those of `text`, or of a text that it opens.
pub fn without_branding<'t>(text: &'t str, words: &[Word]) -> &'t str {
    let words = &words[..words.partition_point(|word| word.bytes.end <= text.len())];
    let Some((last, rest)) = words.split_last() else {
        return text;
    };
    let year = text[last.bytes.clone()].parse::<u32>();
    let kept = rest.iter().rfind(|word| word.entry.role != Role::Function);
    match kept {
        Some(kept) if year.is_ok_and(|year| FRESH_YEARS.contains(&year)) => {
            // Only the one word that ties the year to the heading goes with it.
            let tie = rest.last().filter(|word| word.bytes != kept.bytes);
            without_marks(&text[..tie.unwrap_or(last).bytes.start])
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Language, Lexicon, Stems};

    #[test]
    fn numbering_goes() {
        for numbered in [
            "3. Feed it",
            "3.Feed it",
            "#3 Feed it",
            "3) Feed it",
            "03 Feed it",
            "15 – Feed it",
            "2.1 Feed it",
            "6.2.1. Feed it",
            "Step 3: Feed it",
            "Tip #4: Feed it",
            "3、Feed it",
        ] {
            assert_eq!(without_numbering(numbered), "Feed it", "{numbered}");
        }
    }

    #[test]
    fn a_number_of_the_headings_own_stays() {
        for text in [
            "10-minute meals",
            "2.5 litres a day",
            "2.4 GHz or 5 GHz",
            "B12: sources",
            "50+ ideas",
            "1650: the first coffee house",
            "16:9 screens",
            "9 - 12 months before",
            "7.",
        ] {
            assert_eq!(without_numbering(text), text);
        }
    }

    #[test]
    fn stray_marks_go_and_paired_ones_stay() {
        assert_eq!(without_marks("✅ Storage: "), "Storage");
        assert_eq!(without_marks("Inheritance]] ¶"), "Inheritance");
        assert_eq!(without_marks("Pothos (Epipremnum"), "Pothos");
        assert_eq!(without_marks("Pothos (golden)"), "Pothos (golden)");
        assert_eq!(without_marks("Learning C#"), "Learning C#");
    }

    #[test]
    fn a_fresh_year_goes_and_a_date_in_history_stays() {
        let mut lexicon = Lexicon::new(Language::default());
        let mut plain = |text| without_branding(text, &Stems::plain(text, &mut lexicon).words);
        assert_eq!(plain("What to look for in 2026"), "What to look for");
        assert_eq!(plain("Prices (2025)"), "Prices");
        assert_eq!(plain("Venice in 1645"), "Venice in 1645");
    }
}

//! The limit on a Markdown text's tables.
//!
//! The parser fills every short row up to its table's width, so a small text can stand for
//! millions of cells. They are counted here first, in one pass.

use crate::error::{Error, Result};

/// A table of ten columns and a thousand rows has a twentieth of this.
const MOST_CELLS: usize = 200_000;

/// Refuses Markdown whose tables would take far more memory than its text.
pub fn check_markdown_size(text: &str) -> Result<()> {
    if most_cells(text) > MOST_CELLS {
        return Err(Error::Input(format!(
            "the draft's tables have over {MOST_CELLS} cells; remove or shorten the largest"
        )));
    }
    Ok(())
}

/// At least as many cells as the parser will make. A table's width is that of the ruler under its
/// header, and a blank line ends it.
fn most_cells(text: &str) -> usize {
    let mut cells: usize = 0;
    let mut width = 0;
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        if line.trim_matches([' ', '\t']).is_empty() {
            width = 0;
        } else if line.contains('|') && line.chars().all(|c| "|-:> \t".contains(c)) {
            width = width.max(line.split('|').filter(|part| part.contains('-')).count());
        }
        cells = cells.saturating_add(width);
    }
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::properties::seeded;
    use crate::report::Draft;

    #[test]
    fn short_rows_under_a_wide_header_are_refused_and_a_real_table_is_not() {
        let wide = format!(
            "{}|\n{}|\n{}\n",
            "|a".repeat(500),
            "|-".repeat(500),
            "x\n".repeat(500)
        );
        let error = Draft::parse(&format!("# Title\n\n{wide}")).unwrap_err();
        assert!(error.to_string().contains("cells"), "{error}");

        let real = format!(
            "| a | b | c |\n|---|:-:|--:|\n{}",
            "| 1 | 2 | 3 |\n".repeat(5000)
        );
        assert!(Draft::parse(&real).is_ok());
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_parser_never_makes_more_cells_than_were_counted(
            lines in prop::collection::vec(
                (prop::sample::select(vec!["", "> ", "- ", "  "]),
                 prop::sample::select(vec!["a|b|c", "-|-|-", "|:-:|-|-|", "|a|", "|-|", "x", ""]),
                 prop::sample::select(vec!["\n", "\r\n"])),
                0..12,
            )
        ) {
            let text: String = lines.iter().flat_map(|(a, b, c)| [*a, *b, *c]).collect();
            let events = Parser::new_ext(&text, Options::ENABLE_TABLES);
            let made = events.filter(|event| *event == Event::Start(Tag::TableCell)).count();
            prop_assert!(made <= most_cells(&text));
        }
    }
}

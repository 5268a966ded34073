//! Reads the data files that hold a language's words and phrases.
//!
//! A file has named lists. `[name]` on a line starts one, and each line under it is an entry.
//! Quotation marks around an entry keep the spaces at its ends. A line that starts with `#` is a
//! comment.

/// The entries of the list `name` in `file`, in their order. A file without that list gives none.
pub fn list<'a>(file: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    file.lines()
        .map(str::trim)
        .skip_while(move |line| heading(line) != Some(name))
        .skip(1)
        .take_while(|line| heading(line).is_none())
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(unquoted)
}

/// The entries of the list `name` in all `files`, for text whose language is not known.
///
/// Panics if no file has an entry: the files are built in, so the name is misspelt.
pub fn merged<'a>(files: &[&'a str], name: &str) -> Vec<&'a str> {
    let entries: Vec<&str> = files.iter().flat_map(|file| list(file, name)).collect();
    assert!(!entries.is_empty(), "no word list is named {name}");
    entries
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('[')?.strip_suffix(']')
}

fn unquoted(line: &str) -> &str {
    line.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENGLISH: &str = "# English\n[asks]\n\"how \"\r\n# Rare.\nwhat for\n\n[greets]\nhello\n";

    #[test]
    fn a_list_runs_from_its_name_to_the_next() {
        assert_eq!(Vec::from_iter(list(ENGLISH, "asks")), ["how ", "what for"]);
        assert_eq!(list(ENGLISH, "thanks").count(), 0);
    }

    #[test]
    fn languages_are_merged_in_their_order() {
        let files = [ENGLISH, "[asks]\nwie", "[greets]\nolá"];
        assert_eq!(merged(&files, "greets"), ["hello", "olá"]);
    }

    #[test]
    #[should_panic(expected = "no word list is named thanks")]
    fn a_misspelt_name_is_not_an_empty_list() {
        merged(&[ENGLISH], "thanks");
    }
}

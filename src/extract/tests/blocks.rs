//! Typed blocks, as text and as Markdown.

use crate::extract::extract;
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::pages::*;
use crate::properties::{seeded, text_from};

#[test]
fn headings_links_and_emphasis_become_markdown() {
    let page = "<h1>Bread</h1><p>Use <b>strong</b> flour, <em>not</em> <a href='../cake (1)'>cake flour</a>, and \
                run <code>mix --slow</code>.<br>Then wait.</p><blockquote><p>Patience.</p></blockquote>";
    assert_eq!(
        markdown(page),
        "# Bread\n\nUse **strong** flour, *not* [cake flour](https://bakery.test/cake%20%281%29), and run \
         `mix --slow`.  \nThen wait.\n\n> Patience."
    );
    assert_eq!(
        text(page),
        "Bread\n\nUse strong flour, not cake flour, and run mix --slow.\nThen wait.\n\nPatience."
    );
}

#[test]
fn only_absolute_web_addresses_become_links() {
    let page = "<p>See <a href=/x>one</a>, <a href='javascript:go()'>two</a> and <a href=https://b.test/>three</a>.";
    assert_eq!(
        extract(page, None, false).unwrap().document.markdown(),
        "See one, two and [three](https://b.test/)."
    );
}

#[test]
fn nested_lists_keep_their_depth_and_numbers() {
    let page = "<ol start=9><li>Mix<ul><li>flour<li>water<ol><li>warm</ol></ul><li><p>Rest</p><p>an hour</p></ol>\
                <ul><li>Another list</ul>";
    assert_eq!(
        markdown(page),
        "9. Mix\n   - flour\n   - water\n     1. warm\n10. Rest  \n    an hour\n\n- Another list"
    );
}

#[test]
fn tables_keep_their_columns_under_spans() {
    let page = "<table><caption>Flours</caption><tr><th>Kind<th>Protein<th>Use<tr><td rowspan=2>Wheat<td>12%<td>a|b\
                <tr><td>9%<td>cake<tr><td colspan=2>Rye<td>sour</table>";
    assert_eq!(
        markdown(page),
        "Flours\n\n| Kind | Protein | Use |\n| --- | --- | --- |\n| Wheat | 12% | a\\|b |\n|  | 9% | cake |\n| Rye |  | sour |"
    );
}

#[test]
fn a_table_that_lays_out_the_page_is_not_a_table() {
    let page = format!(
        "<table><tr><td><h1>Bread</h1>{}<td>Since 1920<tr><td>a<td>b</table>",
        paragraphs(&PROSE)
    );
    assert!(markdown(&page).starts_with(&format!("# Bread\n\n{}\n\n", PROSE[0])));
}

#[test]
fn code_keeps_its_lines_indentation_and_language() {
    let page = "<pre><code class=language-python>  <span>if</span> a &lt; b:\r\n\r\n\tprint('```')\n</code></pre>\
                <pre><div>one</div><div>  two</div></pre>";
    assert_eq!(
        markdown(page),
        "````python\n  if a < b:\n\n\tprint('```')\n````\n\n```\none\n  two\n```"
    );
}

#[test]
fn what_a_reader_cannot_see_is_left_out() {
    let page = "<p>Sour\u{AD}dough\u{1B}[2J<span class=sr-only>icon</span></p><p hidden>one</p>\
                <div style='color:red; display: none'><p>two</p></div><script>three</script><style>four{}</style>\
                <svg><text>five</text></svg><template><p>six</p></template><!-- seven --><p>Rye</p>";
    assert_eq!(text(page), "Sourdough[2J\n\nRye");
}

#[test]
fn a_dated_articles_text_leaves_the_headline_to_the_title() {
    let body = format!(
        "<article><h1>Better bread</h1>{}</article>",
        paragraphs(&PROSE)
    );
    let dated = |title| format!("<title>{title}</title><meta name=date content=2024-05-01>{body}");
    assert!(text(&dated("Better Bread | Bakery")).starts_with(PROSE[0]));
    assert!(markdown(&dated("Better Bread | Bakery")).starts_with("# Better bread"));
    assert!(text(&dated("Bakery")).starts_with("Better bread"));
    assert!(text(&body).starts_with("Better bread"));
}

/// What Markdown could take for its own syntax, and some plain text.
const PIECES: &[&str] = &[
    "*",
    "**",
    "_",
    "`",
    "```",
    "[",
    "]",
    "(x)",
    "!",
    "&lt;b>",
    "&amp;amp;",
    "#",
    "# ",
    "- ",
    "+ ",
    "1. ",
    "2) ",
    "> ",
    "|",
    "---",
    "===",
    "~~",
    "\\",
    ":",
    " ",
    " ",
    "word",
    "é",
    "<br>",
    "<a href=/x>link</a>",
];

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn a_pages_text_never_turns_into_markdown_syntax(
        tag in "p|h2|li|blockquote",
        inner in text_from(PIECES, 1..9),
    ) {
        let document = read(&format!("<{tag}>{inner}</{tag}>")).document;
        let markdown = document.markdown();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let mut shown = String::new();
        for event in Parser::new_ext(&markdown, options) {
            match event {
                Event::Text(text) => shown.push_str(&text),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    prop_assert_eq!(&*dest_url, "https://bakery.test/x");
                }
                Event::Start(Tag::Image { .. }) => panic!("an image in {markdown:?}"),
                _ => {}
            }
        }
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(squeeze(&shown), squeeze(&document.text()), "{:?}", markdown);
    }
}

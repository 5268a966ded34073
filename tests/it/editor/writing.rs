//! Typing, pasting and formatting, and what the panel makes of them.

use serde_json::json;

use super::Desk;
use super::browser::CONTROL;
use crate::gateway::rivals;

#[test]
fn the_advice_follows_the_draft_by_keyboard_and_on_a_phone() {
    let Some(desk) = Desk::new() else { return };
    let browser = &desk.browser;
    assert_eq!(browser.text("#score"), "0");
    browser.click("#start");
    let started = desk.draft();
    assert!(started.starts_with("# Keeping bees\n\n## "), "{started}");
    let sections = "\n\n## Choosing a hive\n\n## Treating for mites";
    assert!(started.contains(sections), "{started}");
    browser.press("z", CONTROL);
    // Characters of two, three and four bytes stand before the term, and markup stays text.
    browser.write("Ação 蜂 🐝 <img src=x> is what we say when there is varroa in it.");
    browser.wait_for("mirror.querySelector('mark')");
    assert_eq!(browser.text("mark"), "varroa");
    assert!(
        browser
            .text(".term[data-key=varroa] small")
            .starts_with("1 / ")
    );
    assert_eq!(browser.eval("editor.querySelectorAll('img').length"), 0);

    browser.press("Tab", 0);
    browser.press("ArrowRight", 0);
    assert_eq!(
        browser.eval(
            "[document.activeElement.id, outline.checkVisibility(), terms.checkVisibility()]"
        ),
        json!(["tab-outline", true, false])
    );
    for key in ["Tab", "Tab", "Tab", "Enter"] {
        browser.press(key, 0);
    }
    let first_section = started.lines().nth(2).unwrap();
    let draft = desk.draft();
    assert!(
        draft.ends_with(&format!("in it.\n\n{first_section}\n\n")),
        "{draft}"
    );

    browser.resize(360, 700);
    browser.write(&rivals::draft().repeat(3));
    let fits = "[document.documentElement.scrollWidth <= innerWidth, draft.scrollHeight == \
                mirror.offsetHeight, advice.checkVisibility()]";
    assert_eq!(browser.eval(fits), json!([true, true, false]));
    browser.click("#sheet");
    assert_eq!(browser.eval(fits), json!([true, true, true]));
    browser.assert_no_faults();
}

#[test]
fn pasted_and_opened_text_keeps_its_structure_and_can_be_undone() {
    let Some(desk) = Desk::new() else { return };
    let browser = &desk.browser;
    let pastes = [
        (
            concat!(
                r#"<b style="font-weight:normal" id="docs-internal-guid-1"><h2 dir="ltr">"#,
                r#"<span style="font-weight:700">Hives</span></h2><p>"#,
                r#"<span style="font-weight:400">A </span><span style="font-weight:700">dry "#,
                r#"</span><a href="https://a.test/x(1)"><span>site</span></a></p><ul><li><p>"#,
                r#"<span>One</span></p></li><ul><li><p>Inner</p></li></ul><li><p>Two</p></li>"#,
                r#"</ul></b>"#,
            ),
            "## Hives\n\nA **dry** [site](https://a.test/x%281%29)\n\n- One\n    - Inner\n- Two",
        ),
        (
            "<style>p{margin:0}</style><h1>Bees<o:p></o:p></h1>\
             <p class=MsoListParagraph><![if !supportLists]>\
             <span\nstyle='mso-list:Ignore'>2.<span>&nbsp;</span></span><![endif]>Smoke\nthem</p>",
            "# Bees\n\n2. Smoke them",
        ),
        (
            "<table><tr><th>A<th>B<tr><td>1|2</table><pre>a\n\n\n  b</pre><p><a \
             href='javascript:x()'>Go</a><script>x()</script>",
            "| A | B |\n| --- | --- |\n| 1\\|2 |  |\n\n```\na\n\n\n  b\n```\n\nGo",
        ),
    ];
    let paste = |html: &str| {
        browser.eval(&format!(
            "{{ const clipboardData = new DataTransfer(); clipboardData.setData('text/html', {});
                const details = {{ clipboardData, cancelable: true }};
                draft.dispatchEvent(new ClipboardEvent('paste', details)); }}",
            json!(html)
        ));
    };
    browser.click("#draft");
    for (html, markdown) in pastes {
        browser.press("a", CONTROL);
        paste(html);
        assert_eq!(desk.draft(), markdown);
    }

    let open = |bytes: &[u8]| {
        browser.eval(&format!(
            "{{ const chosen = new DataTransfer();
                chosen.items.add(new File([new Uint8Array({bytes:?})], 'draft.txt'));
                file.files = chosen.files;
                file.dispatchEvent(new Event('change', {{ bubbles: true }})); }}"
        ))
    };
    open(b"Caf\xE9");
    browser.wait_for("problem.textContent.includes('draft.txt is not UTF-8')");
    open(
        &"\u{feff}Café\r\nau lait"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    browser.wait_for("draft.value == 'Café\\nau lait'");
    browser.press("z", CONTROL);
    assert_eq!(desk.draft(), pastes[2].1);

    browser.press("a", CONTROL);
    browser.write("honey");
    browser.press("a", CONTROL);
    browser.press("b", CONTROL);
    browser.click("#formats [value='## ']");
    assert_eq!(desk.draft(), "## **honey**");

    browser.write("\n1. Uncap");
    browser.press("Enter", 0);
    browser.write("Spin");
    browser.press("Enter", 0);
    browser.press("Enter", 0);
    let list = "## **honey**\n1. Uncap\n2. Spin\n\n";
    assert_eq!(desk.draft(), list);

    // An article goes in as one edit. As an edit for each line it would take seconds.
    browser.eval("window.edits = 0; draft.addEventListener('input', () => edits++)");
    paste(&"<p>a &lt;b&gt; &amp;amp;</p>".repeat(300));
    assert_eq!(
        desk.draft(),
        format!("{list}{}", ["a <b> &amp;"; 300].join("\n\n"))
    );
    assert_eq!(browser.eval("edits"), 1);
    browser.press("z", CONTROL);
    assert_eq!(desk.draft(), list);

    browser.eval("draft.value = '## One\\n\\na\\n\\nb\\n\\n## Two'; draft.setSelectionRange(8, 8)");
    browser.click("#tab-outline");
    browser.click("#outline [data-key='Choosing a hive'] button");
    browser.write("c");
    assert_eq!(
        desk.draft(),
        "## One\n\na\n\nb\n\n## Choosing a hive\n\nc\n\n## Two"
    );

    let copied = browser.eval(
        "import(new URL('server.js', document.querySelector('[type=module]').src))
            .then(({ post }) => post(editor.dataset.url + '/html',
                { text: '## A\\n\\n[b](JavaScript:x()) <img src=x onerror=x()>' }))",
    );
    assert_eq!(
        copied["html"],
        "<h2>A</h2>\n<p><a href=\"\">b</a> &lt;img src=x onerror=x()&gt;</p>\n"
    );
}

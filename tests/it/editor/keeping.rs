//! A draft is not lost.

use super::{Desk, analyse};
use crate::support::DAY;

const FAIL_ALL: &str = "window.realFetch = fetch; fetch = () => Promise.reject(new TypeError())";

#[test]
fn a_draft_outlives_a_reload_a_lost_connection_and_another_writer() {
    let Some(desk) = Desk::new() else { return };
    let browser = &desk.browser;
    let append = |text: &str| {
        browser
            .eval("draft.focus(); draft.selectionStart = draft.selectionEnd = draft.value.length");
        browser.write(text);
    };
    append("\n</textarea> one");
    desk.wait_until_saved();
    assert_eq!(browser.eval("localStorage.length"), 0);
    desk.reload();
    assert_eq!(desk.draft(), "\n</textarea> one");

    browser.eval(FAIL_ALL);
    append(" two");
    browser.wait_for("problem.textContent.includes('kept in this browser')");
    desk.reload();
    assert_eq!(desk.draft(), "\n</textarea> one two");
    desk.wait_until_saved();

    // The server saves, but its answer is lost. That is no conflict.
    browser.eval(
        "window.realFetch = fetch; fetch = (...request) => realFetch(...request).then(() => \
               Promise.reject())",
    );
    append(" three");
    browser.wait_for("saving.dataset.state == 'unsaved'");
    browser.eval("fetch = realFetch");
    append(" four");
    desk.wait_until_saved();

    let save_elsewhere = |text: &str| {
        browser.eval(&format!(
            "import(new URL('server.js', document.querySelector('[type=module]').src))
            .then(async ({{ post }}) => {{
                const save = (revision) =>
                    post(editor.dataset.url + '/draft', {{ text: {text:?}, revision }});
                await save((await save('')).revision);
            }})"
        ))
    };
    for (choice, kept) in [
        ("mine", "\n</textarea> one two three four five"),
        ("theirs", "by another"),
    ] {
        save_elsewhere("by another");
        append(" five");
        browser.wait_for("!conflict.hidden");
        desk.reload();
        browser.click(&format!("[data-action={choice}]"));
        desk.wait_until_saved();
        desk.reload();
        assert_eq!(desk.draft(), kept);
    }

    desk.open(
        &analyse(
            &desk.bot,
            crate::gateway::rivals::KEYWORD,
            "acme",
            &desk.urls,
        ),
        "editor",
    );
    desk.wait_until_ready();
    browser.click(".starts button:last-child");
    assert_eq!(desk.draft(), "by another");
    browser.assert_no_faults();

    // The pages' text expires; the draft stays, and is still scored.
    desk.bot.age(DAY * 31);
    desk.bot
        .sql("UPDATE sessions SET expires_at = expires_at * 2");
    desk.reload();
    append(" who has seen varroa mites in the brood box of a hive.");
    browser.wait_for("draft.value.startsWith('by another') && score.textContent > 0");
    assert!(browser.text("#pages").contains("has expired"));
    assert!(!browser.text("#advice").contains("ownword"));
}

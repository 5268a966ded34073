//! The editor's page: a bar, the writing surface and the panel.

use axum::extract::{Path, State};
use maud::{Markup, html};

use super::actions::revision;
use super::marks::LONGEST_HIGHLIGHTED;
use super::others;
use super::panel::Panel;
use crate::analysis;
use crate::error::Result;
use crate::ids::CustomerId;
use crate::report::Report;
use crate::server::dashboard::{Session, assets, layout};
use crate::server::shared::{App, MAX_BODY, Problem};

/// How many of a keyword's other analyses are searched for a draft to go on with.
const RECENT: usize = 5;

/// Action, value, name, and the letters or the path of its icon.
const FORMATS: [(&str, &str, &str, &str); 8] = [
    ("prefix", "# ", "H1: title", "H1"),
    ("prefix", "## ", "H2: heading", "H2"),
    ("prefix", "### ", "H3: subheading", "H3"),
    (
        "bold",
        "",
        "Bold (Ctrl+B)",
        "M7 5h6a3.5 3.5 0 0 1 0 7H7zM7 12h7a3.5 3.5 0 0 1 0 7H7z",
    ),
    ("italic", "", "Italic (Ctrl+I)", "M10 5h8M6 19h8M14 5l-4 14"),
    (
        "link",
        "",
        "Link (Ctrl+K)",
        "M9 7H7a5 5 0 0 0 0 10h2M15 7h2a5 5 0 0 1 0 10h-2M8 12h8",
    ),
    (
        "prefix",
        "- ",
        "List",
        "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
    ),
    (
        "prefix",
        "> ",
        "Quotation",
        "M5 5v14M10 8h10M10 12h10M10 16h6",
    ),
];

pub async fn show(
    State(app): State<App>,
    session: Session,
    Path(id): Path<String>,
) -> Result<Markup, Problem> {
    let customer = &session.caller.customer;
    let draft = analysis::draft(&app.engine, customer, &id)
        .await?
        .unwrap_or_default();
    let report = analysis::score(&app.engine, customer, &id, &draft).await?;
    let earlier = if draft.is_empty() {
        other_draft(&app, customer, &report, &id).await?
    } else {
        None
    };
    let panel = Panel::new(&report);

    let head = html! {
        meta name="csrf" content=(session.csrf);
        link rel="stylesheet" href=(assets::url("editor.css"));
        script type="module" src=(assets::url("editor.js")) {}
    };
    let body = html! {
        div #editor data-url={ "/analyses/" (id) "/editor" } data-revision=(revision(&draft))
            data-file-name={ (report.keyword.replace(' ', "-")) ".md" } data-max-bytes=(MAX_BODY) {
            (bar(&id, &report.keyword))
            main {
                (alerts())
                div.paper {
                    div.surface {
                        div #mirror aria-hidden="true" data-longest=(LONGEST_HIGHLIGHTED) {}
                        // A parser drops one line break after the tag, and it must not be the
                        // draft's own.
                        textarea #draft aria-label="Draft, in Markdown" lang=(report.language)
                            autocomplete="off"
                            placeholder="Write here, or paste from Google Docs, Word or a web page."
                                {
                                "\n" (draft)
                            }
                    }
                    div.starts {
                        (panel.start())
                        @if let Some(text) = earlier {
                            button data-action="begin" value=(text) {
                                "Go on with your last draft for this keyword"
                            }
                        }
                    }
                }
            }
            (panel.whole())
        }
    };
    Ok(layout::document(
        &format!("{} · Editor · wellread", report.keyword),
        head,
        body,
    ))
}

async fn other_draft(
    app: &App,
    customer: &CustomerId,
    report: &Report,
    id: &str,
) -> Result<Option<String>> {
    let others = others(app, customer, &report.keyword, id).await?;
    for other in others.iter().take(RECENT) {
        let draft = analysis::draft(&app.engine, customer, &other.id).await?;
        if draft.as_ref().is_some_and(|text| !text.trim().is_empty()) {
            return Ok(draft);
        }
    }
    Ok(None)
}

fn bar(id: &str, keyword: &str) -> Markup {
    html! {
        header.bar {
            a.back href={ "/analyses/" (id) } { "Report" }
            h1 title=(keyword) { (keyword) }
            span #saving data-state="saved" { "Saved" }
            div #formats role="toolbar" aria-label="Format" {
                @for (action, value, name, face) in FORMATS {
                    button.quiet data-action=(action) value=(value) aria-label=(name) title=(name) {
                        @if face.starts_with('H') { (face) } @else { (icon(face)) }
                    }
                }
                button #highlight.quiet data-action="highlight" aria-pressed="true"
                    aria-label="Highlight terms"
                    title="Highlight terms" { (icon("M15 3l5 5-9 9H6v-5zM4 21h16")) }
            }
            div.files {
                input #file type="file" accept=".md,.markdown,.txt,.html,.htm" hidden;
                (file_button("open", "Open", "M12 15V4M8 8l4-4 4 4M5 15v5h14v-5"))
                (file_button("download", "Download", "M12 4v11M8 11l4 4 4-4M5 15v5h14v-5"))
                (file_button("copy", "Copy", "M9 9h11v11H9zM15 5V4H4v11h1"))
            }
        }
    }
}

fn file_button(action: &str, name: &str, path: &str) -> Markup {
    html! { button.quiet data-action=(action) aria-label=(name) { (icon(path)) span { (name) } } }
}

fn icon(path: &str) -> Markup {
    html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } }
}

fn alerts() -> Markup {
    html! {
        div.alerts {
            noscript { p.notice.bad { "The editor needs JavaScript." } }
            p #problem.notice.bad role="alert" {}
            p #done.notice.good role="status" {}
            div #conflict.notice.warn role="alert" hidden {
                p { "This draft was changed in another tab or on another device." }
                button data-action="mine" { "Keep this version" }
                button data-action="theirs" { "Load the other" }
            }
        }
    }
}

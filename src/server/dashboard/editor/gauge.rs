//! The top of the panel: the score, its parts, and the draft's size beside that of the pages that
//! rank.

use maud::{Markup, html};

use crate::report::formats::ring;
use crate::report::formats::view::Tone;
use crate::report::{Assessment, Report};
use crate::server::dashboard::widgets::number;

pub fn gauge(report: &Report, draft: &Assessment) -> Markup {
    let structure = report.structure.as_ref();
    let words = structure.map(|all| (all.words.low, all.words.high));
    let headings = structure.map(|all| (all.headings.low, all.headings.high));
    let keyword = report
        .keyword_use
        .typical
        .map(|typical| (typical.low, typical.high));
    html! {
        div #gauge data-standing=(standing(draft.score, report.target_score)) {
            div.verdict {
                (score_in_ring(draft.score, report.target_score))
                div {
                    h2 { "Coverage" }
                    strong { (distance(draft.score, report.target_score)) }
                    p.muted.small {
                        @match (draft.score, report.target_score) {
                            (None, _) => "A score needs three pages to compare with.",
                            (_, Some(target)) => { "The median competitor has " (target) "." }
                            (_, None) => {}
                        }
                    }
                }
            }
            @if !draft.copied.is_empty() {
                @let words: u32 = draft.copied.iter().map(|passage| passage.words).sum();
                p.notice.warn.small {
                    (number(words.into())) " " (unit(report).to_lowercase())
                    " are copied from ranking pages, and earn nothing. See Fixes."
                }
            }
            dl.sizes {
                (size(unit(report), draft.words, words))
                (size("Headings", draft.headings, headings))
                (size("Keyword", draft.keyword_count, keyword))
            }
        }
    }
}

/// The points behind the score.
pub fn parts(draft: &Assessment) -> Markup {
    html! {
        div.parts {
            @for part in &draft.parts {
                label {
                    span { (part.part.label()) }
                    progress value=(format!("{:.1}", part.points))
                        max=(format!("{:.1}", part.out_of)) {}
                    span.muted { (format!("{:.0} / {:.0}", part.points, part.out_of)) }
                }
            }
        }
    }
}

pub fn unit(report: &Report) -> &'static str {
    if matches!(report.language.as_str(), "zh" | "ja") {
        "Characters"
    } else {
        "Words"
    }
}

pub fn range(low: u32, high: u32) -> String {
    if low == high {
        number(low.into())
    } else {
        format!("{}–{}", number(low.into()), number(high.into()))
    }
}

/// The ring's colour, as the style sheet names it.
fn standing(score: Option<u32>, target: Option<u32>) -> &'static str {
    match score.map(|score| ring::tone(score, target)) {
        None => "none",
        Some(Tone::Good) => "good",
        Some(Tone::Fair) => "fair",
        Some(_) => "poor",
    }
}

/// How far the score is from its target, in words for the writer.
fn distance(score: Option<u32>, target: Option<u32>) -> String {
    match (score, target) {
        (None, _) => "No score".into(),
        (Some(score), None) => format!("{score} of 100"),
        (Some(score), Some(target)) => match target.saturating_sub(score) {
            0 => "Target reached".into(),
            short => format!("{short} below the target"),
        },
    }
}

fn score_in_ring(score: Option<u32>, target: Option<u32>) -> Markup {
    html! {
        div.ring {
            svg viewBox="0 0 120 120" aria-hidden="true" {
                (ring::shapes(score.unwrap_or(0), target))
            }
            span role="status" {
                span.unseen { "Score " }
                span #score { @if let Some(score) = score { (score) } @else { "–" } }
            }
        }
    }
}

fn size(name: &str, count: u32, typical: Option<(u32, u32)>) -> Markup {
    let fits = typical.is_some_and(|(low, high)| (low..=high).contains(&count));
    html! {
        div.fits[fits] {
            dt { (name) }
            dd {
                strong { (number(count.into())) }
                @if let Some((low, high)) = typical {
                    small { span.unseen { " typical: " } (range(low, high)) }
                }
            }
        }
    }
}

//! The panel beside the draft. Each region has an id, by which the script brings it up to date.

use maud::{Markup, html};

use super::gauge::{gauge, parts, range, unit};
use crate::report::{
    Aspect, Assessment, Coverage, Fix, PageRow, Question, Quote, Report, Term, TermCount,
    TermState, capitalised,
};
use crate::server::dashboard::widgets::number;
use crate::site::{Host, parse_address};

const TABS: [(&str, &str); 5] = [
    ("terms", "Terms"),
    ("outline", "Outline"),
    ("questions", "Questions"),
    ("fixes", "Fixes"),
    ("pages", "Pages"),
];
const TERM_FILTERS: [(&str, &str); 4] = [
    ("all", "All"),
    ("wanted", "To add"),
    ("met", "In range"),
    ("high", "High"),
];

pub struct Panel<'a> {
    report: &'a Report,
    draft: Assessment,
}

impl<'a> Panel<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self {
            report,
            draft: report.draft.clone().unwrap_or_default(),
        }
    }

    pub fn whole(&self) -> Markup {
        html! {
            aside.panel aria-label="Score and advice" {
                button #sheet data-action="sheet" aria-expanded="false" aria-controls="advice"
                    aria-label="Advice" {}
                (gauge(self.report, &self.draft))
                div #advice {
                    div #tabs role="tablist" aria-label="Advice" {
                        @for (index, (name, label)) in TABS.iter().enumerate() {
                            button id={ "tab-" (name) } role="tab" aria-controls={ "pane-" (name) }
                                aria-selected=(index == 0) { (label) }
                        }
                    }
                    @for (index, ((name, _), region)) in TABS.iter().zip(self.lists()).enumerate() {
                        div.pane id={ "pane-" (name) } role="tabpanel"
                            aria-labelledby={ "tab-" (name) } tabindex="0"
                            hidden[index > 0] {
                            @if *name == "terms" { (term_filter()) }
                            (region)
                        }
                    }
                }
            }
        }
    }

    /// All that depends on the draft or on the comparison.
    pub fn regions(&self) -> Markup {
        html! {
            (gauge(self.report, &self.draft))
            (self.start())
            @for region in self.lists() { (region) }
        }
    }

    /// An offer to fill the empty page with the outline.
    pub fn start(&self) -> Markup {
        let sections =
            (0..self.report.outline.len()).filter_map(|index| self.heading(Aspect::Outline, index));
        let title = format!("# {}", capitalised(&self.report.keyword));
        let outline = std::iter::once(title)
            .chain(sections)
            .collect::<Vec<_>>()
            .join("\n\n");
        html! {
            button #start data-action="begin" value=(outline)
                hidden[self.report.outline.is_empty()] {
                "Start from the outline"
            }
        }
    }

    fn lists(&self) -> [Markup; 5] {
        [
            self.terms(),
            self.outline(),
            self.questions(),
            self.fixes(),
            self.pages(),
        ]
    }

    fn terms(&self) -> Markup {
        let used = self
            .draft
            .terms
            .iter()
            .filter(|term| term.count > 0)
            .count();
        let hidden = &self.report.choices.hide;
        html! {
            div #terms {
                p.lead {
                    @if self.report.terms.is_empty() { "The compared pages share no terms." }
                    @else {
                        strong { (used) " of " (self.report.terms.len()) }
                        " used. Your count, then the typical range."
                    }
                }
                div.chips {
                    @let counted = self.report.terms.iter().zip(&self.draft.terms);
                    @for (index, (term, count)) in counted.enumerate() {
                        (self.term(index, term, *count))
                    }
                }
                @if !hidden.is_empty() {
                    h3 { "Hidden" }
                    div.chips {
                        @for term in hidden {
                            button.quiet data-action="show" value=(term) { "Show “" (term) "”" }
                        }
                    }
                }
            }
        }
    }

    fn term(&self, index: usize, term: &Term, TermCount { count, state }: TermCount) -> Markup {
        let group = match state {
            TermState::Missing => "missing",
            TermState::Low => "low",
            TermState::InRange => "met",
            TermState::High => "high",
        };
        html! {
            details.term name="term" data-key=(term.term) data-state=(group) {
                summary {
                    span lang=(self.report.language) { (term.term) }
                    small {
                        (count)
                        @if let Some(typical) = term.typical {
                            " / " (range(typical.low, typical.high))
                        }
                    }
                    span.unseen { ", " (state.label()) }
                }
                div.evidence {
                    p {
                        "Importance " (term.importance) " of 10. Used by "
                        (self.share(term.uses.len()))
                        @if !term.in_headings.is_empty() {
                            ", and in a heading by " (term.in_headings.len())
                        }
                        "."
                    }
                    @if !term.variants.is_empty() {
                        p { "Also counts: " (term.variants.join(", ")) }
                    }
                    @if let Some(example) = &term.example { (self.quotation(example)) }
                    div.row {
                        button data-action="find" value=(index) disabled[count == 0] {
                            "Find in draft"
                        }
                        button data-action="hide" value=(term.term)
                            disabled[self.report.quotations_expired] {
                            "Hide"
                        }
                    }
                }
            }
        }
    }

    fn outline(&self) -> Markup {
        let about = "Sections that several sites have, in their usual order.";
        html! {
            div #outline {
                p.lead { (tally(&self.draft.outline, about)) }
                @let topics = self.report.outline.iter().zip(&self.draft.outline);
                @for (index, (topic, coverage)) in topics.enumerate() {
                    div.item.nested[topic.level > 2] data-key=(topic.label()) {
                        @let share = self.share(topic.ranks.len());
                        (self.subject(&topic.label(), &share, *coverage, &topic.headings))
                        (self.add(Aspect::Outline, index, *coverage == Coverage::Covered))
                    }
                }
            }
        }
    }

    fn questions(&self) -> Markup {
        html! {
            div #questions {
                p.lead { (tally(&self.draft.questions, "What searchers and the pages ask.")) }
                @let questions = self.report.questions.iter().zip(&self.draft.questions);
                @for (index, (question, coverage)) in questions.enumerate() {
                    @let source = self.askers(question);
                    div.item data-key=(question.label()) {
                        (self.subject(&question.label(), &source, *coverage, &question.wordings))
                        (self.add(Aspect::Questions, index, *coverage == Coverage::Covered))
                    }
                }
            }
        }
    }

    /// Who asks a question: the searchers, or so many of the pages.
    fn askers(&self, question: &Question) -> String {
        if question.also_asked.is_some() {
            return "People also ask".into();
        }
        let in_headings = &question.in_headings;
        let only_in_faq = question
            .in_faq
            .iter()
            .filter(|rank| !in_headings.contains(rank));
        self.share(in_headings.len() + only_in_faq.count())
    }

    /// A topic or a question, which opens to show each page's wording.
    fn subject(&self, label: &str, source: &str, coverage: Coverage, wordings: &[Quote]) -> Markup {
        html! {
            details data-state=(coverage.label()) {
                summary {
                    span lang=(self.report.language) { (label) }
                    small { (source) " · " (coverage.label()) }
                }
                div.evidence { @for wording in wordings { (self.quotation(wording)) } }
            }
        }
    }

    fn fixes(&self) -> Markup {
        html! {
            div #fixes {
                (parts(&self.draft))
                div.warnings {
                    @for warning in &self.draft.warnings { p.notice.warn { (warning) } }
                }
                p.lead {
                    @if self.draft.fixes.is_empty() { "Nothing to fix." }
                    @else { "What gains most, first." }
                }
                @for Fix { action, points, part, index, .. } in &self.draft.fixes {
                    div.item.fix {
                        span.badge.good { (format!("+{points:.1}")) span.unseen { " points:" } }
                        p { (action) }
                        (self.add(*part, *index, false))
                    }
                }
                p.lead {
                    "Coverage says how much of what the ranking pages share is in your draft. It "
                    "does not predict rank."
                }
            }
        }
    }

    fn pages(&self) -> Markup {
        let Report {
            choices,
            intent,
            quotations_expired: expired,
            ..
        } = self.report;
        let is_changed =
            !choices.include.is_empty() || !choices.exclude.is_empty() || choices.intent.is_some();
        let intents = intent.shares.iter().filter(|share| !share.ranks.is_empty());
        html! {
            div #pages {
                p.lead {
                    strong { (self.compared()) " of " (self.report.pages.len()) } " compared. "
                    @if *expired {
                        "Their text has expired: analyse the keyword again to change the "
                        "comparison."
                    } @else { "Changing this reads no page again." }
                }
                fieldset.filter hidden[!intent.mixed && choices.intent.is_none()]
                    disabled[*expired] {
                    legend { "Searchers want different things. Compare with:" }
                    label {
                        input type="radio" name="intent" value="" checked[choices.intent.is_none()];
                        "All"
                    }
                    @for share in intents {
                        label {
                            input type="radio" name="intent" value=(share.intent.label())
                                checked[choices.intent == Some(share.intent)];
                            (capitalised(share.intent.label()))
                        }
                    }
                }
                @for page in &self.report.pages { (self.page(page)) }
                button data-action="reset" hidden[!is_changed || *expired] {
                    "Back to the suggested pages"
                }
                div.warnings {
                    @for warning in &self.report.warnings { p.notice.warn { (warning) } }
                }
            }
        }
    }

    fn page(&self, page: &PageRow) -> Markup {
        let is_fixed = page.words.is_none() || self.report.quotations_expired;
        html! {
            div.item.page.left-out[!page.compared] {
                input id={ "page-" (page.rank) } type="checkbox" name="page" value=(page.rank)
                    checked[page.compared]
                    disabled[is_fixed];
                div {
                    label for={ "page-" (page.rank) } { (page.title.as_ref().unwrap_or(&page.url)) }
                    small {
                        "Rank " (page.rank) " · " (self.source(page.rank))
                        @if let Some(words) = page.words {
                            " · " (number(words.into())) " " (unit(self.report).to_lowercase())
                        }
                        @if page.very_long { " · very long" }
                        @if page.withheld { " · numbers only, at the site's wish" }
                    }
                    @if let Some(why) = page.reason.as_ref().or(page.left_out.as_ref()) {
                        small { (capitalised(why)) }
                    }
                }
                @if let Some(score) = page.score { span.badge { span.unseen { "Score " } (score) } }
            }
        }
    }

    /// The Markdown heading for a topic or a question.
    fn heading(&self, part: Aspect, index: usize) -> Option<String> {
        let (level, label) = match part {
            Aspect::Outline => self
                .report
                .outline
                .get(index)
                .map(|topic| (topic.level, topic.label()))?,
            Aspect::Questions => (2, self.report.questions.get(index)?.label()),
            Aspect::Points | Aspect::Names | Aspect::Terms | Aspect::Length => return None,
        };
        Some(format!(
            "{} {}",
            "#".repeat(level.clamp(2, 3).into()),
            capitalised(&label)
        ))
    }

    fn add(&self, part: Aspect, index: usize, is_there: bool) -> Markup {
        html! {
            @if let Some(heading) = self.heading(part, index).filter(|_| !is_there) {
                button.quiet data-action="insert" value=(heading)
                    aria-label={ "Add the heading" (heading.trim_start_matches('#')) } { "Add" }
            }
        }
    }

    fn quotation(&self, quote: &Quote) -> Markup {
        html! {
            blockquote {
                span lang=(self.report.language) { (quote.text()) } " " (self.source(quote.rank))
            }
        }
    }

    /// A link to a page, named by its site.
    fn source(&self, rank: u32) -> Markup {
        let page = self.report.pages.iter().find(|page| page.rank == rank);
        let url = page.and_then(|page| parse_address(&page.url).ok());
        html! {
            @if let Some(url) = url.filter(|url| matches!(url.scheme(), "http" | "https")) {
                a href=(url.as_str()) target="_blank" rel="noreferrer" { (Host::of(&url).folded()) }
            }
        }
    }

    fn compared(&self) -> usize {
        self.report
            .pages
            .iter()
            .filter(|page| page.compared)
            .count()
    }

    fn share(&self, pages: usize) -> String {
        format!("{pages} of {} pages", self.compared())
    }
}

fn term_filter() -> Markup {
    html! {
        fieldset.filter {
            legend.unseen { "Show terms" }
            @for (value, label) in TERM_FILTERS {
                label {
                    input type="radio" name="filter" value=(value) checked[value == "all"]; (label)
                }
            }
        }
    }
}

fn tally(coverage: &[Coverage], about: &str) -> Markup {
    let scored = coverage
        .iter()
        .filter(|each| **each != Coverage::NotScored)
        .count();
    let covered = coverage
        .iter()
        .filter(|each| **each == Coverage::Covered)
        .count();
    html! {
        @if scored > 0 { strong { (covered) " of " (scored) } " covered. " }
        @if coverage.is_empty() { "None were found for this keyword." } @else { (about) }
    }
}

//! The outline and the questions, which the writer can add to the draft as headings.

use maud::{Markup, html};

use super::{Panel, tally};
use crate::report::{Aspect, Coverage, Question, Quote, capitalised};

impl Panel<'_> {
    pub(super) fn outline(&self) -> Markup {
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

    pub(super) fn questions(&self) -> Markup {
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

    /// The Markdown heading for a topic or a question.
    pub(super) fn heading(&self, part: Aspect, index: usize) -> Option<String> {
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

    pub(super) fn add(&self, part: Aspect, index: usize, is_there: bool) -> Markup {
        html! {
            @if let Some(heading) = self.heading(part, index).filter(|_| !is_there) {
                button.quiet data-action="insert" value=(heading)
                    aria-label={ "Add the heading" (heading.trim_start_matches('#')) } { "Add" }
            }
        }
    }
}

//! Taking pages' words out of a report, when their text expires or their site reserves it.

use super::{Aspect, Fix, Report, phrasing, statistics};
use crate::consent::is_common_schema_type;

impl Report {
    /// The part that is kept for a year: terms and numbers, with no word that only one page uses. Drafts score the
    /// same against it. Store the whole report beside it until the pages' text expires.
    pub fn without_quotations(&self) -> Self {
        let mut report = self.clone();
        report.drop_words(|_| true);
        report.brief = None;
        report.quotations_expired = true;
        report
    }

    /// Drops every word of these pages, whose sites have since reserved their text or been blocked.
    pub fn withhold(&mut self, ranks: &[u32]) {
        self.pages
            .iter_mut()
            .filter(|page| ranks.contains(&page.rank))
            .for_each(|page| page.withheld = true);
        self.drop_words(|rank| ranks.contains(&rank));
        // Any sentence of the brief may draw on any page that the model saw.
        self.brief.take_if(|brief| {
            let cited = brief.claims.iter().map(|claim| &claim.quote.rank);
            brief
                .ranks
                .iter()
                .chain(cited)
                .any(|rank| ranks.contains(rank))
        });
    }

    fn drop_words(&mut self, goes: impl Fn(u32) -> bool) {
        for page in self.pages.iter_mut().filter(|page| goes(page.rank)) {
            (page.title, page.description, page.headings) = (None, None, Vec::new());
            page.details.iter_mut().for_each(|details| {
                details
                    .schema_types
                    .retain(|name| is_common_schema_type(name))
            });
        }
        self.schema = statistics::schema(&self.pages);
        for term in &mut self.terms {
            term.example.take_if(|example| goes(example.rank));
        }
        self.angles.retain(|angle| !goes(angle.rank));
        self.outline
            .iter_mut()
            .for_each(|topic| topic.headings.retain(|heading| !goes(heading.rank)));
        self.questions
            .iter_mut()
            .for_each(|question| question.wordings.retain(|wording| !goes(wording.rank)));
        self.drop_unsourced();
        if let Some(mut draft) = self.draft.take() {
            let actions: Vec<_> = draft
                .fixes
                .iter()
                .map(|fix| phrasing::fix(self, &draft, fix.part, fix.index))
                .collect();
            draft
                .fixes
                .iter_mut()
                .zip(actions)
                .for_each(|(fix, action)| fix.action = action);
            self.draft = Some(draft);
        }
        self.summary = phrasing::summary(self);
    }

    /// Drops what only withheld pages say, and questions of which no word is left. The draft's marks follow.
    fn drop_unsourced(&mut self) {
        let is_open = |rank: &u32| {
            self.pages
                .iter()
                .any(|page| page.rank == *rank && !page.withheld)
        };
        let terms: Vec<_> = self
            .terms
            .iter()
            .map(|term| term.uses.iter().any(|used| is_open(&used.rank)))
            .collect();
        let outline: Vec<_> = self
            .outline
            .iter()
            .map(|topic| topic.ranks.iter().any(is_open))
            .collect();
        let has_words = |question: &super::Question| {
            !question.label().is_empty() && question.ranks().iter().any(is_open)
        };
        let questions: Vec<_> = self
            .questions
            .iter()
            .map(|asked| asked.also_asked.is_some() || has_words(asked))
            .collect();
        keep(&mut self.terms, &terms);
        keep(&mut self.outline, &outline);
        keep(&mut self.questions, &questions);
        let Some(draft) = &mut self.draft else { return };
        keep(&mut draft.terms, &terms);
        keep(&mut draft.outline, &outline);
        keep(&mut draft.questions, &questions);
        for (part, kept) in [
            (Aspect::Terms, terms),
            (Aspect::Outline, outline),
            (Aspect::Questions, questions),
        ] {
            draft
                .fixes
                .retain_mut(|fix| fix.part != part || follow(fix, &kept));
        }
    }
}

fn keep<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

/// Points a fix at its item's new place. False if the item went.
fn follow(fix: &mut Fix, kept: &[bool]) -> bool {
    let stays = kept.get(fix.index) == Some(&true);
    fix.index = kept.iter().take(fix.index).filter(|kept| **kept).count();
    stays
}

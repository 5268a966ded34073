//! Taking pages' words out of a report, when their text expires or their site reserves it.
//!
//! Every [`Quote`](super::Quote) goes by itself, in whatever section it stands.

use super::model::{Aspect, Fix, PageDetails, PageRow, Question, Report};
use super::pages::schema;
use super::quote::without_quotes;
use super::score::fix_action;
use super::summary::summary;
use crate::consent::is_common_schema_type;

impl Report {
    /// The part that is kept for a year: terms and numbers, with no word that only one page uses.
    /// Drafts score the same against it. Store the whole report beside it until the pages' text
    /// expires.
    pub fn without_quotations(&self) -> Self {
        let mut report = self.clone();
        report.brief = None;
        report.drop_words(|_| true);
        report.quotations_expired = true;
        report
    }

    /// Drops every word of these pages, whose sites have since reserved their text or been blocked.
    pub fn withhold(&mut self, ranks: &[u32]) {
        for page in &mut self.pages {
            page.withheld |= ranks.contains(&page.rank);
        }
        // Any sentence of the brief may draw on any page that the model saw.
        self.brief.take_if(|brief| {
            let cited = brief.claims.iter().map(|claim| &claim.quote.rank);
            brief
                .ranks
                .iter()
                .chain(cited)
                .any(|rank| ranks.contains(rank))
        });
        self.drop_words(|rank| ranks.contains(&rank));
    }

    /// Removes the words of the pages whose rank `goes`, and rewrites the sentences that used them.
    fn drop_words(&mut self, goes: impl Fn(u32) -> bool) {
        *self = without_quotes(self, &goes);
        for page in self.pages.iter_mut().filter(|page| goes(page.rank)) {
            drop_own_words(page);
        }
        self.schema = schema(&self.pages);
        self.drop_unsourced();
        self.reword_fixes();
        self.summary = summary(self);
    }

    /// A fix may name its section or question by a heading that has gone.
    fn reword_fixes(&mut self) {
        let Some(mut draft) = self.draft.take() else {
            return;
        };
        for at in 0..draft.fixes.len() {
            let fix = &draft.fixes[at];
            draft.fixes[at].action = fix_action(self, &draft, fix.part, fix.index);
        }
        self.draft = Some(draft);
    }

    /// Drops what only withheld pages say, and questions of which no word is left. The draft's
    /// marks follow.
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
        let has_words = |question: &Question| {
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

/// A row holds its page's words as plain strings, as version 1 stored them. The patterns name
/// every field, so that a new one does not compile until it is cleared or marked as safe here.
fn drop_own_words(page: &mut PageRow) {
    let PageRow {
        title,
        description,
        headings,
        details,
        rank: _,
        url: _,
        final_url: _,
        outcome: _,
        cause: _,
        reason: _,
        cache: _,
        page_type: _,
        intent: _,
        language: _,
        words: _,
        signals: _,
        withheld: _,
        compared: _,
        left_out: _,
        off_topic: _,
        very_long: _,
        score: _,
    } = page;
    *title = None;
    *description = None;
    headings.clear();

    let Some(details) = details else { return };
    let PageDetails {
        schema_types,
        h1: _,
        h2: _,
        h3: _,
        images: _,
        lists: _,
        tables: _,
        links: _,
        published: _,
        modified: _,
        title_year: _,
        has_author: _,
    } = details;
    schema_types.retain(|name| is_common_schema_type(name));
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

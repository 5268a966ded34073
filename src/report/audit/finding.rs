//! What a rule finds: both sides in words, and then a verdict.

use crate::report::model::{Check, CheckSubject, CheckVerdict};

/// Ours, where only the published page could show the thing.
pub const NOT_IN_DRAFT: &str = "not in the draft";
/// Theirs, where the report has no figure.
pub const UNKNOWN: &str = "not known";

pub struct Finding {
    ours: String,
    theirs: String,
    verdict: CheckVerdict,
    advice: Option<String>,
}

impl Finding {
    /// It is not checked until it is given a verdict.
    pub fn new(ours: impl Into<String>, theirs: impl Into<String>) -> Self {
        Self {
            ours: ours.into(),
            theirs: theirs.into(),
            verdict: CheckVerdict::NotChecked,
            advice: None,
        }
    }

    pub fn good(self) -> Self {
        Self {
            verdict: CheckVerdict::Good,
            ..self
        }
    }

    pub fn weak(self, advice: impl Into<String>) -> Self {
        Self {
            verdict: CheckVerdict::Weak,
            advice: Some(advice.into()),
            ..self
        }
    }

    pub fn missing(self, advice: impl Into<String>) -> Self {
        Self {
            verdict: CheckVerdict::Missing,
            ..self.weak(advice)
        }
    }

    pub fn about(self, subject: CheckSubject) -> Check {
        Check {
            subject,
            verdict: self.verdict,
            ours: self.ours,
            theirs: self.theirs,
            advice: self.advice,
        }
    }
}

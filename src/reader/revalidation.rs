//! Asking a site whether a cached page or script has changed, and what a 304 may then alter.

use http::HeaderMap;

use super::answer::HopContext;
use super::cache::CachedAnswer;
use crate::store::pages::Validators;

pub const NOT_MODIFIED: u16 = 304;

/// The validators to send. With none, the request is an ordinary download.
pub fn conditions(stale: Option<&CachedAnswer>) -> Validators {
    stale
        .map(|stale| stale.answer.facts.validators.clone())
        .unwrap_or_default()
}

/// Applies a 304's headers. They renew the validators and can add restrictions, but the text keeps
/// the expiry of its download.
pub fn confirm(mut stale: CachedAnswer, headers: &HeaderMap, context: &HopContext) -> CachedAnswer {
    let sent = super::answer::validators(headers);
    let known = &mut stale.answer.facts.validators;
    known.etag = sent.etag.or(known.etag.take());
    known.last_modified = sent.last_modified.or(known.last_modified.take());
    stale
        .answer
        .restrict(context.header_signals(headers), context);
    stale
}

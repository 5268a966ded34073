//! Files that are no pages: sitemaps, and a rendered page's scripts and data. They take the same door.
#![expect(
    clippy::disallowed_methods,
    reason = "the browser is handed sealed source here"
)]

use http::{HeaderMap, HeaderValue, header};
use url::Url;

use super::answer::{Answer, Context, plain_body, validators};
use super::cache::{Dated, Lookup, Slot};
use super::gate::{Cleared, Extras, redirect};
use super::hop::confirm;
use super::{Engine, ReadRequest, settle};
use crate::error::Result;
use crate::extract::Document;
use crate::outcome::Cause;
use crate::protocols::headers;
use crate::protocols::signals::Signals;
use crate::reader::lease::Stop;
use crate::reader::net::Resource;
use crate::reader::net::Response;

/// A file that its site delivered with a 2xx status.
pub struct Download {
    /// After redirects.
    pub url: Url,
    pub status: u16,
    /// A script from the cache has only its Content-Type.
    pub headers: HeaderMap,
    /// Without its Content-Encoding.
    pub body: Vec<u8>,
    /// What its headers and its site's robots.txt say about its use.
    pub signals: Signals,
    /// It cost the site no request.
    pub cached: bool,
}

enum Step {
    Done(Download),
    Redirect(Url),
}

impl Engine {
    /// Downloads a file. It costs no quota, and only scripts are cached.
    pub(crate) async fn download(
        &self,
        url: &Url,
        ask: &ReadRequest,
        resource: Resource,
    ) -> Result<Result<Download, Cause>> {
        settle(Box::pin(self.follow_file(url, ask, resource)).await)
    }

    async fn follow_file(
        &self,
        url: &Url,
        ask: &ReadRequest,
        resource: Resource,
    ) -> Result<Download, Stop> {
        let (mut url, profile) = (url.clone(), ask.profile);
        url.set_fragment(None);
        let (mut redirects, mut retries) = (0, ask.retries);
        loop {
            let cleared = self.clear(self.0.net.screen(&url).await?, ask).await?;
            // A sitemap's text goes nowhere, so no preference about AI use bars it.
            let site = if resource == Resource::Sitemap {
                Signals::default()
            } else {
                cleared.signals(profile)?
            };
            let context = Context {
                url: url.clone(),
                profile,
                tokens: self.bot(profile).tokens.clone(),
                site,
            };
            let step = match resource {
                Resource::Script => self.script(&cleared, &context, ask).await,
                _ => {
                    self.step(
                        self.request(&cleared, ask, resource, &Extras::default())
                            .await?,
                        &context,
                    )
                    .await
                }
            };
            match step {
                Ok(Step::Done(download)) => return Ok(download),
                Ok(Step::Redirect(_)) if redirects == profile.max_redirects => {
                    return Err(Cause::TooManyRedirects { limit: redirects }.into());
                }
                Ok(Step::Redirect(target)) => (url, redirects) = (target, redirects + 1),
                Err(Stop::Page(Cause::Status { status: 429 | 503 })) if retries > 0 => retries -= 1,
                Err(stop) => return Err(stop),
            }
        }
    }

    async fn step(&self, response: Response, context: &Context) -> Result<Step, Stop> {
        if let Some(target) = redirect(&response, &context.url)? {
            return Ok(Step::Redirect(target));
        }
        let (status, headers, limit) = (
            response.status,
            response.headers.clone(),
            context.profile.max_bytes,
        );
        let refusal = context.refusal(&response);
        let body = match (
            self.0
                .parsers
                .run(move || plain_body(response, limit))
                .await?,
            refusal,
        ) {
            (Err(challenge @ Cause::Challenge { .. }), _) => return Err(challenge.into()),
            (_, Some(cause)) | (Err(cause), None) => return Err(cause.into()),
            (Ok(body), None) if body.len() > limit => return Err(Cause::TooLarge { limit }.into()),
            (Ok(body), None) => body,
        };
        let signals = context.header_signals(&headers).and(context.site);
        Ok(Step::Done(Download {
            url: context.url.clone(),
            status,
            headers,
            body,
            signals,
            cached: false,
        }))
    }

    async fn script(
        &self,
        cleared: &Cleared,
        context: &Context,
        ask: &ReadRequest,
    ) -> Result<Step, Stop> {
        let mut slot = match self.look_up(context, Resource::Script, ask).await? {
            Some(Lookup::Fresh(dated)) => return Ok(stored_script(*dated, context, true)?),
            Some(Lookup::Claimed(slot)) => Some(slot),
            None => None,
        };
        let last = slot
            .as_mut()
            .and_then(|slot| slot.last.take())
            .map(|(last, _)| last);
        let last = last.filter(|last| last.answer.sealed.is_some());
        let validators = last
            .as_ref()
            .map(|last| last.answer.facts.validators.clone())
            .unwrap_or_default();
        let response = self
            .request(
                cleared,
                ask,
                Resource::Script,
                &Extras {
                    validators,
                    charge: None,
                },
            )
            .await?;
        let now = response.at;
        let Some(slot) = slot else {
            return self.step(response, context).await;
        };
        let dated = match last {
            Some(last) if response.status == 304 => confirm(last, &response, context),
            _ => self.script_to_keep(response, context, &slot).await?,
        };
        self.keep(&slot, &dated.answer, now, dated.expires_at)
            .await?;
        Ok(stored_script(dated, context, false)?)
    }

    async fn script_to_keep(
        &self,
        response: Response,
        context: &Context,
        slot: &Slot,
    ) -> Result<Dated> {
        let (mut answer, expires_at) = (Answer::default(), slot.expiry(response.at));
        answer.facts.status = Some(response.status);
        match settle(self.step(response, context).await)? {
            Ok(Step::Redirect(target)) => answer.facts.redirect = Some(target),
            Ok(Step::Done(file)) => {
                let charset = headers::charset(&file.headers).unwrap_or_default();
                let encoding = encoding_rs::Encoding::for_label(charset.as_bytes())
                    .unwrap_or(encoding_rs::UTF_8);
                let source = encoding.decode(&file.body).0.into_owned();
                answer.facts.media_type = headers::media_type(&file.headers);
                answer.facts.validators = validators(&file.headers);
                let own = context.header_signals(&file.headers);
                answer.sealed = Some(context.seal(Document::default(), Some(source), own));
            }
            Err(cause) => answer.facts.cause = Some(cause),
        }
        Ok(Dated { answer, expires_at })
    }
}

fn stored_script(dated: Dated, context: &Context, cached: bool) -> Result<Step, Cause> {
    let Answer { facts, sealed, .. } = dated.answer;
    if let Some(target) = facts.redirect {
        return Ok(Step::Redirect(target));
    }
    let sealed = sealed.ok_or(facts.cause.unwrap_or(Cause::NoText))?;
    let media_type = facts.media_type.unwrap_or_else(|| "text/javascript".into());
    let content_type = HeaderValue::try_from(format!("{media_type}; charset=utf-8"));
    Ok(Step::Done(Download {
        url: context.url.clone(),
        status: 200,
        headers: content_type
            .map(|value| (header::CONTENT_TYPE, value))
            .into_iter()
            .collect(),
        body: sealed.for_browser().unwrap_or_default().into(),
        signals: sealed.own_signals().and(context.site),
        cached,
    }))
}

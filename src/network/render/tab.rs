//! The browser's one tab.

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use chromiumoxide::cdp::browser_protocol::emulation::{SetScriptExecutionDisabledParams, SetUserAgentOverrideParams};
use chromiumoxide::cdp::browser_protocol::fetch;
use chromiumoxide::cdp::browser_protocol::page::{CreateIsolatedWorldParams, FrameId, NavigateParams};
use chromiumoxide::cdp::browser_protocol::target::{
    AttachToTargetParams, CreateBrowserContextParams, CreateTargetParams, SessionId,
};
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, TerminateExecutionParams};
use serde_json::Value;
use url::Url;

use super::pipe::{Fault, Pipe};

/// A desktop's width, and tall, because some pages build only what is in view and nothing scrolls.
const WINDOW: (i64, i64) = (1280, 2400);
/// The largest page that is taken from the browser, in characters: twice what may be downloaded.
pub const MAX_HTML: usize = 10 << 20;

pub struct Tab<'a> {
    pipe: &'a Pipe,
    session: SessionId,
    frame: FrameId,
}

impl<'a> Tab<'a> {
    /// An empty, off-the-record tab, all of whose requests wait for our answer.
    pub async fn open(pipe: &'a Pipe, user_agent: &str) -> Result<Self, Fault> {
        // On the browser, because a tab's own interception misses its workers and pop-ups.
        pipe.call(None, fetch::EnableParams::default()).await?;
        let context = Some(pipe.call(None, CreateBrowserContextParams::default()).await?.browser_context_id);
        let deny = SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny);
        pipe.call(None, SetDownloadBehaviorParams { browser_context_id: context.clone(), ..deny }).await?;

        let blank = CreateTargetParams {
            browser_context_id: context,
            width: Some(WINDOW.0),
            height: Some(WINDOW.1),
            ..CreateTargetParams::new("about:blank")
        };
        let target_id = pipe.call(None, blank).await?.target_id;
        // A tab's main frame has the tab's id.
        let frame = FrameId::new(target_id.inner());
        let session = pipe.call(None, AttachToTargetParams { target_id, flatten: Some(true) }).await?.session_id;
        let tab = Self { pipe, session, frame };
        tab.call(SetUserAgentOverrideParams::new(user_agent)).await?;
        Ok(tab)
    }

    /// Returns when the page has replaced the empty one, long before it has loaded.
    pub async fn go_to(&self, url: &Url) -> Result<(), Fault> {
        self.call(NavigateParams::new(url.as_str()))
            .await?
            .error_text
            .map_or(Ok(()), |error| Err(Fault::Refused(error)))
    }

    /// A cheap value that changes with the page's text. `None` while the tab is between documents.
    pub async fn measure(&self) -> Option<String> {
        self.evaluate(format!("({}).measure()", include_str!("page.js"))).await
    }

    /// The page as it stands, cut just past [`MAX_HTML`].
    pub async fn html(&self) -> Option<String> {
        self.evaluate(format!("({}).html({})", include_str!("page.js"), MAX_HTML + 1)).await
    }

    /// Breaks off the script that is running, and lets no other start.
    pub async fn stop_scripts(&self) {
        self.pipe.send(Some(&self.session), SetScriptExecutionDisabledParams::new(true)).await;
        self.pipe.send(Some(&self.session), TerminateExecutionParams::default()).await;
    }

    /// Runs in a world of its own, whose functions the page cannot replace.
    async fn evaluate(&self, expression: String) -> Option<String> {
        let world = CreateIsolatedWorldParams::new(self.frame.clone());
        let world = self.call(CreateIsolatedWorldParams { world_name: Some("wellread".into()), ..world }).await.ok()?;
        let question =
            EvaluateParams { context_id: Some(world.execution_context_id), ..EvaluateParams::new(expression) };
        match self.call(question).await.ok()?.result.value? {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    async fn call<C: Command>(&self, command: C) -> Result<C::Response, Fault> {
        self.pipe.call(Some(&self.session), command).await
    }
}

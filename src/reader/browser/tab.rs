//! The browser's one tab.

use serde_json::{Value, json};
use url::Url;

use super::pipe::{Pipe, PipeError};

/// A desktop's width, and tall, because some pages build only what is in view and nothing scrolls.
const WINDOW_WIDTH: u32 = 1280;
const WINDOW_HEIGHT: u32 = 2400;
/// The largest page that is taken from the browser, in characters: twice what may be downloaded.
pub const MAX_HTML: usize = 10 << 20;

/// The functions that measure and take the page.
const PAGE_JS: &str = include_str!("page.js");

pub struct Tab<'a> {
    pipe: &'a Pipe,
    session: String,
    frame: Value,
}

impl<'a> Tab<'a> {
    /// An empty, off-the-record tab, all of whose requests wait for our answer.
    pub async fn open(pipe: &'a Pipe, user_agent: &str) -> Result<Self, PipeError> {
        // On the browser, because a tab's own interception misses its workers and pop-ups.
        let browser = |method, params| pipe.call::<Value>(None, method, params);
        browser("Fetch.enable", json!({})).await?;
        let context =
            browser("Target.createBrowserContext", json!({})).await?["browserContextId"].take();
        browser(
            "Browser.setDownloadBehavior",
            json!({"behavior": "deny", "browserContextId": context}),
        )
        .await?;

        let blank = json!({
            "url": "about:blank",
            "browserContextId": context,
            "width": WINDOW_WIDTH,
            "height": WINDOW_HEIGHT,
        });
        let target = browser("Target.createTarget", blank).await?["targetId"].take();
        let mut attached = browser(
            "Target.attachToTarget",
            json!({"targetId": target, "flatten": true}),
        )
        .await?;
        let session = serde_json::from_value(attached["sessionId"].take())?;
        // A tab's main frame has the tab's id.
        let tab = Self {
            pipe,
            session,
            frame: target,
        };
        tab.call(
            "Emulation.setUserAgentOverride",
            json!({"userAgent": user_agent}),
        )
        .await?;
        Ok(tab)
    }

    /// Returns when the page has replaced the empty one, long before it has loaded.
    pub async fn go_to(&self, url: &Url) -> Result<(), PipeError> {
        let reply = self.call("Page.navigate", json!({"url": url})).await?;
        match reply["errorText"].as_str() {
            Some(error) => Err(PipeError::Refused(error.into())),
            None => Ok(()),
        }
    }

    /// A cheap value that changes with the page's text. `None` while the tab is between documents.
    pub async fn measure(&self) -> Option<String> {
        self.evaluate(format!("({PAGE_JS}).measure()")).await
    }

    /// The page as it stands, cut just past [`MAX_HTML`].
    pub async fn html(&self) -> Option<String> {
        self.evaluate(format!("({PAGE_JS}).html({})", MAX_HTML + 1))
            .await
    }

    /// Breaks off the script that is running, and lets no other start.
    pub async fn stop_scripts(&self) {
        self.pipe
            .send(
                Some(&self.session),
                "Emulation.setScriptExecutionDisabled",
                json!({"value": true}),
            )
            .await;
        self.pipe
            .send(Some(&self.session), "Runtime.terminateExecution", json!({}))
            .await;
    }

    /// Runs in a world of its own, whose functions the page cannot replace.
    async fn evaluate(&self, expression: String) -> Option<String> {
        let world = json!({"frameId": self.frame, "worldName": "wellread"});
        let world = self.call("Page.createIsolatedWorld", world).await.ok()?;
        let question = json!({"expression": expression, "contextId": world["executionContextId"]});
        let mut reply = self.call("Runtime.evaluate", question).await.ok()?;
        match reply.pointer_mut("/result/value")?.take() {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    async fn call(&self, method: &str, params: Value) -> Result<Value, PipeError> {
        self.pipe.call(Some(&self.session), method, params).await
    }
}

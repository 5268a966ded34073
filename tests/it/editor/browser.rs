//! One tab of a real Chromium, driven with real key presses and clicks.

use chromiumoxide::cdp::browser_protocol::emulation::SetDeviceMetricsOverrideParams;
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType, InsertTextParams};
use chromiumoxide::{BrowserConfig, Page};
use futures_util::StreamExt;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use wellread::internals::render::find_chromium;

use crate::support::{skip, until};

pub const CONTROL: i64 = 2;

/// Notes each uncaught error and each refusal by the Content-Security-Policy, across reloads.
const WATCH: &str = "const note = (what) => sessionStorage.faults = (sessionStorage.faults ?? '') + what + '; ';
    addEventListener('error', (event) => note(event.message));
    addEventListener('unhandledrejection', (event) => note(event.reason));
    addEventListener('securitypolicyviolation', (event) => note(event.violatedDirective));";

pub struct Browser {
    page: Page,
    chromium: chromiumoxide::Browser,
    runtime: Runtime,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Option<Self> {
        let path = find_chromium(&Default::default()).inspect_err(|lack| skip(lack)).ok()?;
        let (profile, runtime) = (tempfile::tempdir().unwrap(), Runtime::new().unwrap());
        let patience = std::time::Duration::from_secs(120);
        let mut config = BrowserConfig::builder()
            .chrome_executable(path)
            .user_data_dir(&profile)
            .new_headless_mode()
            .launch_timeout(patience)
            .request_timeout(patience)
            .args(["disable-gpu", "disable-component-update", "no-proxy-server"])
            .arg(("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if rustix::process::geteuid().is_root() {
            config = config.no_sandbox();
        }
        let (chromium, page) = runtime.block_on(async {
            let (chromium, handler) = chromiumoxide::Browser::launch(config.build().unwrap()).await.unwrap();
            tokio::spawn(handler.for_each(async |_| ()));
            let page = chromium.new_page("about:blank").await.unwrap();
            page.evaluate_on_new_document(format!("{{ {WATCH} }}")).await.unwrap();
            (chromium, page)
        });
        let browser = Self { page, chromium, runtime, _profile: profile };
        browser.resize(1280, 800);
        Some(browser)
    }

    pub fn resize(&self, width: i64, height: i64) {
        self.runtime.block_on(self.page.execute(SetDeviceMetricsOverrideParams::new(width, height, 1, false))).unwrap();
    }

    pub fn open(&self, url: &str) {
        self.runtime.block_on(self.page.goto(url)).unwrap();
    }

    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        let result = self.runtime.block_on(self.page.evaluate_expression(script));
        result.unwrap_or_else(|error| panic!("{script}: {error}")).value().cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let is_met = || self.runtime.block_on(self.page.evaluate_expression(format!("!!({condition})")));
        until(condition, || is_met().ok().filter(|result| result.value() == Some(&true.into())));
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().into()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let clicked = self.runtime.block_on(async { self.page.find_element(selector).await?.click().await.map(drop) });
        clicked.unwrap_or_else(|error| panic!("{selector}: {error}"));
    }

    /// Enters text where the focus is.
    pub fn write(&self, text: &str) {
        self.runtime.block_on(self.page.execute(InsertTextParams::new(text))).unwrap();
    }

    pub fn press(&self, name: &str, modifiers: i64) {
        let key = chromiumoxide::keys::get_key_definition(name).unwrap();
        for kind in [DispatchKeyEventType::KeyDown, DispatchKeyEventType::KeyUp] {
            let mut event = DispatchKeyEventParams::new(kind);
            (event.key, event.code) = (Some(key.key.into()), Some(key.code.into()));
            (event.windows_virtual_key_code, event.modifiers) = (Some(key.key_code), Some(modifiers));
            event.text = key.text.map(Into::into);
            self.runtime.block_on(self.page.execute(event)).unwrap();
        }
    }

    #[track_caller]
    pub fn assert_no_faults(&self) {
        assert_eq!(self.eval("sessionStorage.faults ?? ''"), "");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.runtime.block_on(async {
            let _ = self.chromium.close().await;
            let _ = self.chromium.wait().await;
        });
    }
}

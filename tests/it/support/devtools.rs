//! A headless Chromium that reaches loopback alone, and the DevTools Protocol on its pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::skip;

const PATIENCE: Duration = Duration::from_secs(120);
const NAMES: [&str; 4] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
];
const FLAGS: [&str; 11] = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-quic",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Chromium {
    process: Child,
    pipe: Mutex<Pipe>,
    _profile: TempDir,
}

struct Pipe {
    commands: ChildStdin,
    replies: Receiver<Value>,
    last_id: u64,
}

impl Chromium {
    /// Says that the test is skipped if there is none.
    pub fn start() -> Option<Self> {
        let Some(program) = NAMES.iter().find_map(|name| which::which(name).ok()) else {
            skip("Chromium is not installed");
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        // Chromium reads commands from descriptor 3, and answers on 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
            ])
            .arg(program)
            .args(FLAGS)
            .args(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            )
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let output = BufReader::new(process.stdout.take().unwrap());
        let (heard, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let messages = output.split(0).map_while(Result::ok);
            let messages =
                messages.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
            messages
                .filter(|message| message["id"].is_u64())
                .try_for_each(|reply| heard.send(reply))
        });
        let pipe = Pipe {
            commands: process.stdin.take().unwrap(),
            replies,
            last_id: 0,
        };
        Some(Self {
            process,
            pipe: Mutex::new(pipe),
            _profile: profile,
        })
    }

    /// Opens an empty tab, and gives its session.
    pub fn new_tab(&self) -> String {
        let tab = self
            .call(None, "Target.createTarget", json!({"url": "about:blank"}))
            .unwrap();
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        let attached = self.call(None, "Target.attachToTarget", attach).unwrap();
        attached["sessionId"].as_str().unwrap().into()
    }

    /// Runs a command in a tab's session, or else in the browser itself.
    pub fn call(
        &self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<Value, String> {
        let mut pipe = self.pipe.lock().map_err(|error| error.to_string())?;
        pipe.last_id += 1;
        let id = pipe.last_id;
        let mut command = json!({"id": id, "method": method, "params": params});
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        write!(pipe.commands, "{command}\0").map_err(|error| error.to_string())?;
        loop {
            let mut reply = pipe
                .replies
                .recv_timeout(PATIENCE)
                .map_err(|error| format!("{method}: {error}"))?;
            if reply["id"] == id {
                return match reply.get("error") {
                    Some(error) => Err(format!("{method}: {error}")),
                    None => Ok(reply["result"].take()),
                };
            }
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        if self.call(None, "Browser.close", json!({})).is_err() {
            self.process.kill().ok();
        }
        self.process.wait().ok();
    }
}

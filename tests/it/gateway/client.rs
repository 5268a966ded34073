//! An MCP client on the standard input and output of `wellread mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, ExitStatus, Stdio};

use serde_json::{Value, json};

use crate::support::Bot;

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    asked: u64,
}

/// A tool's result.
#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub data: Value,
    pub failed: bool,
}

impl Answer {
    pub fn of(result: &Value) -> Self {
        let text = result["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("no text in {result}"))
            .to_owned();
        Self {
            text,
            data: result["structuredContent"].clone(),
            failed: result["isError"] == true,
        }
    }

    /// Whether either form of it holds these words.
    pub fn holds(&self, words: &str) -> bool {
        self.text.contains(words) || self.data.to_string().contains(words)
    }
}

pub fn hello() -> Value {
    json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } })
}

impl Client {
    pub fn start(bot: &Bot) -> Self {
        Self::start_with(bot, &[])
    }

    pub fn start_with(bot: &Bot, flags: &[&str]) -> Self {
        let mut command = bot.command(&[&["mcp"], flags].concat());
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut client = Self {
            replies: BufReader::new(server.stdout.take().unwrap()),
            server,
            asked: 0,
        };
        client.ask("initialize", hello());
        client.write(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    pub fn write(&mut self, line: impl std::fmt::Display) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.asked += 1;
        self.write(
            json!({ "jsonrpc": "2.0", "id": self.asked, "method": method, "params": params }),
        );
        self.asked
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("the server wrote {line:?}"))
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        std::iter::repeat_with(|| self.receive())
            .find(|reply| reply["id"] == id)
            .unwrap()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        Answer::of(
            &self.ask(
                "tools/call",
                json!({ "name": tool, "arguments": arguments }),
            )["result"],
        )
    }

    pub fn fetch(&mut self, url: &str) -> Answer {
        self.call("web_fetch", json!({ "url": url }))
    }

    /// Closes the server's standard input, and waits for it to end.
    pub fn close(&mut self) -> ExitStatus {
        self.server.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

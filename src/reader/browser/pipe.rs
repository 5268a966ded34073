//! The Chrome DevTools Protocol, carried over a pipe.
//!
//! The crates that speak it need a debugging port, which has no password: any local program could
//! drive the browser through it and read the signing keys as a `file:` address. A dozen commands
//! are used, so they are written as JSON.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};

/// Above the largest page that is taken from the browser, however it is escaped.
const MAX_MESSAGE: u64 = 64 << 20;
/// Messages that may wait in each direction. A page that floods us is held up, and our memory stays
/// flat.
const BACKLOG: usize = 4;
const READ_BUFFER: usize = 64 << 10;

/// Our ends of Chromium's two pipes.
pub struct Streams {
    pub input: ChildStdin,
    pub output: ChildStdout,
}

/// A command on its way to the browser.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Command<'a> {
    id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
    method: &'a str,
    params: Value,
}

/// What the browser sends: the reply to the command of this `id`, or else an event.
#[derive(Deserialize)]
struct Message {
    id: Option<u64>,
    #[serde(default)]
    result: Value,
    error: Option<Refusal>,
    #[serde(default)]
    method: String,
    #[serde(default)]
    params: Value,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// A message that is no reply.
pub struct Event {
    pub method: String,
    pub params: Value,
}

pub type Events = mpsc::Receiver<Event>;

#[derive(Debug, thiserror::Error)]
pub enum PipeError {
    #[error("the browser ended")]
    Closed,
    #[error("it made a message of more than {} MB", MAX_MESSAGE >> 20)]
    TooLarge,
    #[error("the browser answered: {0}")]
    Refused(String),
    #[error("the browser's answer cannot be understood")]
    Garbled(#[from] serde_json::Error),
}

#[derive(Default)]
struct Calls {
    made: u64,
    waiting: HashMap<u64, oneshot::Sender<Message>>,
}

/// Sends commands, and matches replies to them.
pub struct Pipe {
    outgoing: mpsc::Sender<Vec<u8>>,
    calls: Arc<Mutex<Calls>>,
}

impl Pipe {
    /// Messages move while the returned future is polled. It ends when the pipe does.
    pub fn new(streams: Streams) -> (Self, Events, impl Future<Output = PipeError>) {
        let (outgoing, to_write) = mpsc::channel(BACKLOG);
        let (heard, events) = mpsc::channel(BACKLOG);
        let calls = Arc::<Mutex<Calls>>::default();
        let pipe = Self {
            outgoing,
            calls: calls.clone(),
        };
        let pump = async move {
            tokio::select! {
                () = write(streams.input, to_write) => PipeError::Closed,
                fault = read(streams.output, &calls, heard) => fault,
            }
        };
        (pipe, events, pump)
    }

    /// Runs a command in a tab's session, or else in the browser itself.
    pub async fn call<T: DeserializeOwned>(
        &self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<T, PipeError> {
        let (reply, replied) = oneshot::channel();
        self.submit(session, method, params, Some(reply)).await?;
        let message = replied.await.map_err(|_| PipeError::Closed)?;
        match message.error {
            Some(refusal) => Err(PipeError::Refused(refusal.message)),
            None => Ok(serde_json::from_value(message.result)?),
        }
    }

    /// Sends a command whose result does not matter. If the pipe is broken, its future says so.
    pub async fn send(&self, session: Option<&str>, method: &str, params: Value) {
        self.submit(session, method, params, None).await.ok();
    }

    async fn submit(
        &self,
        session_id: Option<&str>,
        method: &str,
        params: Value,
        reply: Option<oneshot::Sender<Message>>,
    ) -> Result<(), PipeError> {
        let id = {
            let mut calls = lock(&self.calls);
            calls.made += 1;
            let id = calls.made;
            calls.waiting.extend(reply.map(|reply| (id, reply)));
            id
        };
        let mut message = serde_json::to_vec(&Command {
            id,
            session_id,
            method,
            params,
        })?;
        message.push(0);
        self.outgoing
            .send(message)
            .await
            .map_err(|_| PipeError::Closed)
    }
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn write(mut input: ChildStdin, mut messages: mpsc::Receiver<Vec<u8>>) {
    while let Some(message) = messages.recv().await
        && input.write_all(&message).await.is_ok()
    {}
}

/// Hands each message, which ends with a zero byte, to its caller or to `events`.
async fn read(output: ChildStdout, calls: &Mutex<Calls>, events: mpsc::Sender<Event>) -> PipeError {
    let mut output = BufReader::with_capacity(READ_BUFFER, output);
    loop {
        let mut message = Vec::new();
        let size = (&mut output)
            .take(MAX_MESSAGE)
            .read_until(0, &mut message)
            .await
            .unwrap_or(0);
        if message.pop() != Some(0) {
            return if size as u64 == MAX_MESSAGE {
                PipeError::TooLarge
            } else {
                PipeError::Closed
            };
        }
        match serde_json::from_slice(&message) {
            Ok(reply @ Message { id: Some(id), .. }) => {
                if let Some(caller) = lock(calls).waiting.remove(&id) {
                    caller.send(reply).ok();
                }
            }
            Ok(Message { method, params, .. }) => drop(events.send(Event { method, params }).await),
            Err(error) => tracing::debug!("a message from the browser was passed over: {error}"),
        }
    }
}

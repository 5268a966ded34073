//! chromiumoxide's commands and events, carried over a pipe.
//!
//! The crate's own transport needs a debugging port, which has no password: any local program could drive the
//! browser through it and read the signing keys as a `file:` address.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::target::SessionId;
use chromiumoxide::types::{CallId, CdpJsonEventMessage as Event, Message, MethodCall, Response};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};

/// Above the largest page that is taken from the browser, however it is escaped.
const MAX_MESSAGE: u64 = 64 << 20;
/// Messages that may wait in each direction. A page that floods us is held up, and our memory stays flat.
const BACKLOG: usize = 4;

pub struct Streams {
    pub input: ChildStdin,
    pub output: ChildStdout,
}

pub type Events = mpsc::Receiver<Event>;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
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
    made: usize,
    waiting: HashMap<CallId, oneshot::Sender<Response>>,
}

pub struct Pipe {
    outgoing: mpsc::Sender<Vec<u8>>,
    calls: Arc<Mutex<Calls>>,
}

impl Pipe {
    /// Messages move while the returned future is polled. It ends when the pipe does.
    pub fn new(streams: Streams) -> (Self, Events, impl Future<Output = Fault>) {
        let (outgoing, to_write) = mpsc::channel(BACKLOG);
        let (heard, events) = mpsc::channel(BACKLOG);
        let calls = Arc::<Mutex<Calls>>::default();
        let pipe = Self { outgoing, calls: calls.clone() };
        let pump = async move {
            tokio::select! {
                () = write(streams.input, to_write) => Fault::Closed,
                fault = read(streams.output, &calls, heard) => fault,
            }
        };
        (pipe, events, pump)
    }

    /// Runs a command in a tab's session, or else in the browser itself.
    pub async fn call<C: Command>(&self, session: Option<&SessionId>, command: C) -> Result<C::Response, Fault> {
        let (reply, replied) = oneshot::channel();
        self.submit(session, command, Some(reply)).await?;
        let response = replied.await.map_err(|_| Fault::Closed)?;
        match response.error {
            Some(error) => Err(Fault::Refused(error.message)),
            None => Ok(C::response_from_value(response.result.unwrap_or_default())?),
        }
    }

    /// Sends a command whose result does not matter. If the pipe is broken, its future says so.
    pub async fn send(&self, session: Option<&SessionId>, command: impl Command) {
        self.submit(session, command, None).await.ok();
    }

    async fn submit(
        &self,
        session: Option<&SessionId>,
        command: impl Command,
        reply: Option<oneshot::Sender<Response>>,
    ) -> Result<(), Fault> {
        let id = {
            let mut calls = lock(&self.calls);
            calls.made += 1;
            let id = CallId::new(calls.made);
            calls.waiting.extend(reply.map(|reply| (id, reply)));
            id
        };
        let session_id = session.map(|session| session.inner().clone());
        let call = MethodCall { id, method: command.identifier(), session_id, params: serde_json::to_value(command)? };
        let mut message = serde_json::to_vec(&call)?;
        message.push(0);
        self.outgoing.send(message).await.map_err(|_| Fault::Closed)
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

async fn read(output: ChildStdout, calls: &Mutex<Calls>, events: mpsc::Sender<Event>) -> Fault {
    let mut output = BufReader::with_capacity(64 << 10, output);
    loop {
        let mut message = Vec::new();
        let size = (&mut output).take(MAX_MESSAGE).read_until(0, &mut message).await.unwrap_or(0);
        if message.pop() != Some(0) {
            return if size as u64 == MAX_MESSAGE { Fault::TooLarge } else { Fault::Closed };
        }
        match serde_json::from_slice(&message) {
            Ok(Message::Response(response)) => {
                if let Some(caller) = lock(calls).waiting.remove(&response.id) {
                    caller.send(response).ok();
                }
            }
            Ok(Message::Event(event)) => drop(events.send(event).await),
            Err(error) => tracing::debug!("a message from the browser was passed over: {error}"),
        }
    }
}

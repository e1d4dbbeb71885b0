//! The DevTools protocol over a pair of pipes: JSON messages, each ended by a zero byte.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::Error;

pub struct Connection {
    requests: PipeWriter,
    messages: Receiver<Value>,
    last_id: u64,
    /// The tab to which calls go; the browser itself until one is attached.
    pub session: Option<String>,
    /// The events that have arrived and that nobody has taken yet.
    pub events: Vec<Value>,
    pub limit: Duration,
}

impl Connection {
    pub fn new(requests: PipeWriter, replies: PipeReader, limit: Duration) -> Connection {
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            for bytes in BufReader::new(replies).split(0).map_while(Result::ok) {
                let Ok(message) = serde_json::from_slice(&bytes) else { continue };
                if sender.send(message).is_err() {
                    break;
                }
            }
        });
        Connection { requests, messages, last_id: 0, session: None, events: Vec::new(), limit }
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, Error> {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method });
        request["params"] = parameters;
        if let Some(session) = &self.session {
            request["sessionId"] = json!(session);
        }
        self.requests.write_all(format!("{request}\0").as_bytes()).map_err(|_| Error::Crashed)?;
        let deadline = Instant::now() + self.limit;
        loop {
            let mut message = self.receive(deadline)?;
            if message["id"] == self.last_id {
                return match message["error"]["message"].as_str() {
                    Some(problem) => Err(Error::Reported(format!("{method}: {problem}"))),
                    None => Ok(message["result"].take()),
                };
            }
            self.events.push(message);
        }
    }

    /// Waits until `events` holds one that is `wanted`.
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Result<(), Error> {
        let deadline = Instant::now() + self.limit;
        while !self.events.iter().any(&wanted) {
            let message = self.receive(deadline)?;
            self.events.push(message);
        }
        Ok(())
    }

    fn receive(&self, deadline: Instant) -> Result<Value, Error> {
        match self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(message) if message["method"] == "Inspector.targetCrashed" => Err(Error::Crashed),
            Ok(message) => Ok(message),
            Err(RecvTimeoutError::Timeout) => Err(Error::TimedOut(self.limit)),
            Err(RecvTimeoutError::Disconnected) => Err(Error::Crashed),
        }
    }
}

//! An HTTP server on the loopback interface that can misbehave.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Whole,
    /// Sends half of the body, then hangs up.
    CutOff,
    /// Sends half of the body, and the rest on [`Server::resume`].
    Stall,
    /// Answers 503 this many times, and then sends the whole.
    Busy(u32),
}

#[derive(Default)]
struct State {
    files: HashMap<String, (Vec<u8>, Manner)>,
    stalled: Vec<(TcpStream, Vec<u8>)>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
    requests: Receiver<()>,
}

impl Server {
    pub fn new() -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let (sender, requests) = mpsc::channel();
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut state = shared.lock().unwrap();
                let _ = sender.send(());
                let _ = state.answer(stream);
            }
        });
        Server { url, state, requests }
    }

    pub fn serve(&self, path: &str, body: impl Into<Vec<u8>>, manner: Manner) {
        self.state.lock().unwrap().files.insert(path.to_owned(), (body.into(), manner));
    }

    pub fn wait_for_request(&self) {
        self.requests.recv_timeout(Duration::from_secs(120)).expect("no request came");
    }

    /// How many have come since this was last asked.
    pub fn new_requests(&self) -> usize {
        self.requests.try_iter().count()
    }

    pub fn resume(&self) {
        for (mut stream, rest) in self.state.lock().unwrap().stalled.drain(..) {
            let _ = stream.write_all(&rest);
        }
    }
}

impl State {
    fn answer(&mut self, mut stream: TcpStream) -> std::io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let Some((body, manner)) = self.files.get_mut(path) else {
            return stream.write_all(b"HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n");
        };
        if let Manner::Busy(times) = *manner {
            *manner = if times > 1 { Manner::Busy(times - 1) } else { Manner::Whole };
            return stream.write_all(b"HTTP/1.0 503 Busy\r\nContent-Length: 0\r\n\r\n");
        }
        write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len())?;
        let (now, later) = body.split_at(body.len() / if *manner == Manner::Whole { 1 } else { 2 });
        stream.write_all(now)?;
        if *manner == Manner::Stall {
            self.stalled.push((stream, later.to_vec()));
        }
        Ok(())
    }
}

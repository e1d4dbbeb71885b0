//! One headless Chromium with one tab.

use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use command_fds::{CommandFdExt, FdMapping};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::devtools::Connection;
use crate::{Error, find_browser};

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // The caller's limit ends a slow shader, so that it can say which one that was.
    "--disable-gpu-watchdog",
    "--disable-gpu-shader-disk-cache",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-extensions",
    "--disable-breakpad",
    // Nothing leaves the machine.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

const DEFAULT_LIMIT: Duration = Duration::from_secs(120);
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');

pub struct Browser {
    // Fields are dropped in order: the processes end before their profile is removed.
    connection: Connection,
    _child: process::Guard,
    _profile: process::Scratch,
}

impl Browser {
    pub fn launch() -> Result<Browser, Error> {
        let program = find_browser()?;
        let profile = process::Scratch::new()?;
        let log = profile.path().join("log");
        let (their_requests, requests) = std::io::pipe()?;
        let (replies, their_replies) = std::io::pipe()?;

        let mut command = Command::new(&program);
        command
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            // As root, Chromium does not start with its sandbox.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg("about:blank")
            // What it writes outside its profile is removed with the profile.
            .current_dir(profile.path())
            // It puts a socket there, whose path may have only about 100 bytes.
            .env("TMPDIR", ".")
            .envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|key| (key, profile.path())))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?)
            .fd_mappings(vec![
                FdMapping { parent_fd: their_requests.into(), child_fd: 3 },
                FdMapping { parent_fd: their_replies.into(), child_fd: 4 },
            ])
            .expect("the two descriptors differ");
        let failed = |problem: &dyn std::fmt::Display| {
            let said = std::fs::read_to_string(&log).unwrap_or_default();
            let last = said.lines().last().map(|line| format!(" ({line})")).unwrap_or_default();
            Error::Unavailable(format!("{} did not start: {problem}{last}", program.display()))
        };
        let child = process::Guard::spawn(command).map_err(|error| failed(&error))?;
        let mut connection = Connection::new(requests, replies, DEFAULT_LIMIT);
        attach(&mut connection).map_err(|error| failed(&error))?;
        Ok(Browser { connection, _child: child, _profile: profile })
    }

    /// How long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.connection.limit = limit;
    }

    /// Calls any method of the DevTools protocol on the tab.
    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, Error> {
        self.connection.call(method, parameters)
    }

    /// Shows a local file, and waits for its `load` event. Earlier console errors are forgotten.
    pub fn open(&mut self, file: &Path) -> Result<(), Error> {
        let path = file.canonicalize()?;
        let url =
            format!("file://{}", percent_encode(path.as_os_str().as_bytes(), ESCAPED_IN_URLS));
        self.call("Page.enable", json!({}))?;
        self.call("Page.setLifecycleEventsEnabled", json!({ "enabled": true }))?;
        self.call("Runtime.enable", json!({}))?;
        self.call("Log.enable", json!({}))?;
        self.connection.events.clear();
        let reply = self.call("Page.navigate", json!({ "url": url }))?;
        if let Some(problem) = reply["errorText"].as_str() {
            return Err(Error::Reported(format!("cannot open {url}: {problem}")));
        }
        self.connection.wait_for(|event| {
            event["params"]["name"] == "load" && event["params"]["loaderId"] == reply["loaderId"]
        })
    }

    /// The value of a script's last expression. A promise is awaited; an exception is an error.
    pub fn evaluate(&mut self, script: &str) -> Result<Value, Error> {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({ "expression": script, "returnByValue": true, "awaitPromise": true }),
        )?;
        match reply.get("exceptionDetails") {
            Some(details) => Err(Error::Reported(exception_text(details))),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// Uncaught exceptions, `console.error` calls and failed loads since `open` or the last call.
    pub fn console_errors(&mut self) -> Result<Vec<String>, Error> {
        // A round trip, so that every earlier event has arrived.
        self.evaluate("0")?;
        Ok(self.connection.events.drain(..).filter_map(|event| error_text(&event)).collect())
    }

    /// In CSS pixels.
    pub fn set_viewport(&mut self, width: u32, height: u32) -> Result<(), Error> {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    /// The viewport as a PNG file.
    pub fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        let reply = self.call("Page.captureScreenshot", json!({ "format": "png" }))?;
        decode(&reply["data"])
    }
}

pub(crate) fn decode(text: &Value) -> Result<Vec<u8>, Error> {
    text.as_str()
        .and_then(|text| BASE64_STANDARD.decode(text).ok())
        .ok_or_else(|| Error::Reported("an answer that is not base64".to_owned()))
}

fn attach(connection: &mut Connection) -> Result<(), Error> {
    let is_tab = |event: &Value| event["params"]["targetInfo"]["type"] == "page";
    connection.call("Target.setDiscoverTargets", json!({ "discover": true }))?;
    connection.wait_for(is_tab)?;
    let created = connection.events.drain(..).find(is_tab).unwrap_or_default();
    connection.call("Target.setDiscoverTargets", json!({ "discover": false }))?;
    let target = &created["params"]["targetInfo"]["targetId"];
    let reply =
        connection.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?;
    connection.session = reply["sessionId"].as_str().map(str::to_owned);
    Ok(())
}

fn exception_text(details: &Value) -> String {
    let text = details["exception"]["description"].as_str().or(details["text"].as_str());
    text.unwrap_or("an exception").to_owned()
}

fn error_text(event: &Value) -> Option<String> {
    let parameters = &event["params"];
    match event["method"].as_str()? {
        "Runtime.exceptionThrown" => Some(exception_text(&parameters["exceptionDetails"])),
        "Runtime.consoleAPICalled" if parameters["type"] == "error" => {
            let shown = |argument: &Value| {
                let text = argument["value"].as_str().or(argument["description"].as_str());
                text.map_or_else(|| argument["value"].to_string(), str::to_owned)
            };
            Some(parameters["args"].as_array()?.iter().map(shown).collect::<Vec<_>>().join(" "))
        }
        "Log.entryAdded" if parameters["entry"]["level"] == "error" => {
            let [text, url] = ["text", "url"].map(|key| parameters["entry"][key].as_str());
            Some(format!("{} {}", text?, url.unwrap_or_default()))
        }
        _ => None,
    }
}

//! One headless Chromium with one tab.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::devtools::Connection;
use crate::installed::find_browsers;
use crate::{DEFAULT_LIMIT, Error, platform};

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    // The caller's limit ends a slow shader, so that it can say which one that was.
    "--disable-gpu-watchdog",
    "--disable-gpu-shader-disk-cache",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-extensions",
    "--disable-breakpad",
    // Two thirds of a start would go on the browser's own address bar, and on drawing that with SwiftShader.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    "--disable-gpu-compositing",
    // One process fewer has to start.
    "--enable-features=NetworkServiceInProcess2",
    // Nothing leaves the machine.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// The file in the browser's profile that takes its standard error.
const LOG: &str = "log";
const ESCAPED_IN_URLS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-');

pub struct Browser {
    // Fields are dropped in order: the processes end before their profile is removed.
    connection: Connection,
    _child: process::Guard,
    profile: process::Scratch,
}

impl Browser {
    pub fn launch() -> Result<Browser, Error> {
        Browser::launch_with(|_| Ok(()))
    }

    /// Tries each installed browser, until one starts and gets through `prepare`.
    pub(crate) fn launch_with(
        prepare: impl Fn(&mut Browser) -> Result<(), Error>,
    ) -> Result<Browser, Error> {
        static LAST_TO_WORK: Mutex<Option<PathBuf>> = Mutex::new(None);
        let last_to_work = || LAST_TO_WORK.lock().unwrap_or_else(PoisonError::into_inner);
        let mut programs = find_browsers()?;
        programs.sort_by_cached_key(|program| last_to_work().as_ref() != Some(program));
        let mut reasons = Vec::new();
        for program in programs {
            match Browser::start(&program, &prepare) {
                Ok(browser) => {
                    *last_to_work() = Some(program);
                    return Ok(browser);
                }
                Err(reason) => {
                    reasons.push(format!("{} does not work: {reason}", program.display()))
                }
            }
        }
        Err(Error::Unavailable(reasons.join("\n")))
    }

    /// Starts one browser. An error includes what the browser logged about it.
    fn start(
        program: &Path,
        prepare: impl Fn(&mut Browser) -> Result<(), Error>,
    ) -> Result<Browser, String> {
        let mut browser = Browser::spawn(program).map_err(|error| error.to_string())?;
        match attach(&mut browser.connection).and_then(|()| prepare(&mut browser)) {
            Ok(()) => Ok(browser),
            Err(error) => {
                let log = std::fs::read(browser.profile.path().join(LOG)).unwrap_or_default();
                Err(format!("{error}{}", complaints(&String::from_utf8_lossy(&log))))
            }
        }
    }

    fn spawn(program: &Path) -> Result<Browser, Error> {
        let profile = platform::new_profile(program)?;
        let (input, requests) = std::io::pipe()?;
        let (replies, output) = std::io::pipe()?;
        let pipes = process::Pipes { input, output };

        let mut command = Command::new(program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        platform::configure(&mut command, profile.path(), &pipes);
        // The `VK_` variables would choose another Vulkan driver than the browser's own, or add layers to it.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"VK_") {
                command.env_remove(name);
            }
        }
        command
            .arg("about:blank")
            .current_dir(profile.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG))?);
        let child = process::Guard::spawn_with(command, pipes).map_err(std::io::Error::other)?;
        let connection = Connection::new(requests, replies, DEFAULT_LIMIT);
        Ok(Browser { connection, _child: child, profile })
    }

    /// Shows an empty page that, unlike `about:blank`, is a secure context.
    pub(crate) fn open_blank(&mut self) -> Result<(), Error> {
        let page = self.profile.path().join("blank.html");
        std::fs::write(&page, "<!doctype html>")?;
        self.open(&page)
    }

    /// How long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.connection.limit = limit;
    }

    /// Calls any method of the DevTools protocol on the tab.
    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, Error> {
        self.connection.call(method, parameters)
    }

    /// Shows a local file, and waits for its `load` event. Earlier events are forgotten.
    pub fn open(&mut self, file: &Path) -> Result<(), Error> {
        let path = platform::url_path(&process::real_path(file)?);
        let url = format!("file://{}", percent_encode(&path, ESCAPED_IN_URLS));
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
            Some(details) => {
                let text =
                    details["exception"]["description"].as_str().or(details["text"].as_str());
                Err(Error::Reported(text.unwrap_or("an exception").to_owned()))
            }
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// The tab's events since `open` or the last call.
    pub fn take_events(&mut self) -> Result<Vec<Value>, Error> {
        // A round trip, so that every earlier event has arrived.
        self.evaluate("0")?;
        Ok(self.connection.events.drain(..).collect())
    }
}

pub(crate) fn decode(text: &Value) -> Result<Vec<u8>, Error> {
    text.as_str()
        .and_then(|text| BASE64_STANDARD.decode(text).ok())
        .ok_or_else(|| Error::Reported("an answer that is not base64".to_owned()))
}

/// The telling lines of a browser's log, each after a line break. The reason comes first, and a
/// stack trace after it; a missing D-Bus is always complained of, and never matters.
fn complaints(log: &str) -> String {
    const LINES: usize = 5;
    let lines = log.lines().filter(|line| !line.trim().is_empty() && !line.contains("dbus"));
    let fatal: Vec<&str> = lines.clone().filter(|line| line.contains(":FATAL:")).collect();
    let telling = if fatal.is_empty() { lines.collect() } else { fatal };
    telling.iter().take(LINES).map(|line| format!("\n    {line}")).collect()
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

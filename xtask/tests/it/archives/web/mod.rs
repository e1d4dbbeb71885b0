//! Packaged libraries inside real web projects, built by Vite and run in Chromium.
//!
//! `xtask/tests/web` pins the npm packages. They are installed once, under Cargo's target folder.

mod docs;
mod imports;
mod plugin;
mod three;
mod wgsl;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use runners::Browser;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::inspect::InspectPage;
use crate::support::{Outcome, Project, workspace};

/// The folder whose `node_modules` holds the pinned packages.
static PINNED: LazyLock<PathBuf> = LazyLock::new(|| {
    let (pins, parent) = (workspace().join("xtask/tests/web"), env!("CARGO_TARGET_TMPDIR"));
    let lock = std::fs::read(pins.join("package-lock.json")).unwrap();
    let folder = Path::new(parent).join(format!("web-{:.16x}", Sha256::digest(lock)));
    if !folder.exists() {
        let staged = tempfile::tempdir_in(parent).unwrap();
        for file in ["package.json", "package-lock.json"] {
            std::fs::copy(pins.join(file), staged.path().join(file)).unwrap();
        }
        Outcome::of(npm().args(["ci", "--ignore-scripts"]).current_dir(&staged)).exits(0);
        // Another test process may have been quicker.
        assert!(std::fs::rename(&staged, &folder).is_ok() || folder.exists());
    }
    folder
});

fn npm() -> Command {
    let mut npm = Command::new(which::which("npm").expect("this test needs `npm` on the PATH"));
    npm.args(["--no-audit", "--no-fund", "--no-update-notifier"]);
    npm
}

const SERVER: &str = "
const server = await (await import('vite')).createServer({ logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } });
console.log((await server.listen()).resolvedUrls.local[0]);";

/// Keeps what a canvas shows readable, and defines `pixels()` to read it.
const WATCH_CANVASES: &str = "
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
    globalThis.hasContext = true;
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
};
globalThis.pixels = () => {
    const canvas = document.querySelector('canvas');
    const flat = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    flat.drawImage(canvas, 0, 0);
    const { data } = flat.getImageData(0, 0, canvas.width, canvas.height);
    return [canvas.width, Array.from({ length: data.length / 4 }, (_, n) => [...data.subarray(4 * n, 4 * n + 3)])];
};";

/// An npm project. It lies inside [`PINNED`], and so finds those packages.
pub struct App {
    project: Project,
}

impl std::ops::Deref for App {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl App {
    pub fn new() -> App {
        let project = Project::inside(&PINNED);
        project.write("package.json", r#"{ "name": "app", "type": "module", "private": true }"#);
        project.write("index.html", r#"<script type="module" src="/main.js"></script>"#);
        App { project }
    }

    /// Packages `NAME.hlsl` with these flags, and installs it.
    pub fn install(&self, name: &str, hlsl: &str, flags: &str) {
        self.write(&format!("{name}.hlsl"), hlsl);
        self.shell(&format!("shaderport package . --entry {name}.hlsl {flags}"));
        self.shell(&format!("npm install {name}-0.0.0.tgz"));
    }

    /// Runs a command of `shaderport` or `npm` whose arguments need no quotes.
    #[track_caller]
    pub fn shell(&self, line: &str) {
        let outcome = match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["shaderport", arguments @ ..] => self.run(arguments),
            ["npm", arguments @ ..] => {
                let offline = ["--offline", "--cache", ".npm"];
                Outcome::of(npm().args(offline).args(arguments).current_dir(self.path("")))
            }
            _ => panic!("the tests cannot run {line:?}"),
        };
        outcome.exits(0);
    }

    /// What a module prints under Node.js.
    #[track_caller]
    pub fn node(&self, module: &str) -> String {
        self.write("script.js", module);
        Outcome::of(self.program("node").arg("script.js")).exits(0).stdout
    }

    /// The script that `vite build` makes of this `main.js`.
    #[track_caller]
    pub fn build(&self, main: &str) -> String {
        self.write("main.js", main);
        self.node("await (await import('vite')).build({ build: { modulePreload: false } });");
        let mut assets =
            std::fs::read_dir(self.path("dist/assets")).unwrap().map(|it| it.unwrap().path());
        std::fs::read_to_string(
            assets.find(|path| path.extension() == Some("js".as_ref())).unwrap(),
        )
        .unwrap()
    }

    /// Runs a built script to its end in an empty page, where it must report no error.
    #[track_caller]
    pub fn open(&self, script: &str) -> Tab {
        self.write("empty.html", "<!doctype html><link rel=icon href=data:,><body>");
        let mut browser = Browser::launch().unwrap();
        browser.open(&self.path("empty.html")).unwrap();
        browser.evaluate(WATCH_CANVASES).unwrap();
        // A page from a disk may not load a module from there.
        let blob = format!("new Blob([{}], {{ type: 'text/javascript' }})", Value::from(script));
        browser.evaluate(&format!("import(URL.createObjectURL({blob})).then(() => 0)")).unwrap();
        assert_eq!(browser.console_errors().unwrap(), [""; 0]);
        Tab { browser, _server: None }
    }

    /// Opens the project's page from Vite's development server, and waits until it draws.
    pub fn serve(&self) -> Tab {
        let mut server = self.program("node");
        server.args(["--input-type=module", "--eval", SERVER]).stdout(Stdio::piped());
        let mut server = process::Guard::spawn(server).unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut browser = Browser::launch().unwrap();
        browser.call("Page.enable", json!({})).unwrap();
        browser
            .call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": WATCH_CANVASES }))
            .unwrap();
        browser.call("Page.navigate", json!({ "url": url })).unwrap();
        let mut tab = Tab { browser, _server: Some(server) };
        tab.wait_until("globalThis.hasContext");
        tab
    }
}

pub struct Tab {
    browser: Browser,
    _server: Option<process::Guard>,
}

impl Tab {
    #[track_caller]
    pub fn ask(&mut self, script: &str) -> Value {
        self.browser.evaluate(script).unwrap()
    }

    /// Waits until the expression is true, across any reloads of the page.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let mut answers = (0..3000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.browser.evaluate(&format!("Boolean({condition})"))
        });
        let is_met = answers.any(|answer| answer.is_ok_and(|is_met| is_met == true));
        assert!(is_met, "{condition} never held: {:?}", self.browser.console_errors());
    }

    pub fn text(&mut self) -> String {
        serde_json::from_value(self.browser.evaluate("document.body.textContent").unwrap()).unwrap()
    }

    pub fn picture(&mut self) -> Picture {
        let (width, pixels) =
            serde_json::from_value(self.browser.evaluate("pixels()").unwrap()).unwrap();
        Picture { width, pixels }
    }
}

/// What the page's canvas shows, from the top left.
pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn colours(&self) -> usize {
        self.pixels.iter().collect::<std::collections::HashSet<_>>().len()
    }

    /// Each channel may be off by one step.
    #[track_caller]
    pub fn has(&self, [x, y]: [usize; 2], expected: [u8; 3]) {
        let found = self.pixels[y * self.width + x];
        let is_near =
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
        assert!(is_near, "({x}, {y}) is {found:?}, not {expected:?}");
    }
}

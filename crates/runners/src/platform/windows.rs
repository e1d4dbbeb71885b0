//! Browsers on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::process::Command;

use process::{Pipes, Scratch};

/// Where browsers are that are not on the PATH.
pub fn usual_places() -> Vec<PathBuf> {
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(std::env::var_os);
    let mut places = Vec::new();
    for program in [
        r"Chromium\Application\chrome.exe",
        r"Google\Chrome\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ] {
        places.extend(roots.iter().flatten().map(|root| Path::new(root).join(program)));
    }
    places
}

/// A folder that both this program and the browser can use.
pub fn new_profile(_program: &Path) -> io::Result<Scratch> {
    Scratch::new()
}

/// Has the browser talk through the pipes, and write only into its profile, which is its folder.
pub fn configure(command: &mut Command, profile: &Path, pipes: &Pipes) {
    let (input, output) = (pipes.input.as_raw_handle().addr(), pipes.output.as_raw_handle().addr());
    command.arg(format!("--remote-debugging-io-pipes={input},{output}"));
    // Without the first flag the browser logs nothing. The others keep it from being replaced by a
    // new process, which would lack the pipes.
    command.args([
        "--enable-logging=stderr",
        "--do-not-de-elevate",
        "--edge-skip-compat-layer-relaunch",
    ]);
    command.envs(["TMP", "TEMP"].map(|key| (key, profile)));
}

/// The part of a `file://` URL that names an absolute path, before it is escaped.
pub fn url_path(path: &Path) -> Vec<u8> {
    let path = path.to_string_lossy().replace('\\', "/");
    // A share's server is the URL's host.
    path.strip_prefix("//").map_or_else(|| format!("/{path}"), str::to_owned).into_bytes()
}

//! Browsers on Linux and macOS.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use process::{Pipes, Scratch};

/// Where browsers are that are not on the PATH.
pub fn usual_places() -> Vec<PathBuf> {
    let bundle = |name| format!("/Applications/{name}.app/Contents/MacOS/{name}").into();
    ["Chromium", "Google Chrome", "Microsoft Edge"].map(bundle).into()
}

/// A folder that both this program and the browser can use.
pub fn new_profile(program: &Path) -> io::Result<Scratch> {
    match (program.strip_prefix("/snap/bin"), std::env::home_dir()) {
        // A snap has a temporary folder of its own, and cannot see ours.
        (Ok(snap), Some(home)) => {
            let shared = home.join("snap").join(snap).join("common");
            std::fs::create_dir_all(&shared)?;
            Scratch::new_in(&shared, "shaderport-")
        }
        _ => Scratch::new(),
    }
}

/// Has the browser talk through the pipes, and write only into its profile, which is its folder.
pub fn configure(command: &mut Command, profile: &Path, _as_descriptors_3_and_4: &Pipes) {
    // SAFETY: the call takes nothing and cannot fail.
    if unsafe { libc::geteuid() } == 0 {
        // As root, Chromium does not start with its sandbox.
        command.arg("--no-sandbox");
    }
    // Chromium puts a socket in TMPDIR, and a socket's path may have only about 100 bytes.
    command.env("TMPDIR", ".");
    command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|key| (key, profile)));
}

/// The part of a `file://` URL that names an absolute path, before it is escaped.
pub fn url_path(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().to_vec()
}

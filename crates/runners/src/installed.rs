//! The browsers on this machine, and the SwiftShader that comes with them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{BROWSER_VARIABLE, Error, platform};

const SWIFTSHADER_VARIABLE: &str = "SHADERPORT_SWIFTSHADER";

/// The headless shell is Chromium without its interface, and starts in half the time.
const NAMES: [&str; 7] = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
];

/// Where SwiftShader may lie, from the folder of a browser's program. `*` is any one name.
const SWIFTSHADER_FOLDERS: [&str; 8] = [
    // Chrome and Edge on Linux.
    "",
    // A macOS bundle.
    "../Frameworks/*/Libraries",
    // A distribution's launcher, or a snap's.
    "../lib/chromium",
    "../lib/chromium-browser",
    "../lib64/chromium-browser",
    "../../snap/chromium/current/usr/lib/chromium-browser",
    // On Windows, a folder for each version.
    "*",
    "/usr/lib/chromium",
];

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Returns the browser that is tried first.
pub fn find_browser() -> Result<PathBuf, Error> {
    Ok(find_browsers()?.remove(0))
}

/// The browser that [`BROWSER_VARIABLE`] names, or else all that there are, and at least one.
pub fn find_browsers() -> Result<Vec<PathBuf>, Error> {
    if let Some(name) = variable(BROWSER_VARIABLE) {
        let program = which::which(&name).map_err(|_| {
            Error::Unavailable(format!("{BROWSER_VARIABLE} names {name:?}, which is no program"))
        })?;
        // The path must be absolute, since the browser is started in another folder.
        return Ok(vec![std::path::absolute(program)?]);
    }
    let on_path = NAMES.iter().filter_map(|name| which::which(name).ok());
    let elsewhere = platform::usual_places().into_iter().filter(|path| path.is_file());
    let mut browsers: Vec<PathBuf> = Vec::new();
    for program in on_path.chain(elsewhere) {
        if !browsers.iter().any(|known| real(known) == real(&program)) {
            browsers.push(std::path::absolute(program)?);
        }
    }
    if browsers.is_empty() {
        return Err(Error::Unavailable("there is no Chromium, Chrome or Edge".to_owned()));
    }
    Ok(browsers)
}

/// SwiftShader's Vulkan driver: the one that the user names, or else a browser's own.
pub fn find_swiftshader() -> Result<PathBuf, Error> {
    if let Some(path) = variable(SWIFTSHADER_VARIABLE) {
        return Ok(path.into());
    }
    let browsers = find_browsers()?;
    browsers.iter().find_map(|browser| swiftshader_of(browser)).ok_or_else(|| {
        Error::Unavailable(format!(
            "there is no {} with {}, and {SWIFTSHADER_VARIABLE} names none",
            swiftshader_file(),
            browsers[0].display()
        ))
    })
}

fn swiftshader_file() -> String {
    format!("{DLL_PREFIX}vk_swiftshader{DLL_SUFFIX}")
}

fn swiftshader_of(browser: &Path) -> Option<PathBuf> {
    let program = real(browser);
    let home = program.parent()?;
    let folders = SWIFTSHADER_FOLDERS.iter().flat_map(|pattern| matching(home, pattern));
    folders.map(|folder| folder.join(swiftshader_file())).find(|path| path.is_file())
}

/// Lists the folders that match a pattern. The last by name comes first, since that is the newest version.
fn matching(home: &Path, pattern: &str) -> Vec<PathBuf> {
    let Some((before, after)) = pattern.split_once('*') else { return vec![home.join(pattern)] };
    let entries = home.join(before).read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        entries.map(|entry| entry.path().join(after.trim_start_matches('/'))).collect();
    folders.sort_by(|one, other| other.cmp(one));
    folders
}

fn real(path: &Path) -> PathBuf {
    process::real_path(path).unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swiftshader_is_found_in_each_maker_s_layout() {
        for (program, folder) in [
            ("opt/google/chrome/google-chrome", "opt/google/chrome"),
            ("usr/bin/chromium", "usr/lib/chromium"),
            ("usr/bin/snap", "snap/chromium/current/usr/lib/chromium-browser"),
            ("Edge/Application/msedge.exe", "Edge/Application/140.0.3485.54"),
            (
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Google Chrome.app/Contents/Frameworks/Google Chrome Framework.framework/Libraries",
            ),
        ] {
            let root = process::Scratch::new().unwrap();
            let program = root.path().join(program);
            let driver = root.path().join(folder).join(swiftshader_file());
            for file in [&program, &driver] {
                std::fs::create_dir_all(file.parent().unwrap()).unwrap();
                std::fs::write(file, "").unwrap();
            }
            assert_eq!(swiftshader_of(&program).map(|found| real(&found)), Some(real(&driver)));
        }
    }
}

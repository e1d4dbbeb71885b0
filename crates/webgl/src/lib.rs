//! Compiles and runs shaders in headless Chromium, on SwiftShader.
//!
//! [`Gl`] takes GLSL, and [`gpu::Gpu`] takes WGSL. [`Browser`] is the tab underneath them, and can
//! show any local page.

mod browser;
mod devtools;
mod gl;
pub mod gpu;
mod tab;

use std::path::PathBuf;
use std::time::Duration;

pub use browser::Browser;
pub use gl::{Expression, Gl, Log, PRECISION, ROW, Stage};

/// The environment variable that names the browser.
pub const BROWSER_VARIABLE: &str = "SHADERPORT_BROWSER";

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0}; install Chromium (on Debian, the package `chromium`), or set {BROWSER_VARIABLE} to a browser's path"
    )]
    Unavailable(String),
    #[error("the browser gave no answer within the limit of {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("the browser crashed")]
    Crashed,
    #[error("the browser reported: {0}")]
    Reported(String),
    #[error("cannot talk to the browser: {0}")]
    Io(#[from] std::io::Error),
}

/// The browser that [`BROWSER_VARIABLE`] names, else the first Chromium on the PATH.
pub fn find_browser() -> Result<PathBuf, Error> {
    match std::env::var_os(BROWSER_VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => which::which(&name).map_err(|_| {
            Error::Unavailable(format!("{BROWSER_VARIABLE} names {name:?}, which is no program"))
        }),
        None => NAMES
            .iter()
            .find_map(|name| which::which(name).ok())
            .ok_or_else(|| Error::Unavailable("there is no Chromium on the PATH".to_owned())),
    }
}

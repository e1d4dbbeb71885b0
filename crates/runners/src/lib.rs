//! Compiles and runs shaders on SwiftShader, in headless Chromium and through Vulkan.
//!
//! [`Gl`] takes GLSL, [`gpu::Gpu`] takes WGSL, and [`vulkan::Vulkan`] takes SPIR-V. [`Browser`] is
//! the tab underneath the first two, and can show any local page. [`Runners`] keeps all three
//! running between uses.

pub mod both;
mod browser;
mod devtools;
pub mod drawing;
mod gl;
pub mod gpu;
mod installed;
pub mod memory;
pub mod naga_spirv;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod pool;
mod tab;
pub mod texture;
pub mod vulkan;
mod words;

use std::time::Duration;

pub use browser::Browser;
pub use gl::{Gl, PRECISION, ROW};
pub use installed::{find_browser, find_browsers, find_swiftshader};
pub use pool::{Lease, Runners};

/// The environment variable that names the browser.
pub const BROWSER_VARIABLE: &str = "SHADERPORT_BROWSER";

/// How long one call of a runner may take, until its user sets another limit.
const DEFAULT_LIMIT: Duration = Duration::from_secs(180);

/// The compiler's own words about a shader that it rejects.
pub type Log = String;

/// What comes of handing a text to a compiler. The inner error is the log of one that rejects it.
pub type Compiled<T = ()> = Result<Result<T, Log>, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0}\nInstall Chromium (on Debian, the package `chromium`), or set {BROWSER_VARIABLE} to a browser's path"
    )]
    Unavailable(String),
    #[error("the browser gave no answer within the limit of {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("the Vulkan driver gave no answer within the limit of {} s", .0.as_secs())]
    DriverTimedOut(Duration),
    #[error("the browser crashed")]
    Crashed,
    #[error("the browser reported: {0}")]
    Reported(String),
    /// The Vulkan driver has crashed or failed, or naga could not compile for it.
    #[error("{0}")]
    Driver(String),
    #[error("cannot talk to the browser: {0}")]
    Io(#[from] std::io::Error),
}

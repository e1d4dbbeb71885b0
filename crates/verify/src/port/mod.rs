//! The side under test: a translation, or a hand-written port, in a browser.

mod browser;
mod declaration;
mod derivatives;
mod engine;
mod glsl;
mod handwritten;
mod source;
mod wgsl;

pub use browser::{BrowserSide, as_consumed};
pub use engine::WebApi;
pub use glsl::WebGl;
pub use handwritten::HandwrittenPort;
pub use wgsl::WebGpu;

//! The latest `verify` result of each translation, kept for the `site` command.

use std::path::PathBuf;

use anyhow::Result;
use registry::Translation;
use verify::Report;

use crate::files;

/// The result of verifying the whole of exactly this translation: the same sources, tools and GLSL.
pub fn current(translation: &Translation) -> Option<Report> {
    serde_json::from_slice(&std::fs::read(path(translation).ok()?).ok()?).ok()
}

pub fn keep(translation: &Translation, report: &Report) -> Result<()> {
    files::replace_all(&[(path(translation)?, serde_json::to_vec(report)?)])
}

/// Where a result is kept. The name hashes the registry's digests, so a stale result is never found.
fn path(translation: &Translation) -> Result<PathBuf> {
    let key = (env!("CARGO_PKG_VERSION"), &translation.library);
    let cache = std::env::var_os("SHADERPORT_CACHE").map(PathBuf::from);
    let folder = cache.unwrap_or_else(toolchain::cache_root).join("verdicts");
    Ok(folder.join(format!("{}.json", registry::sha256(serde_json::to_vec(&key)?))))
}

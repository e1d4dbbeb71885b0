//! Reads a source file, within the limit on size.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

const SOURCE_LIMIT: u64 = 32 << 20;

/// A file's text, without a BOM and with LF line ends.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    Ok(wrappers::decode(&fs::read(path)?))
}

/// Reads a source file as [`read_text`] does, within the size limit. An error calls the file `name`.
pub fn read_source(path: &Path, name: &str) -> Result<String> {
    let unreadable = || format!("cannot read {name}");
    check_size(name, fs::metadata(path).with_context(unreadable)?.len())?;
    let text = read_text(path).with_context(unreadable)?;
    if text.contains('\0') {
        bail!("{name} holds NUL bytes; if it is UTF-16 without a BOM, save it as UTF-8");
    }
    Ok(text)
}

pub fn check_size(what: &str, bytes: u64) -> Result<()> {
    if bytes > SOURCE_LIMIT {
        bail!(
            "{what} is {:.1} MiB, past the limit of {} MiB of source",
            bytes as f64 / f64::from(1 << 20),
            SOURCE_LIMIT >> 20
        );
    }
    Ok(())
}

//! Writing results so that a failure leaves the old files whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Replaces each file whose contents differ. All are staged before the first is replaced.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    process::uninterrupted(|| stage_and_replace(files))
}

fn stage_and_replace(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        if std::fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
            continue;
        }
        let file = stage(path, bytes.as_ref())
            .with_context(|| format!("cannot write {}", path.display()))?;
        staged.push((file, path));
    }
    for (file, path) in staged {
        file.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8]) -> Result<tempfile::NamedTempFile> {
    if path.is_dir() {
        bail!("it is a folder");
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // A temporary file is private by default; this one is to get the permissions of any new file.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

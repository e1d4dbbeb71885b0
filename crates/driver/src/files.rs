//! Writing results so that a failure leaves the old files whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

/// A chain of symbolic links is followed as far as Linux follows one.
const LINK_LIMIT: usize = 40;

/// Replaces each file whose contents differ, through any symbolic link. All are staged before the
/// first is replaced.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    process::uninterrupted(|| -> Result<()> {
        let mut staged = Vec::new();
        for (path, bytes) in files {
            if !fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
                staged.push(Staged::new(path, bytes.as_ref()).with_context(|| cannot_write(path))?);
            }
        }
        for Staged { new, target } in staged {
            process::rename(&new, &target).with_context(|| cannot_write(&target))?;
        }
        Ok(())
    })?;
    for (path, bytes) in streams {
        fs::write(path, bytes).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// A device or a pipe, such as `/dev/stdout`, which is to be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

struct Staged {
    new: TempPath,
    target: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> Result<Staged> {
        let target = behind_links(path)?;
        if target.is_dir() {
            bail!("it is a folder");
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // A temporary file is private by default; this one is to get the permissions of any new file.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        if let Ok(old) = target.metadata()
            && !old.permissions().readonly()
        {
            // Not every file system has permissions.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        Ok(Staged { new: file.into_temp_path(), target })
    }
}

/// The path that `path`'s symbolic links lead to, even if there is no file there yet.
fn behind_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..LINK_LIMIT {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("its symbolic links form a loop")
}

/// Copies a file to the first free name of `FILE.bak`, `FILE.bak2`, ..., and returns that.
pub fn back_up(path: &Path) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    let mut backup = path.with_added_extension("bak");
    for number in 2.. {
        if backup.symlink_metadata().is_err() {
            break;
        }
        backup = path.with_added_extension(format!("bak{number}"));
    }
    process::uninterrupted(|| File::create_new(&backup)?.write_all(&bytes))?;
    Ok(backup)
}

//! Puts a translation's files in place, for any target, and loses nothing of the user's.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use model::options::Language;
use registry::{EarlierBuild, Library, SourceDigest, Translation};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::exit::usage;
use crate::package::Package;
use crate::pipeline::{Cache, read_text};
use crate::{backends, committed, files, manifest};

const REGISTRY: &str = "registry.json";
const EDITED: &str = "is not as shaderport last wrote it";
/// Every generated part and shader has this in its first comment.
const SIGNATURE: &str = "`shaderport ";

/// Writes the parts, the programs and the registry into OUTDIR, and removes files that are now obsolete.
pub fn write_outdir(
    context: &Context,
    package: &Package,
    folder: &Path,
    translation: &Translation,
) -> Result<()> {
    let (library, written) = (&translation.library, translation.files());
    let registry_path = folder.join(REGISTRY);
    let paths: Vec<PathBuf> = written.iter().map(|(file, _)| folder.join(file)).collect();
    spare_inputs(package, library, paths.iter().chain([&registry_path]))?;
    if let Some(part) = paths.first().filter(|part| part.extension() == folder.extension()) {
        eprintln!("warning: OUTDIR is a folder, so this writes {}", part.display());
    }

    let _lock = lock(context, folder)?;
    let read_earlier =
        || serde_json::from_str::<EarlierBuild>(&read_text(&registry_path).ok()?).ok();
    let (registry, earlier) =
        rayon::join(|| library.to_json(backends::of(library.language).dialect), read_earlier);
    if earlier.is_none() {
        keep(&registry_path, EDITED)?;
    }
    // Several libraries may share a folder, and another's build says nothing about this one's files.
    let writer = WriteRecord::replace(context, package, &registry_path, registry.as_bytes())?;
    let mut digests = BTreeMap::new();
    if let Some(earlier) = &earlier {
        if !writer.map_or(earlier.name == library.name, |writer| writer.is_of(package)) {
            eprintln!(
                "warning: {} described another library, `{}`; give each library a folder of its own",
                registry_path.display(),
                earlier.name
            );
        } else if earlier.language == library.language {
            digests.extend(earlier.digests());
        }
    }
    for (path, (file, text)) in paths.iter().zip(&written) {
        keep_if_foreign(context, package, path, text.as_bytes(), digests.get(file).copied())?;
    }
    let parts = paths.iter().cloned().zip(written.iter().map(|(_, text)| *text));
    files::replace_all(&parts.chain([(registry_path, &registry)]).collect::<Vec<_>>())?;

    let old = digests.into_iter().map(|(file, digest)| (folder.join(file), digest));
    let old = old.filter(|(path, _)| path.parent() == Some(folder));
    remove_old(context, package, library, &paths, old)
}

/// Removes the files of an earlier build that are no longer `current`, unless they were edited.
/// Each comes with the digest that was recorded for it.
pub fn remove_old<'d>(
    context: &Context,
    package: &Package,
    library: &Library,
    current: &[PathBuf],
    earlier: impl Iterator<Item = (PathBuf, &'d str)>,
) -> Result<()> {
    for (old, digest) in earlier {
        let is_in_use = current.iter().any(|path| is_same_file(path, &old))
            || is_committed(package, &old)
            || is_input(package, &library.sources, &old);
        // Anyone can edit a registry or a lock, so the file itself must say that it is ours too.
        let is_ours = |text: String| text.contains(SIGNATURE) && registry::sha256(text) == digest;
        if !is_in_use && !old.is_symlink() && read_text(&old).is_ok_and(is_ours) {
            fs::remove_file(&old).with_context(|| format!("cannot remove {}", old.display()))?;
            context.say(format_args!("Removed {}, which is no longer a part.", old.display()));
        }
    }
    Ok(())
}

/// Keeps other builds from writing into the folder until the result is dropped.
pub fn lock(context: &Context, folder: &Path) -> Result<File> {
    let cannot = || format!("cannot write into {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot)?;
    // Windows cannot lock a folder, and a file of ours would be litter there.
    let file = match cfg!(windows) {
        true => File::create(std::env::temp_dir().join("shaderport-output.lock")),
        false => File::open(folder),
    };
    let file = file.with_context(cannot)?;
    // Some network file systems have no locks, which is no reason to write nothing.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        context.say(format_args!("Waiting for another build to write into {}", folder.display()));
        file.lock().with_context(cannot)?;
    }
    Ok(file)
}

/// What the cache remembers of a file that was written. The registry or the lock may be gone, or
/// another build's may have replaced it.
#[derive(PartialEq, Serialize, Deserialize)]
struct WriteRecord {
    digest: String,
    /// The [`Package::origin`] of its library.
    origin: PathBuf,
}

impl WriteRecord {
    /// Remembers that the package writes these bytes there. Returns what was remembered before.
    fn replace(
        context: &Context,
        package: &Package,
        path: &Path,
        new: &[u8],
    ) -> Result<Option<WriteRecord>> {
        let cache = Cache::lasting(context)?;
        let key = cache.key("writer", [std::path::absolute(path)?.as_os_str().as_encoded_bytes()]);
        let old = cache.get(&key);
        let new = WriteRecord { digest: registry::sha256(new), origin: package.origin.clone() };
        if old.as_ref() != Some(&new) {
            cache.put(&key, &new);
        }
        Ok(old)
    }

    /// Whether this package wrote the file. If the recorded origin is gone, it is taken to have moved here.
    fn is_of(&self, package: &Package) -> bool {
        self.origin == package.origin || !self.origin.exists()
    }
}

/// Fails if one of the paths leads to a file that the build reads.
pub fn spare_inputs<'a>(
    package: &Package,
    library: &Library,
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    paths.into_iter().try_for_each(|path| spare(package, &library.sources, path))
}

/// Writes a report without knowing which files the library includes. So a file that is there is
/// backed up, unless its first byte is the report's.
pub fn write_report(package: &Package, path: PathBuf, text: String) -> Result<()> {
    spare(package, &[], &path)?;
    if path.is_file() && !fs::read(&path).is_ok_and(|old| old.first() == text.as_bytes().first()) {
        keep(&path, EDITED)?;
    }
    files::replace_all(&[(path, text)])
}

fn spare(package: &Package, sources: &[SourceDigest], path: &Path) -> Result<()> {
    if is_input(package, sources, path) {
        let shown = path.display();
        return Err(usage(format!(
            "writing {shown} would overwrite one of the package's own files"
        )));
    }
    Ok(())
}

fn is_input(package: &Package, sources: &[SourceDigest], path: &Path) -> bool {
    let locks = Language::ALL.map(committed::lock_name);
    let own = [manifest::FILE_NAME, probes::FILE_NAME]
        .into_iter()
        .chain(locks.iter().map(String::as_str));
    let names = sources.iter().map(|source| source.file.as_str()).chain(own);
    let mut inputs = names.map(|name| package.root.join(name)).chain([package.entry()]);
    path.exists() && inputs.any(|input| is_same_file(&input, path))
}

fn is_committed(package: &Package, path: &Path) -> bool {
    let parts = package.manifest.parts.iter();
    let committed =
        parts.flat_map(|part| Language::ALL.map(|language| part.committed_path(language)));
    committed.flatten().any(|file| is_same_file(&package.root.join(file), path))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    process::real_path(one).is_ok_and(|one| process::real_path(other).is_ok_and(|real| real == one))
}

/// Before `new` replaces a file, backs up what is there unless it is just as this library's last
/// build wrote it. `recorded` is its digest in that build's registry or lock.
pub fn keep_if_foreign(
    context: &Context,
    package: &Package,
    path: &Path,
    new: &[u8],
    recorded: Option<&str>,
) -> Result<()> {
    let remembered = WriteRecord::replace(context, package, path, new)?;
    let Some(old) = path.is_file().then(|| fs::read(path).unwrap_or_default()) else {
        return Ok(());
    };
    // Line ends that git converted are no edit.
    let digests = [registry::sha256(&old), registry::sha256(wrappers::decode(&old))];
    let is_there = |digest: &str| digests.iter().any(|old| old == digest);
    match remembered.filter(|record| is_there(&record.digest)) {
        _ if is_there(&registry::sha256(new)) || recorded.is_some_and(is_there) => Ok(()),
        Some(record) if record.is_of(package) => Ok(()),
        Some(record) => {
            keep(path, &format!("belongs to another library, {}", record.origin.display()))
        }
        None => keep(path, EDITED),
    }
}

/// Backs up what is at `path`, unless it has the `mark` of a file of ours.
pub fn keep_unless_marked(path: &Path, mark: &str) -> Result<()> {
    let is_ours = path.is_file() && read_text(path).is_ok_and(|old| old.contains(mark));
    if is_ours { Ok(()) } else { keep(path, EDITED) }
}

fn keep(path: &Path, why: &str) -> Result<()> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let shown = path.display();
    let backup = files::back_up(path).with_context(|| format!("cannot back up {shown}"))?;
    eprintln!("warning: {shown} {why}, so it is kept as {}", backup.display());
    Ok(())
}

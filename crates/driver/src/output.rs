//! Puts a translation's files in place, for any target, and loses nothing of the user's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use model::options::Language;
use registry::{EarlierBuild, Library, SourceDigest, Translation};

use crate::context::Context;
use crate::exit::usage;
use crate::package::Package;
use crate::pipeline::{Cache, read_text};
use crate::{backends, committed, files, manifest};

const REGISTRY: &str = "registry.json";

/// Writes the parts, the programs and the registry into OUTDIR, and clears away those that are no more.
pub fn write_outdir(
    context: &Context,
    package: &Package,
    folder: &Path,
    translation: &Translation,
) -> Result<()> {
    let (library, written) = (&translation.library, translation.files());
    let registry_path = folder.join(REGISTRY);
    let registry = library.to_json(backends::of(library.language).dialect);
    let paths: Vec<PathBuf> = written.iter().map(|(file, _)| folder.join(file)).collect();
    spare_inputs(package, library, paths.iter().chain([&registry_path]))?;
    if let Some(part) = paths.first().filter(|part| part.extension() == folder.extension()) {
        eprintln!("warning: OUTDIR is a folder, so this writes {}", part.display());
    }

    let earlier = read_text(&registry_path).ok().and_then(|text| EarlierBuild::from_json(&text));
    if earlier.is_none() {
        keep(&registry_path)?;
    }
    let earlier = earlier.unwrap_or_default();
    let digests = digests_for(library, &earlier);
    for (path, (file, text)) in paths.iter().zip(&written) {
        keep_if_foreign(context, path, text, digests.get(file).copied())?;
    }
    let parts = paths.iter().cloned().zip(written.iter().map(|(_, text)| *text));
    files::replace_all(&parts.chain([(registry_path, &registry)]).collect::<Vec<_>>())?;

    let is_same_target = earlier.language == library.language;
    for (file, digest) in digests {
        let old = folder.join(file);
        let is_in_use = paths.iter().any(|path| is_same_file(path, &old))
            || is_committed(package, &old)
            || is_input(package, &library.sources, &old);
        let is_ours = old.parent() == Some(folder)
            && !old.is_symlink()
            && read_text(&old).is_ok_and(|text| files::sha256(text) == digest);
        if is_same_target && is_ours && !is_in_use {
            fs::remove_file(&old).with_context(|| format!("cannot remove {}", old.display()))?;
            context.say(format_args!("Removed {}, which is no longer a part.", old.display()));
        }
    }
    Ok(())
}

/// Each part's digest, by file. Several libraries may share a folder, and another's build says
/// nothing about this one's files. A renamed library is known by its entry.
fn digests_for<'e>(library: &Library, earlier: &'e EarlierBuild) -> BTreeMap<&'e str, &'e str> {
    let entry = |sources: &[SourceDigest]| sources.first().map(|entry| entry.sha256.clone());
    if earlier.name != library.name && entry(&earlier.sources) != entry(&library.sources) {
        return BTreeMap::new();
    }
    earlier.digests().collect()
}

/// Fails if one of the paths leads to a file that the build reads.
pub fn spare_inputs<'a>(
    package: &Package,
    library: &Library,
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    paths.into_iter().try_for_each(|path| spare(package, &library.sources, path))
}

/// Writes a report where no build has told which files are included. What is there is kept, unless it
/// starts as a report does.
pub fn write_report(package: &Package, path: PathBuf, text: String) -> Result<()> {
    spare(package, &[], &path)?;
    if path.is_file() && !fs::read(&path).is_ok_and(|old| old.first() == text.as_bytes().first()) {
        keep(&path)?;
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

/// Before `new` replaces a part's file, backs up what is there unless it is just as we wrote it.
/// `recorded` is its digest in the registry or the lock. That record may be gone, or another build's
/// may have replaced it, so the cache remembers the digest too.
pub fn keep_if_foreign(
    context: &Context,
    path: &Path,
    new: &str,
    recorded: Option<&str>,
) -> Result<()> {
    let cache = Cache::lasting(context)?;
    let key = cache.key("written", [std::path::absolute(path)?.as_os_str().as_encoded_bytes()]);
    let (remembered, digest) = (cache.get::<String>(&key), files::sha256(new));
    let ours = [Some(&*digest), recorded, remembered.as_deref()];
    if !(path.is_file()
        && read_text(path).is_ok_and(|old| ours.contains(&Some(&files::sha256(old)))))
    {
        keep(path)?;
    }
    if remembered.as_ref() != Some(&digest) {
        cache.put(&key, &digest);
    }
    Ok(())
}

/// Backs up what is at `path`, unless it has the `mark` of a file of ours.
pub fn keep_unless_marked(path: &Path, mark: &str) -> Result<()> {
    if path.is_file() && read_text(path).is_ok_and(|old| old.contains(mark)) {
        Ok(())
    } else {
        keep(path)
    }
}

fn keep(path: &Path) -> Result<()> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let shown = path.display();
    let backup = files::back_up(path).with_context(|| format!("cannot back up {shown}"))?;
    eprintln!(
        "warning: {shown} is not as shaderport last wrote it, so it is kept as {}",
        backup.display()
    );
    Ok(())
}

//! A scratch copy of a package, to which a variant appends.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use probes::Variant;
use registry::Library;

use crate::manifest;
use crate::package::Package;

pub struct PackageCopy {
    pub package: Package,
    /// The innermost folder that holds every original, since sources may lie outside the package.
    from: PathBuf,
    to: PathBuf,
}

/// The real path of a file or folder that the package names.
fn real(package: &Package, path: impl AsRef<Path>) -> PathBuf {
    let path = package.root.join(path);
    process::real_path(&path).unwrap_or(path)
}

/// The source file to which the variant appends.
pub fn target(package: &Package, library: &Library, variant: &Variant) -> Result<PathBuf, String> {
    let Some(file) = &variant.file else { return Ok(real(package, &package.manifest.entry)) };
    let target = real(package, file);
    let is_source = library.sources.iter().any(|source| real(package, &source.file) == target);
    is_source
        .then_some(target)
        .ok_or_else(|| format!("{file} is not a file that the library includes"))
}

/// Copies what the build reads into `folder`, keeping the files' places relative to each other.
pub fn copy(package: &Package, library: &Library, folder: &Path) -> Result<PackageCopy> {
    let mut manifest = package.manifest.clone();
    let mut named: Vec<&mut PathBuf> = (manifest.parts.iter_mut().flat_map(|part| &mut part.files))
        .chain(&mut manifest.include_dirs)
        .chain(manifest.include_map.values_mut())
        .chain(&mut manifest.prelude)
        .chain([&mut manifest.entry])
        .collect();
    named.iter_mut().for_each(|path| **path = real(package, &**path));
    let mut originals: Vec<PathBuf> = named.iter().map(|path| path.to_path_buf()).collect();
    originals.extend(library.sources.iter().map(|source| real(package, &source.file)));
    originals.extend([package.root.clone(), package.root.join(manifest::FILE_NAME)]);
    // An include folder that does not exist is searched in vain in the copy too.
    originals.retain(|path| path.exists());

    let holds_all = |folder: &&Path| originals.iter().all(|path| path.starts_with(folder));
    let from = package.root.ancestors().find(holds_all).context("the sources share no folder")?;
    std::fs::create_dir_all(folder)?;
    let mut copy = PackageCopy {
        package: package.clone(),
        from: from.to_owned(),
        to: process::real_path(folder)?,
    };
    for original in &originals {
        duplicate(original, &copy.place_of(original))
            .with_context(|| format!("cannot copy {}", original.display()))?;
    }
    for path in named {
        *path = pathdiff::diff_paths(&path, &package.root).unwrap_or_else(|| path.clone());
    }
    copy.package = Package { root: copy.place_of(&package.root), manifest, ..package.clone() };
    Ok(copy)
}

/// Copies a file without its permissions, which may forbid appending. A folder's copy is empty.
fn duplicate(original: &Path, copy: &Path) -> std::io::Result<()> {
    if original.is_dir() {
        return std::fs::create_dir_all(copy);
    }
    copy.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(copy, std::fs::read(original)?)
}

impl PackageCopy {
    fn place_of(&self, original: &Path) -> PathBuf {
        self.to.join(original.strip_prefix(&self.from).expect("`from` holds every original"))
    }

    /// Appends to the copy of `original`, and returns that copy's path.
    pub fn append(&self, original: &Path, hlsl: &str) -> Result<PathBuf> {
        let path = self.place_of(original);
        write!(std::fs::File::options().append(true).open(&path)?, "\n\n{hlsl}\n")?;
        Ok(path)
    }
}

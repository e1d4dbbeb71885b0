//! The library that a command works on: a manifest, or a bare entry file.

use std::ops::RangeInclusive;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;

use crate::exit::usage;
use crate::manifest::{self, HlslVersion, Manifest, Part};

#[derive(Clone, Debug)]
pub struct Package {
    /// The absolute folder that the manifest's paths start from. With `--entry` it is the file's folder.
    pub root: PathBuf,
    /// What tells this library from any other on the machine: the path of its manifest, or else of its entry.
    pub origin: PathBuf,
    /// The manifest has at least one part, and each part comes after those that it needs.
    pub manifest: Manifest,
    /// Set where the package stands for one pass of a `.shader` file.
    pub excerpt: Option<Excerpt>,
}

/// The HLSL of one pass, which is read in place of the entry's text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The pass's text, in which each line has the number that it has in the file.
    pub text: String,
    /// The pass's own lines, if they must be read last because an include block stands below them.
    pub last_lines: Option<RangeInclusive<u32>>,
    /// Only what these functions use is translated.
    pub entry_points: Vec<String>,
}

impl Excerpt {
    /// Moves `last_lines` to the end of `text`, which has the excerpt's lines, and keeps their numbers.
    pub fn in_reading_order(&self, text: &str) -> String {
        let Some(last) = &self.last_lines else { return text.to_owned() };
        let (mut early, mut late) = (String::new(), format!("#line {}\n", last.start()));
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let is_late = last.contains(&number);
            early += if is_late { "\n" } else { line };
            late += if is_late { line } else { "" };
        }
        early + &late
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Package> {
        if folder.is_file() {
            return Err(usage(format!(
                "{} is a file, and a package is a folder",
                folder.display()
            )));
        }
        let manifest = Manifest::read(&folder.join(manifest::FILE_NAME))?;
        let root = existing(folder)?;
        let package =
            Package { origin: root.join(manifest::FILE_NAME), root, manifest, excerpt: None };
        let Manifest { parts, entry, prelude, license_file, include_map, .. } = &package.manifest;
        let owned = parts.iter().flat_map(|part| &part.files);
        let others = prelude.iter().chain(license_file).chain(include_map.values());
        for path in owned.chain([entry]).chain(others) {
            existing(&package.root.join(path))?;
        }
        Ok(package)
    }

    pub fn of_entry(file: &Path) -> Result<Package> {
        let path = existing(file)?;
        let (true, Some(root), Some(entry), Some(stem)) =
            (path.is_file(), path.parent(), path.file_name(), file.file_stem())
        else {
            return Err(usage(format!("{} is not a file", file.display())));
        };
        let name = stem.to_string_lossy().into_owned();
        let parts = vec![Part { name: name.clone(), ..Part::default() }];
        Ok(Package {
            root: root.to_owned(),
            origin: path.clone(),
            manifest: Manifest { name, entry: entry.into(), parts, ..Manifest::default() },
            excerpt: None,
        })
    }

    pub fn entry(&self) -> PathBuf {
        self.root.join(&self.manifest.entry)
    }

    /// The name by which messages and the registry know a file: its path from the package's folder.
    pub fn name_of(&self, real: &Path) -> String {
        let path = pathdiff::diff_paths(real, &self.root).unwrap_or(real.to_owned());
        path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    /// The manifest's keys that are not at their defaults, as a manifest in `folder` would state them.
    pub fn settings(&self, folder: &Path) -> Result<toml::Table> {
        let mut manifest = self.manifest.clone();
        let Manifest { entry, prelude, include_dirs, include_map, .. } = &mut manifest;
        for path in
            include_dirs.iter_mut().chain(include_map.values_mut()).chain(prelude).chain([entry])
        {
            *path = path_from(folder, &self.root.join(&path))?.into();
        }
        let is_implied =
            manifest.hlsl_version == HlslVersion::default() && manifest.engine.is_none();
        manifest.stated_hlsl_version = (!is_implied).then_some(manifest.hlsl_version);
        let defaults = toml::Table::try_from(Manifest::default())?;
        let mut keys = toml::Table::try_from(manifest)?;
        keys.retain(|key, value| defaults.get(key) != Some(value));
        Ok(keys)
    }

    /// The `-HV`, `-I` and `-D` arguments with which dxc reads this package's source.
    pub fn dxc_arguments(&self) -> Vec<String> {
        let manifest = &self.manifest;
        let mut arguments = vec!["-HV".to_owned(), manifest.hlsl_version.year()];
        for folder in &manifest.include_dirs {
            arguments.extend(["-I".to_owned(), self.root.join(folder).display().to_string()]);
        }
        for define in &manifest.defines {
            arguments.extend(["-D".to_owned(), define.clone()]);
        }
        arguments
    }
}

/// The relative path from `folder` to `path`, both absolute, as a manifest spells it on every system.
pub fn path_from(folder: &Path, path: &Path) -> Result<String> {
    let relative = pathdiff::diff_paths(path, folder).expect("both paths are absolute");
    match relative.to_str() {
        Some("") => Ok(".".to_owned()),
        Some(text) => Ok(text.replace(MAIN_SEPARATOR, "/")),
        None => Err(usage(format!("{} is not a UTF-8 path", path.display()))),
    }
}

/// The absolute form of a path that the user gave, which must exist.
pub fn existing(path: &Path) -> Result<PathBuf> {
    process::real_path(path)
        .map_err(|error| usage(format!("cannot open {}: {error}", path.display())))
}

//! Which library a command works on: a manifest or a bare entry file, with the flags applied.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::exit::usage;
use crate::manifest::{self, HlslVersion, Manifest, Nan, Part};
use crate::workspace;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Library")]
pub struct PackageArgs {
    /// The package whose manifest is DIR/shaderport.toml [default: the current folder's, else the workspace's]
    #[arg(long, value_name = "DIR", conflicts_with = "entry")]
    pub package: Option<PathBuf>,
    /// Use no manifest: FILE and all that it includes become one part
    #[arg(long, value_name = "FILE")]
    pub entry: Option<PathBuf>,
    /// Look for included files in DIR too
    #[arg(short = 'I', value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// The language version [default: 2021]
    #[arg(long, value_name = "YEAR")]
    pub hlsl_version: Option<HlslVersion>,
    /// An array length that consumers may define before including
    #[arg(long = "capacity", value_name = "MACRO")]
    pub capacities: Vec<String>,
    /// What min, max and clamp do with a NaN [default: relaxed]
    #[arg(long, value_name = "MODE")]
    pub nan: Option<Nan>,
    /// Leave out what cannot be translated, and its callers
    #[arg(long)]
    pub keep_going: bool,
    /// Translate a template instance that the library does not use, such as 'square<float3>'
    #[arg(long = "instance", value_name = "NAME<ARGUMENTS>")]
    pub instances: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Package {
    /// The absolute folder that the manifest's paths start from. With `--entry` it is the file's folder.
    pub root: PathBuf,
    /// It has at least one part, and each part comes after those that it needs.
    pub manifest: Manifest,
}

impl PackageArgs {
    pub fn load(&self) -> Result<Package> {
        let mut package = match (&self.entry, &self.package) {
            (Some(entry), _) => Package::of_entry(entry)?,
            (None, Some(folder)) => Package::read(folder)?,
            (None, None) if Path::new(manifest::FILE_NAME).exists() => {
                Package::read(Path::new("."))?
            }
            (None, None) => Package::read(&workspace::default_package()?)?,
        };
        let manifest = &mut package.manifest;
        for folder in &self.include_dirs {
            manifest.include_dirs.push(existing(folder)?);
        }
        manifest.defines.extend(self.defines.iter().cloned());
        manifest.instances.extend(self.instances.iter().cloned());
        manifest.capacities.extend(self.capacities.iter().cloned());
        manifest.capacities.sort();
        manifest.capacities.dedup();
        manifest.hlsl_version = self.hlsl_version.unwrap_or(manifest.hlsl_version);
        manifest.nan = self.nan.unwrap_or(manifest.nan);
        manifest.keep_going |= self.keep_going;
        Ok(package)
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Package> {
        let manifest = Manifest::read(&folder.join(manifest::FILE_NAME))?;
        let package = Package { root: existing(folder)?, manifest };
        let owned = package.manifest.parts.iter().flat_map(|part| &part.files);
        for path in owned.chain([&package.manifest.entry]) {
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
            manifest: Manifest { name, entry: entry.into(), parts, ..Manifest::default() },
        })
    }

    pub fn entry(&self) -> PathBuf {
        self.root.join(&self.manifest.entry)
    }

    /// The `-HV`, `-I` and `-D` arguments with which dxc reads this package's source.
    pub fn dxc_arguments(&self) -> Vec<String> {
        let manifest = &self.manifest;
        let mut arguments = vec!["-HV".to_owned(), u32::from(manifest.hlsl_version).to_string()];
        for folder in &manifest.include_dirs {
            arguments.extend(["-I".to_owned(), self.root.join(folder).display().to_string()]);
        }
        for define in &manifest.defines {
            arguments.extend(["-D".to_owned(), define.clone()]);
        }
        arguments
    }
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| usage(format!("cannot open {}: {error}", path.display())))
}

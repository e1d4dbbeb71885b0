//! The flags that choose a library, and those that change its manifest.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use driver::manifest::{Engine, HlslVersion, PerTarget};
use driver::package::{Package, existing};
use model::options::{Macros, Matrices, NamePattern, Uniforms};
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::workspace;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Library")]
pub struct PackageArgs {
    /// The package whose manifest is DIR/shaderport.toml [default: the nearest at or above the current folder]
    #[arg(long, value_name = "DIR", conflicts_with = "entry")]
    pub package: Option<PathBuf>,
    /// Use no manifest: FILE and all that it includes become one part
    #[arg(long, value_name = "FILE")]
    pub entry: Option<PathBuf>,
    #[command(flatten)]
    pub flags: LibraryFlags,
}

// The headings of `--help`.
const READING: &str = "Reading the HLSL";
const CHOOSING: &str = "What is translated";
const OPEN: &str = "What consumers supply";
const MEANING: &str = "Meaning";
const NAMES: &str = "Names";

// Each flag changes the manifest's key of the same name.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LibraryFlags {
    /// Look for included files in DIR too
    #[arg(short = 'I', value_name = "DIR", help_heading = READING)]
    pub include_dirs: Vec<PathBuf>,
    /// Look in DIR for an include that starts with PREFIX
    #[arg(long, value_name = "PREFIX=DIR", value_parser = pair, help_heading = READING)]
    pub include_map: Vec<(String, String)>,
    /// Read FILE before the entry; only what the library uses of it comes out
    #[arg(long, value_name = "FILE", help_heading = READING)]
    pub prelude: Option<PathBuf>,
    /// Declare what this engine declares before a user's include
    #[arg(long, help_heading = READING)]
    pub engine: Option<Engine>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = READING)]
    pub defines: Vec<String>,
    /// The language version [default: 2021; with an engine, its own]
    #[arg(long, value_name = "YEAR", help_heading = READING)]
    pub hlsl_version: Option<HlslVersion>,
    /// Give a writable texture one of WebGPU's storage formats, such as rgba8unorm
    #[arg(long = "format", value_name = "NAME=FORMAT", help_heading = CHOOSING)]
    pub formats: Vec<driver::formats::TextureFormat>,
    /// Make a program of a vertex function and a pixel function
    #[arg(long = "program", value_name = "NAME=VERTEX,PIXEL", help_heading = CHOOSING)]
    pub programs: Vec<model::program::Program>,
    /// Translate just these functions, and what they need
    #[arg(long, value_name = "NAME", help_heading = CHOOSING)]
    pub only: Vec<NamePattern>,
    /// Translate a template instance that the library does not use, such as 'square<float3>'
    #[arg(long = "instance", value_name = "NAME<ARGUMENTS>", help_heading = CHOOSING)]
    pub instances: Vec<String>,
    /// Leave out what cannot be translated, and its callers
    #[arg(long, help_heading = CHOOSING)]
    pub keep_going: bool,
    /// An array length that consumers may define before including
    #[arg(long = "capacity", value_name = "MACRO", help_heading = OPEN)]
    pub capacities: Vec<String>,
    /// Whether macros that stand for values keep their names [default: keep]
    #[arg(long, value_name = "MODE", value_parser = choice::<Macros>(["fold", "keep"]), help_heading = OPEN)]
    pub macros: Option<Macros>,
    /// Let a macro go on choosing code: defined or not, or with one of these values
    #[arg(long = "switch", value_name = "MACRO[=A,B,...]", help_heading = OPEN)]
    pub switches: Vec<String>,
    /// Write uniforms as uniforms, or as globals that the consumer assigns [default: declare]
    #[arg(long, value_name = "MODE", value_parser = choice::<Uniforms>(["declare", "variables"]), help_heading = OPEN)]
    pub uniforms: Option<Uniforms>,
    /// A uniform, or the body of a prototype, that the consumer supplies; * matches any text
    #[arg(long = "extern", value_name = "NAME", help_heading = OPEN)]
    pub externs: Vec<NamePattern>,
    /// The @group of the WGSL's uniforms, textures and samplers [default: 0]
    #[arg(long, value_name = "N", help_heading = OPEN)]
    pub group: Option<u32>,
    /// Keep Direct3D's result in these functions for NaN and infinite arguments too
    #[arg(long, value_name = "NAME", help_heading = MEANING)]
    pub exact: Vec<NamePattern>,
    /// Use the bare builtins in these functions, for speed
    #[arg(long, value_name = "NAME", help_heading = MEANING)]
    pub relaxed: Vec<NamePattern>,
    /// With columns, mul(m, v) reads m * v; with rows, v * m [default: columns]
    #[arg(long, value_name = "MODE", value_parser = choice::<Matrices>(["rows", "columns"]), help_heading = MEANING)]
    pub matrices: Option<Matrices>,
    /// Put TEXT before the name of every function, struct, constant and static
    #[arg(long, value_name = "TEXT", help_heading = NAMES)]
    pub prefix: Option<String>,
    /// Change one name, in any scope
    #[arg(long, value_name = "OLD=NEW", value_parser = pair, help_heading = NAMES)]
    pub rename: Vec<(String, String)>,
}

/// A flag that takes the same words as its key in the manifest.
pub fn choice<T>(words: [&'static str; 2]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| -> Result<T, serde::de::value::Error> {
        T::deserialize(word.into_deserializer())
    })
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((left, right)) if !left.is_empty() && !right.is_empty() => {
            Ok((left.to_owned(), right.to_owned()))
        }
        _ => Err("expected text on both sides of an `=`"),
    }
}

impl PackageArgs {
    pub fn load(&self) -> Result<Package> {
        let package = match (&self.entry, &self.package) {
            (Some(entry), _) => Package::of_entry(entry)?,
            (None, Some(folder)) => Package::read(folder)?,
            (None, None) => Package::read(&workspace::default_package()?)?,
        };
        self.flags.apply(package)
    }
}

impl LibraryFlags {
    pub fn apply(&self, mut package: Package) -> Result<Package> {
        let manifest = &mut package.manifest;
        for folder in &self.include_dirs {
            manifest.include_dirs.push(existing(folder)?);
        }
        for (prefix, folder) in &self.include_map {
            manifest.include_map.insert(prefix.clone(), existing(Path::new(folder))?);
        }
        if let Some(prelude) = &self.prelude {
            manifest.prelude = Some(existing(prelude)?);
        }
        manifest.engine = self.engine.or(manifest.engine);
        if let Some(macros) = self.macros {
            manifest.macros = PerTarget::All(macros);
        }
        if let Some(matrices) = self.matrices {
            manifest.matrices = PerTarget::All(matrices);
        }
        manifest.uniforms = self.uniforms.unwrap_or(manifest.uniforms);
        if let Some(prefix) = &self.prefix {
            manifest.prefix.clone_from(prefix);
        }
        manifest.group = self.group.unwrap_or(manifest.group);
        manifest.rename.extend(self.rename.iter().cloned());
        manifest.switches.extend(self.switches.iter().cloned());
        manifest.externs.extend(self.externs.iter().cloned());
        manifest.exact.extend(self.exact.iter().cloned());
        manifest.relaxed.extend(self.relaxed.iter().cloned());
        manifest.formats.extend(self.formats.iter().cloned());
        manifest.programs.extend(self.programs.iter().cloned());
        manifest.only.extend(self.only.iter().cloned());
        manifest.defines.extend(self.defines.iter().cloned());
        manifest.instances.extend(self.instances.iter().cloned());
        manifest.capacities.extend(self.capacities.iter().cloned());
        manifest.capacities.sort();
        manifest.capacities.dedup();
        manifest.stated_hlsl_version = self.hlsl_version.or(manifest.stated_hlsl_version);
        manifest.settle_hlsl_version();
        manifest.keep_going |= self.keep_going;
        Ok(package)
    }
}

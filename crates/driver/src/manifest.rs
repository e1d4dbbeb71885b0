//! The format of `shaderport.toml`.

pub(crate) mod format1;
mod per_target;
mod reading;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use model::options::{Language, Macros, Matrices, NamePattern, Uniforms};
use serde::{Deserialize, Serialize};

use crate::exit::usage;
pub use per_target::PerTarget;

pub const FILE_NAME: &str = "shaderport.toml";
pub const FORMAT: u32 = 2;

/// Paths are relative to the manifest's folder. A key that is serialised reaches the lock and the
/// manifest that `init` writes, through [`Package::settings`](crate::package::Package::settings).
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    pub name: String,
    pub version: Option<String>,
    pub description: Option<String>,
    /// The licence, as an SPDX expression.
    pub license: Option<String>,
    /// The licence's text, for the archives.
    pub license_file: Option<PathBuf>,
    /// The languages to translate into. Empty means GLSL alone.
    #[serde(default)]
    pub targets: Vec<Language>,
    pub entry: PathBuf,
    /// A file to read before the entry.
    pub prelude: Option<PathBuf>,
    pub engine: Option<Engine>,
    #[serde(default)]
    pub include_dirs: Vec<PathBuf>,
    /// The folder in which to look for an include that starts with each prefix.
    #[serde(default)]
    pub include_map: BTreeMap<String, PathBuf>,
    /// The macros to define, each written `NAME` or `NAME=VALUE`.
    #[serde(default)]
    pub defines: Vec<String>,
    #[serde(rename = "hlsl-version")]
    pub stated_hlsl_version: Option<HlslVersion>,
    /// The HLSL version that the manifest states, or else the engine's.
    #[serde(skip)]
    pub hlsl_version: HlslVersion,
    #[serde(default)]
    pub macros: PerTarget<Macros>,
    /// The macros that go on choosing code in the output, each written `MACRO` or `MACRO=A,B,...`.
    #[serde(default)]
    pub switches: Vec<String>,
    #[serde(default)]
    pub matrices: PerTarget<Matrices>,
    #[serde(default)]
    pub uniforms: Uniforms,
    /// The `@group` of the WGSL's bindings.
    #[serde(default)]
    pub group: u32,
    /// The uniforms and prototypes that the consumer supplies.
    #[serde(default)]
    pub externs: Vec<NamePattern>,
    /// The functions that keep Direct3D's result for NaN and infinite arguments too.
    #[serde(default)]
    pub exact: Vec<NamePattern>,
    /// The functions that use the bare builtins.
    #[serde(default)]
    pub relaxed: Vec<NamePattern>,
    /// The programs to link, each written `NAME=VERTEX,PIXEL`.
    #[serde(default)]
    pub programs: Vec<model::program::Program>,
    /// The formats of writable textures. Each is written `NAME=FORMAT`.
    #[serde(default)]
    pub formats: Vec<crate::formats::TextureFormat>,
    /// The functions to translate. Empty means all.
    #[serde(default)]
    pub only: Vec<NamePattern>,
    #[serde(default)]
    pub prefix: String,
    /// The new name for each HLSL name.
    #[serde(default)]
    pub rename: BTreeMap<String, String>,
    #[serde(default)]
    pub capacities: Vec<String>,
    #[serde(default)]
    pub keep_going: bool,
    /// Template instances to translate although the library does not use them, such as `square<float3>`.
    #[serde(default)]
    pub instances: Vec<String>,
    #[serde(default, rename = "part")]
    pub parts: Vec<Part>,
    #[serde(default, rename = "preview", skip_serializing)]
    pub previews: Vec<publish::Preview>,
    #[serde(default, skip_serializing)]
    pub verify: verify::Settings,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Part {
    pub name: String,
    /// The files and folders that the part owns. One part may list none, and then owns every other file.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    #[serde(default)]
    pub needs: Vec<String>,
    /// Where `--bless` writes this part.
    pub committed: Option<PathBuf>,
    /// Text for the comment at the top of the part.
    pub banner: Option<String>,
    /// The part's licence as an SPDX expression, where it differs from the package's.
    pub license: Option<String>,
}

impl Part {
    /// The part's committed file in a language. `committed` is the path for the language whose extension it
    /// has, or else for the default language. Any other language changes the extension.
    pub fn committed_path(&self, language: Language) -> Option<PathBuf> {
        let path = self.committed.as_ref()?;
        let has_extension =
            |known: &Language| path.extension().is_some_and(|it| it == known.extension());
        let is_meant =
            Language::ALL.into_iter().find(has_extension).unwrap_or_default() == language;
        Some(if is_meant { path.clone() } else { path.with_extension(language.extension()) })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(try_from = "u32", into = "u32")]
pub enum HlslVersion {
    #[value(name = "2018")]
    V2018 = 2018,
    #[default]
    #[value(name = "2021")]
    V2021 = 2021,
}

impl HlslVersion {
    /// The version as dxc's `-HV` takes it.
    pub fn year(self) -> String {
        u32::from(self).to_string()
    }
}

impl From<HlslVersion> for u32 {
    fn from(version: HlslVersion) -> u32 {
        version as u32
    }
}

impl TryFrom<u32> for HlslVersion {
    type Error = &'static str;

    fn try_from(year: u32) -> Result<Self, Self::Error> {
        match year {
            2018 => Ok(Self::V2018),
            2021 => Ok(Self::V2021),
            _ => Err("expected 2018 or 2021"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Unity,
}

pub fn check_file_name(name: &str) -> Result<(), String> {
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(|c: char| "/\\".contains(c) || c.is_control())
    {
        return Err(format!("{name:?} cannot be a name, because names become file names"));
    }
    Ok(())
}

/// The `NAME` of a define or a switch that is written `NAME` or `NAME=VALUE`.
pub fn macro_name(define: &str) -> &str {
    define.split_once('=').map_or(define, |(name, _)| name)
}

/// The path without its `.` and `..` steps.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        if step != Component::ParentDir || plain.ends_with("..") || !plain.pop() {
            plain.push(step);
        }
    }
    plain
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Manifest> {
        let shown = path.display();
        let text = crate::pipeline::read_text(path)
            .map_err(|error| usage(format!("cannot read {shown}: {error}")))?;
        let mut manifest =
            reading::parse(&text).map_err(|error| usage(format!("{shown}: {error}")))?;
        manifest.settle_hlsl_version();
        manifest.normalise().map_err(|problem| usage(format!("{shown}: {problem}")))?;
        Ok(manifest)
    }

    /// The targets that the package declares.
    pub fn languages(&self) -> Vec<Language> {
        let is_declared = |&language: &Language| {
            self.targets.contains(&language) || self.targets.is_empty() && language.is_default()
        };
        Language::ALL.into_iter().filter(is_declared).collect()
    }

    /// Works out `hlsl_version`, and first the engine that the entry's extension implies, which affects it.
    pub fn settle_hlsl_version(&mut self) {
        let is_unitys = self.entry_is("shader") || self.entry_is("compute");
        self.engine = self.engine.or(is_unitys.then_some(Engine::Unity));
        let implied = self.is_for_fxc().then_some(HlslVersion::V2018);
        self.hlsl_version = self.stated_hlsl_version.or(implied).unwrap_or_default();
    }

    pub fn entry_is(&self, ending: &str) -> bool {
        self.entry.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    pub fn is_for_unity(&self) -> bool {
        self.engine == Some(Engine::Unity)
    }

    /// Whether the HLSL's own host compiles it with FXC, the compiler before dxc.
    pub fn is_for_fxc(&self) -> bool {
        self.is_for_unity() || self.entry_is("fx")
    }

    /// The value that the last `-D NAME=VALUE` gives a macro.
    pub fn defined_value(&self, name: &str) -> Option<&str> {
        self.defines.iter().rev().find_map(|define| define.strip_prefix(name)?.strip_prefix('='))
    }

    /// Checks what serde cannot, supplies the default part, and puts each part after those it needs.
    fn normalise(&mut self) -> Result<(), String> {
        if self.parts.is_empty() {
            self.parts.push(Part { name: self.name.clone(), ..Part::default() });
        }
        for name in std::iter::once(&self.name).chain(self.parts.iter().map(|part| &part.name)) {
            check_file_name(name)?;
        }
        for (index, part) in self.parts.iter().enumerate() {
            for earlier in &self.parts[..index] {
                let both = format!("parts `{}` and `{}`", earlier.name, part.name);
                if earlier.name.eq_ignore_ascii_case(&part.name) {
                    return Err(format!("{both} have the same name"));
                }
                if earlier.files.is_empty() && part.files.is_empty() {
                    return Err(format!(
                        "{both} both list no `files`; only one part can own the rest"
                    ));
                }
                if let Some(file) = part.files.iter().find(|file| earlier.files.contains(file)) {
                    return Err(format!("{both} both own {}", file.display()));
                }
                let shares_file = |language| {
                    let file = |part: &Part| part.committed_path(language).as_deref().map(plain);
                    part.committed.is_some() && file(earlier) == file(part)
                };
                if self.languages().into_iter().any(shares_file) {
                    return Err(format!("{both} are committed to the same file"));
                }
            }
            if let Some(unknown) =
                part.needs.iter().find(|name| !self.parts.iter().any(|other| other.name == **name))
            {
                return Err(format!("part `{}` needs `{unknown}`, which is not a part", part.name));
            }
        }
        let mut waiting = std::mem::take(&mut self.parts);
        while !waiting.is_empty() {
            let placed = |name: &String| self.parts.iter().any(|part| part.name == *name);
            let Some(ready) = waiting.iter().position(|part| part.needs.iter().all(placed)) else {
                let names = Vec::from_iter(waiting.iter().map(|it| it.name.as_str())).join(", ");
                return Err(format!("the `needs` of these parts form a cycle: {names}"));
            };
            self.parts.push(waiting.remove(ready));
        }
        Ok(())
    }
}

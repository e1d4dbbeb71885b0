//! What a build offers, with its final names and in no target's spelling.
//!
//! [`Library::to_json`] writes it as `registry.json`, in the spelling of one [`Dialect`].

mod dialect;
mod file;
mod kernel;
mod program;
mod renamed;
mod stored;
mod switch;
mod uniform;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use dialect::Dialect;
pub use kernel::{Bound, Kernel, Memory, MemoryKind, Needs};
use model::options::Language;
use model::{Direction, Length, Type};
pub use program::{Port, Program, Read, ShaderFile, StageShader};
pub use renamed::Renamed;
pub use stored::{Built, EarlierBuild};
pub use switch::{Switch, Variant};
pub use uniform::{Binding, HeldResource, Numbers, Placement, Sampler, Uniform};

/// The version of `registry.json`.
pub const FORMAT: u32 = 1;

/// All that a build offers. Paths are relative to the package's folder and use `/`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Library {
    pub format: u32,
    /// The fields called `target_*` hold this language's names and text.
    #[serde(default, skip_serializing_if = "Language::is_default")]
    pub language: Language,
    pub name: String,
    /// Each tool's name and version.
    pub toolchain: BTreeMap<String, String>,
    /// Every file that the build read, the entry first.
    pub sources: Vec<SourceDigest>,
    /// The parts, each after those that it depends on.
    pub parts: Vec<Part>,
    pub capacities: Vec<Capacity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub macros: Vec<OpenMacro>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub switches: Vec<Switch>,
    pub structs: Vec<Struct>,
    pub constants: Vec<Constant>,
    /// The uniforms that a translated function uses, in source order.
    #[serde(default)]
    pub uniforms: Vec<Uniform>,
    /// Every function in the source, in source order. A template has one entry for each instance.
    pub functions: Vec<Function>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kernels: Vec<Kernel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<Program>,
    #[serde(default, skip_serializing_if = "Renamed::is_empty")]
    pub renamed: Renamed,
}

impl Library {
    /// Returns an array's length, where a capacity has its default. A buffer has none.
    pub fn length(&self, length: &Length) -> Option<u32> {
        match length {
            Length::Fixed(length) => Some(*length),
            Length::Bound => None,
            Length::Capacity(name) => {
                let mut capacities = self.capacities.iter();
                Some(capacities.find(|it| it.name == *name || it.constant == *name)?.default)
            }
        }
    }

    pub fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }

    pub fn struct_named(&self, target_name: &str) -> Option<&Struct> {
        self.structs.iter().find(|item| item.target_name == target_name)
    }

    /// The uniforms that a function reads, itself or through its callees.
    pub fn uniforms_of<'l>(&'l self, function: &'l Function) -> impl Iterator<Item = &'l Uniform> {
        self.uniforms.iter().filter(|uniform| function.uniforms.contains(&uniform.target_name))
    }

    /// The function and all that it calls, directly or not, each with its index.
    pub fn reached_from(&self, function: &Function) -> impl Iterator<Item = (usize, &Function)> {
        let find = |signature: &String| {
            self.functions.iter().position(|it| it.target_signature.as_ref() == Some(signature))
        };
        let callees = move |&at: &usize| self.functions[at].callees.iter().filter_map(find);
        let start = function.target_signature.as_ref().and_then(find);
        model::graph::reach(start, callees).map(|at| (at, &self.functions[at]))
    }

    /// The named parts and all that they depend on, in the order in which to include them.
    pub fn with_dependencies(&self, names: &[impl AsRef<str>]) -> Vec<&Part> {
        let mut wanted: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        for part in self.parts.iter().rev() {
            if wanted.contains(&part.name.as_str()) {
                wanted.extend(part.dependencies.iter().map(String::as_str));
            }
        }
        self.parts.iter().filter(|part| wanted.contains(&part.name.as_str())).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceDigest {
    pub file: String,
    /// The digest of the text without a BOM and with LF line ends.
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    /// The name with the language's extension.
    pub file: String,
    pub dependencies: Vec<String>,
    pub sha256: String,
    /// The part has functions that only a fragment shader may hold, and hides them from a vertex shader.
    pub fragment_only: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    /// The macro's name.
    pub name: String,
    pub default: u32,
    /// The constant that holds the macro's value.
    pub constant: String,
    pub part: String,
}

/// A macro that the consumer may define, with a value of its type, before including its part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenMacro {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The default's components. Empty where it follows another open macro or a uniform, or is not finite.
    pub default: Vec<f64>,
    pub part: String,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Struct {
    /// The qualified name. None for a struct that only the translation has, such as a row of an
    /// array of arrays.
    pub hlsl_name: Option<String>,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    pub part: String,
    pub comment: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The HLSL name. None where HLSL reaches the contents with no `.name`: a base class, or a row's elements.
    pub hlsl_name: Option<String>,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The bytes that the member takes in a buffer, where that is more than its type needs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    /// The qualified name of the HLSL type, or of its elements, if that is an enum. The target has an integer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hlsl_enum: Option<String>,
    /// The width of a bit field. The target has a whole integer, which must hold a value that fits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
}

/// A `static const`, an enumerator or a `static` variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constant {
    pub hlsl_name: String,
    #[serde(rename = "{language}_name")]
    pub target_name: Option<String>,
    /// The function without parameters that computes the first value from the uniforms. Unless the
    /// library also writes the global, this function takes its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    pub part: String,
    pub file: String,
    pub line: u32,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(rename = "type")]
    pub ty: Option<Type>,
    pub mutable: bool,
    #[serde(default, rename = "macro", skip_serializing_if = "std::ops::Not::not")]
    pub is_macro: bool,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Translated,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The name with its namespaces and struct, such as `shapes::Box::area`, without template arguments.
    pub hlsl_name: String,
    /// None when the function is skipped.
    #[serde(rename = "{language}_name")]
    pub target_name: Option<String>,
    /// The HLSL declaration, such as `float3 tint(float3 c, out float k)`.
    pub signature: String,
    /// The translated declaration. It is unique in the library. None when skipped.
    #[serde(rename = "{language}_signature")]
    pub target_signature: Option<String>,
    pub part: String,
    pub file: String,
    pub line: u32,
    /// `first_line` and `last_line` span the function's text in `file`.
    #[serde(default)]
    pub first_line: u32,
    #[serde(default)]
    pub last_line: u32,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The skipped declaration that the function uses, where that is why the function is skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Blocker>,
    pub comment: String,
    /// The namespaces around the function, outermost first. HLSL types are spelled as seen from there.
    pub namespace: Vec<String>,
    /// What stands before the `(` of an HLSL call: `ns::f`, `times<2>`, `S::make`, or for a method
    /// with `self`, what follows the dot: `add`, `operator+`.
    pub hlsl_call: String,
    /// Whether the first parameter is the object of a method.
    pub has_self: bool,
    pub hlsl_return_type: String,
    /// None when the function is skipped.
    pub return_type: Option<Type>,
    pub parameters: Vec<Parameter>,
    /// The forms that leave out the last default argument, the last two, and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub short_forms: Vec<ShortForm>,
    /// The `target_signature` of each library function that this one calls.
    pub callees: Vec<String>,
    /// The `target_name` of each uniform that the function reads, itself or through its callees.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uniforms: Vec<String>,
    /// Whether the function is only a prototype, whose body the consumer supplies.
    #[serde(rename = "extern", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extern: bool,
    pub effects: Effects,
    /// The `#if` condition on the switches under which the function exists. None means always.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

/// A further function that supplies default arguments. Without overloads it has a name of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShortForm {
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    #[serde(rename = "{language}_signature")]
    pub target_signature: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocker {
    pub hlsl_name: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub hlsl_name: String,
    /// The type without qualifiers and array dimensions. A template's arguments are filled in.
    pub hlsl_type: String,
    /// The array dimensions that follow the name in HLSL, such as `[MAX_SITES]`, or nothing.
    pub hlsl_dimensions: String,
    /// The qualified name of the HLSL type, or of its elements, if that is an enum. The target has an integer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hlsl_enum: Option<String>,
    pub direction: Direction,
    /// None when the translation lacks the parameter: a `SamplerState`, or any of a skipped function.
    #[serde(rename = "{language}_name")]
    pub target_name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Option<Type>,
    /// The HLSL default argument. The translation has a further form that ends before this parameter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// The textures and samplers inside a struct. Each is a further parameter, right after this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<HeldResource>,
}

/// What a function does besides computing from its arguments, itself or through its callees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Effects {
    pub derivatives: bool,
    pub discards: bool,
    pub textures: bool,
    pub reads_statics: bool,
    pub writes_statics: bool,
    /// The function uses a buffer or a writable texture.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub buffers: bool,
    /// `reads_memory` and `writes_memory` are about what threads share and can write: `groupshared`
    /// variables, and writable buffers and textures. As with statics, any use counts as a read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_memory: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub writes_memory: bool,
    /// The function waits for the other threads of its workgroup, so all of them must call it together.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub barriers: bool,
    /// The function works across the lanes of a wave or a quad.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waves: bool,
}

impl std::ops::BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        *self = Effects {
            derivatives: self.derivatives | other.derivatives,
            discards: self.discards | other.discards,
            textures: self.textures | other.textures,
            reads_statics: self.reads_statics | other.reads_statics,
            writes_statics: self.writes_statics | other.writes_statics,
            buffers: self.buffers | other.buffers,
            reads_memory: self.reads_memory | other.reads_memory,
            writes_memory: self.writes_memory | other.writes_memory,
            barriers: self.barriers | other.barriers,
            waves: self.waves | other.waves,
        };
    }
}

impl Effects {
    /// Whether only a fragment shader may hold the function.
    pub fn needs_fragment(self) -> bool {
        self.derivatives || self.discards
    }

    /// Whether the function can be run only as a part of a kernel.
    pub fn needs_kernel(self) -> bool {
        self.buffers || self.reads_memory || self.barriers || self.waves
    }
}

/// All that a build yields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    pub library: Library,
    /// The text of each of `library.parts`, in the same order.
    pub texts: Vec<String>,
    /// Every top-level declaration. Any subset that is closed under `uses` compiles in this order.
    pub snippets: Vec<Snippet>,
    /// The programs' complete shaders, in a language that has one stage a file.
    pub shaders: Vec<ShaderFile>,
}

impl Translation {
    /// The text of the part of that name.
    pub fn text(&self, part: &str) -> Option<&str> {
        let index = self.library.parts.iter().position(|candidate| candidate.name == part)?;
        Some(&self.texts[index])
    }

    /// The named parts after their dependencies, as a consumer would include them.
    pub fn include(&self, parts: &[impl AsRef<str>]) -> String {
        self.library
            .with_dependencies(parts)
            .iter()
            .filter_map(|part| self.text(&part.name))
            .collect()
    }

    /// The indices of a snippet and all that it needs, in the order in which they compile.
    pub fn closure(&self, snippet: usize) -> Vec<usize> {
        let uses = |&index: &usize| self.snippets[index].uses.iter().copied();
        let mut found = Vec::from_iter(model::graph::reach([snippet], uses));
        found.sort_unstable();
        found
    }
}

/// One declaration as it stands in a part: a function, prototype, struct, global, helper or capacity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snippet {
    /// The declaration with its comment, and for a function the overloads that its default arguments make.
    pub text: String,
    /// The name that the snippet declares.
    pub name: String,
    /// The index in `library.functions` of the function that this defines.
    pub function: Option<usize>,
    /// Indices of the snippets that this one refers to.
    pub uses: Vec<usize>,
}

/// A digest as the registry and the lock write it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

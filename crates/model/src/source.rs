//! What an HLSL library declares, in source order. Types are still HLSL text here.

use std::collections::BTreeMap;

use crate::macros::Fates;
use crate::semantic::Linkage;
use crate::written::Written;
use crate::{Direction, Refusal, memory};

/// An index into [`Source::items`].
pub type ItemId = usize;

#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The entry file, and then the others in the order in which they are first included.
    pub files: Vec<File>,
    pub items: Vec<Item>,
    /// The code of each item.
    pub written: Vec<Written>,
    pub digests: Digests,
    pub macros: Fates,
    pub capacities: Vec<Capacity>,
    /// The binding of each uniform that some code mentions, and whose kind can be translated.
    pub bindings: BTreeMap<ItemId, UniformFacts>,
    /// Every uniform that is declared, in the order in which buffers and bindings have them.
    pub uniforms: Vec<memory::Uniform>,
    /// The shape of each struct that is no template, if there are any uniforms.
    pub structs: BTreeMap<ItemId, memory::Shape>,
    pub enums: Enums,
    /// For each kernel, and each item that names memory, an atomic, a barrier or a wave: the words in
    /// it that need a target with kernels, in order. Each word is held as the refusal that a target
    /// without kernels starts from.
    pub memory_uses: BTreeMap<ItemId, Vec<Refusal>>,
}

impl Source {
    /// Whether the item is a global that a shard compiles. A uniform is one only if it has a binding.
    pub fn is_compiled_global(&self, id: ItemId) -> bool {
        match self.items[id].storage() {
            Some(Storage::Const | Storage::Static | Storage::Enumerator | Storage::GroupShared) => {
                true
            }
            Some(Storage::Uniform) => self.bindings.contains_key(&id),
            Some(Storage::Macro(_)) | None => false,
        }
    }
}

/// Digests of a library's code, which tell what an edit has changed. Moving code changes none.
#[derive(Clone, Debug, Default)]
pub struct Digests {
    /// The digest of each item's body with its comments. Only a function that is no template has one.
    pub bodies: Vec<Option<u64>>,
    /// The digest of everything outside those bodies.
    pub declarations: u64,
}

/// Maps the qualified name of each enum, and of each typedef of one, to the enum's qualified name.
/// Later stages know an enum only as an integer.
#[derive(Clone, Debug, Default)]
pub struct Enums(pub BTreeMap<String, String>);

impl Enums {
    /// The enum that the text of a type names, where it is written inside `scope`.
    pub fn named(&self, scope: &[String], ty: &str) -> Option<&String> {
        let ty = ty.trim_start_matches("enum ").replace(' ', "");
        let depths = (0..=scope.len()).rev().filter(|&depth| depth == 0 || !ty.starts_with("::"));
        let mut names = depths.map(|depth| qualified(&scope[..depth], ty.trim_start_matches("::")));
        names.find_map(|name| self.0.get(&name))
    }
}

/// What a uniform's declaration tells the host.
#[derive(Clone, Debug, Default)]
pub struct UniformFacts {
    /// The type as it is written. The [`Global`] of a `ConstantBuffer<T>` has the type `T`.
    pub hlsl_type: String,
    /// The `cbuffer` that holds the uniform. A `ConstantBuffer<T>` is its own `cbuffer`.
    pub cbuffer: Option<String>,
    /// A sampler's state, such as `Filter` = `MIN_MAG_MIP_POINT`.
    pub state: BTreeMap<String, String>,
    /// The argument of a writable texture's `[[vk::image_format]]`.
    pub image_format: Option<String>,
    /// Whether the resource is `globallycoherent`.
    pub is_coherent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct File {
    /// The file's path, relative to the package's folder.
    pub name: String,
    /// The file's text, without a BOM and with LF line ends.
    pub text: String,
    /// The paragraphs of the leading comment.
    pub header: Vec<String>,
    /// How many items come before the point where the file is included.
    pub included_at: ItemId,
    pub origin: FileOrigin,
}

/// Where a file comes from. Of a prelude or a built-in file, only what the library uses is translated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileOrigin {
    #[default]
    Library,
    /// The prelude, or a file that it includes.
    Prelude,
    /// Declarations of ours, such as an engine's. No file on disk has them.
    BuiltIn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// An index into [`Source::files`].
    pub file: usize,
    /// The line, counted from 1.
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Capacity {
    pub name: String,
    pub default: u32,
    pub guard: Position,
    /// The comments above the guard and beside the definition.
    pub comment: String,
}

/// Comment text, without the comment markers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Comments {
    /// Paragraphs further up, such as the heading of a family of functions.
    pub detached: Vec<String>,
    pub above: String,
    pub trailing: String,
    /// Whether `above` is the file's first comment, which may be a licence and so must outlive its item.
    pub opens_file: bool,
    /// Whether the line before the declaration is empty.
    pub follows_gap: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// The namespaces and structs around the item, outermost first.
    pub scope: Vec<String>,
    /// The struct of which the item is a member.
    pub owner: Option<ItemId>,
    /// The place of the item's name.
    pub at: Position,
    pub first_line: u32,
    pub last_line: u32,
    pub comments: Comments,
    /// The template parameters in force: those of the structs around it, then its own.
    pub template: Vec<TemplateParameter>,
    pub kind: Kind,
}

impl Item {
    pub fn qualified_name(&self) -> String {
        qualified(&self.scope, &self.name)
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            Kind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function that the item defines, or that it announces if it is a prototype.
    pub fn signature(&self) -> Option<&Function> {
        match &self.kind {
            Kind::Function(function) | Kind::Prototype(function, _) => Some(function),
            _ => None,
        }
    }

    /// A defined function's parameters. The list is empty for any other item.
    pub fn parameters(&self) -> &[Parameter] {
        self.function().map_or(&[], |function| &function.parameters)
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.kind, Kind::Struct(_))
    }

    /// A struct's members. The list is empty for any other item.
    pub fn members(&self) -> &[Member] {
        if let Kind::Struct(declared) = &self.kind { &declared.members } else { &[] }
    }

    /// A global's storage, or None for any other item.
    pub fn storage(&self) -> Option<Storage> {
        if let Kind::Global(global) = &self.kind { Some(global.storage) } else { None }
    }

    pub fn is_uniform(&self) -> bool {
        self.storage() == Some(Storage::Uniform)
    }

    /// A refusal that points at the item's name.
    pub fn refusal(&self, message: impl Into<String>) -> Refusal {
        Refusal::new(message, self.at, &self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateParameter {
    pub name: String,
    pub is_type: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Function(Function),
    /// A declaration without a body, and the definition that it announces.
    Prototype(Function, Option<ItemId>),
    Struct(Struct),
    Global(Global),
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub return_type: String,
    /// The semantic and the interpolation modifiers of the result.
    pub linkage: Linkage,
    pub parameters: Vec<Parameter>,
    /// Whether the function is a method that is not `static`.
    pub has_self: bool,
    /// Whether the function is a prototype whose body the consumer supplies.
    pub is_extern: bool,
    /// The `<float>` of an explicit specialisation, or nothing.
    pub specialisation: String,
    /// Locals that are declared `const`.
    pub const_locals: Vec<String>,
}

impl Function {
    /// The direction of each parameter. A method's object comes first, as `InOut`.
    pub fn directions(&self) -> Vec<Direction> {
        let object = self.has_self.then_some(Direction::InOut);
        object.into_iter().chain(self.parameters.iter().map(|it| it.direction)).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// The parameter's name, which is empty where the source gives none.
    pub name: String,
    pub direction: Direction,
    /// The parameter's type, without qualifiers.
    pub ty: String,
    pub dimensions: String,
    pub default: Option<String>,
    pub linkage: Linkage,
    /// Whether the parameter is declared `uniform`, so that no stage gives it a value.
    pub is_uniform: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Struct {
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub name: String,
    pub ty: String,
    pub dimensions: String,
    /// The width of a bit field.
    pub bits: Option<u32>,
    pub line: u32,
    pub comments: Comments,
    pub linkage: Linkage,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub storage: Storage,
    pub ty: String,
    pub dimensions: String,
    pub has_initialiser: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i32),
    Uint(u32),
    Float(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Const,
    Static,
    Enumerator,
    /// A macro that stands for one number, and is not compiled. These items come after all others.
    Macro(Number),
    /// Any global without `static`, resources included.
    Uniform,
    GroupShared,
}

/// Puts the scopes in front of a name, as in `shapes::Box::area`.
pub fn qualified(scope: &[String], name: &str) -> String {
    scope.iter().flat_map(|step| [step, "::"]).chain([name]).collect()
}

/// The identifiers in a piece of HLSL text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// HLSL text in which each identifier for which `replacement` has an answer is replaced by that.
pub fn with_words_replaced(text: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
    let mut replaced = String::new();
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        replaced += replacement(word).as_deref().unwrap_or(word);
        replaced += &piece[word.len()..];
    }
    replaced
}

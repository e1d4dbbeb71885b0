//! What ties a compiled shard to the declarations that it was made from.
//!
//! A shard numbers its declarations itself, in [`Slot`]s, so that its text and its cached result
//! do not change when a declaration is added elsewhere.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Direction, Type};

pub type Slot = usize;

/// The name of the build-only entry point.
pub const ENTRY: &str = "shaderport_main";
/// The local in which a wrapper leaves its value.
pub const RESULT: &str = "spx_result";
/// The prefix of the locals that rewrites add.
pub const TEMPORARY: &str = "spx_temporary_";
/// The [`Role::Operation`] that yields its argument. It only keeps dxc from folding a constant.
pub const UNCHANGED: &str = "unchanged";
/// The [`Role::Operation`] that takes a texture and an estimate, and counts the texture's levels.
pub const LEVEL_COUNT: &str = "level_count";
/// The prefixes of the locals that hold a template's arguments. The argument's index follows.
pub const TYPE_ARGUMENT: &str = "spx_type_";
pub const VALUE_ARGUMENT: &str = "spx_number_";

/// What a function of the shard is for. dxc gives all overloads one name, so the wrappers give
/// each body a *marker*: an unused local whose name spells its role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A function of the library, with its body.
    Definition(Slot),
    /// A function of the library, there only to be called.
    Stub(Slot),
    /// Computes a global's first value.
    Initialiser(Slot),
    /// Computes the default argument of the parameter with that index.
    DefaultArgument(Slot, usize),
    /// Holds a value of a struct.
    Layout(Slot),
    /// Reads a global, which shows the variable that it became.
    Reference(Slot),
    /// Stands for an operation that each target spells in its own way.
    Operation(String),
    /// Stands for a read of a texture.
    Texture(TextureRead),
}

/// The form of a texture read. Its stub takes the texture, a sampler (to sample or gather), a coordinate
/// (except for `Size` and `Levels`), a reference or a gather's channel, and then each `has_*` operand in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextureRead {
    pub kind: TextureOp,
    pub compares: bool,
    pub has_bias: bool,
    pub has_level: bool,
    pub has_gradients: bool,
    pub has_offset: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextureOp {
    /// Samples at a given level, by gradients, or else at the level that the neighbouring fragments imply.
    #[default]
    Sample,
    /// One channel of the four texels that a sample at the first level would blend, or their comparisons.
    Gather,
    /// One texel, at whole coordinates and a level.
    Load,
    /// The size at a level, as signed integers. An array's number of layers comes last.
    Size,
    /// The number of levels, as a signed integer. See `ir::Offers::level_count`.
    Levels,
}

impl Role {
    pub fn marker(&self) -> String {
        match self {
            Role::Definition(slot) => format!("spx_definition_{slot}"),
            Role::Stub(slot) => format!("spx_stub_{slot}"),
            Role::Initialiser(slot) => format!("spx_initialiser_{slot}"),
            Role::DefaultArgument(slot, parameter) => format!("spx_default_{slot}_{parameter}"),
            Role::Layout(slot) => format!("spx_layout_{slot}"),
            Role::Reference(slot) => format!("spx_reference_{slot}"),
            Role::Operation(name) => format!("spx_operation_{name}"),
            Role::Texture(_) => "spx_texture".to_owned(),
        }
    }

    pub fn from_marker(name: &str) -> Option<Role> {
        let (kind, rest) = name.strip_prefix("spx_")?.split_once('_')?;
        Some(match kind {
            "definition" => Role::Definition(rest.parse().ok()?),
            "stub" => Role::Stub(rest.parse().ok()?),
            "initialiser" => Role::Initialiser(rest.parse().ok()?),
            "default" => {
                let (slot, parameter) = rest.split_once('_')?;
                Role::DefaultArgument(slot.parse().ok()?, parameter.parse().ok()?)
            }
            "layout" => Role::Layout(rest.parse().ok()?),
            "reference" => Role::Reference(rest.parse().ok()?),
            "operation" => Role::Operation(rest.to_owned()),
            _ => return None,
        })
    }

    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Role::Definition(slot)
            | Role::Stub(slot)
            | Role::Initialiser(slot)
            | Role::DefaultArgument(slot, _)
            | Role::Layout(slot)
            | Role::Reference(slot) => Some(slot),
            Role::Operation(_) | Role::Texture(_) => None,
        }
    }
}

/// What the source says and SPIR-V does not record.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// For each function, its parameters' directions. A method's object comes first, as `InOut`.
    pub directions: BTreeMap<Slot, Vec<Direction>>,
    /// The roles that this shard must yield.
    pub wanted: Vec<Role>,
    /// Each capacity that the shard mentions, with the length that stands in for it.
    pub sentinels: BTreeMap<String, u32>,
}

/// The meaning of each name in the edited SPIR-V. The names themselves are machine-made, because
/// SPIRV-Cross renames what it finds reserved or repeated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    pub functions: BTreeMap<String, FunctionSymbol>,
    pub structs: BTreeMap<String, StructSymbol>,
    /// The structs that stand for the types of textures and samplers.
    pub opaques: BTreeMap<String, Type>,
    pub globals: BTreeMap<String, GlobalSymbol>,
    /// The source name of each parameter and named local.
    pub locals: BTreeMap<String, String>,
    pub capacities: BTreeMap<String, CapacitySymbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionSymbol {
    pub role: Role,
    pub arguments: Vec<TemplateArgument>,
}

/// `T` is the form that a stage gives to types.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TemplateArgument<T = Type> {
    Type(T),
    Number(i32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StructSymbol {
    /// The struct's slot. None for an instance of a template, and for a struct that a function declares.
    pub slot: Option<Slot>,
    pub name: String,
    /// Each member's name and type. A base class has no name.
    pub members: Vec<(Option<String>, Type)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GlobalSymbol {
    Declared(Slot),
    /// A global whose reference dxc folded away, so that only its name is left to go by.
    Named(String),
    Enumerator {
        name: String,
        value: i32,
    },
    StaticLocal(String),
    /// Whether a static local has been initialised yet.
    InitialisedFlag(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapacitySymbol {
    pub name: String,
    pub sentinel: u32,
}

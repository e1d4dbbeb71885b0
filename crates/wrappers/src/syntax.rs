//! Where declarations stand among the tokens.

use std::ops::Range;

use model::memory::Shape;
use model::source::ItemId;

/// The tokens of one item.
#[derive(Clone, Debug, Default)]
pub(crate) struct Syntax {
    pub chunk: usize,
    /// The whole declaration, from its attributes to its last `;` or `}`.
    pub range: Range<usize>,
    /// The first token after the attributes.
    pub head: usize,
    pub name: usize,
    /// A function's or struct's braces with their contents, or the value of a global or an enumerator.
    pub body: Range<usize>,
    /// Each parameter's default argument.
    pub defaults: Vec<Option<Range<usize>>>,
    /// Each parameter's shape and family, if the function is a prototype or the namesake of one.
    pub parameter_types: Option<Vec<(Shape, Option<String>)>>,
    /// The `template<..>` in front of the item itself.
    pub template_head: Range<usize>,
    /// The scopes around the place where the item is written. A definition with a qualified
    /// name belongs to more scopes than these.
    pub lexical_scope: Vec<String>,
    /// Whether the item is written between a struct's braces.
    pub in_struct: bool,
    pub is_static: bool,
    /// Whether the item is, or is written in, an explicit specialisation of a struct template.
    pub is_specialised_struct: bool,
    /// Whether the item is a struct without a name of its own. A shard gives it one in front of its `{`.
    pub is_anonymous: bool,
    /// How code beside the declaration names a struct, or an enumerator such as `Mode::Add`.
    pub path: String,
    /// The `cbuffer` between whose braces the item is written.
    pub buffer: Option<String>,
    /// The name of an enumerator's enum, unless that is an `enum class`.
    pub plain_enum: String,
}

/// A run of tokens that a shard takes whole or not at all: one declaration outside any struct.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub kind: ChunkKind,
    pub range: Range<usize>,
    /// The namespaces in which the chunk is written.
    pub namespaces: Vec<String>,
    /// The tokens of the names that the chunk declares.
    pub declares: Vec<usize>,
    pub items: Vec<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChunkKind {
    Declaration,
    /// A chunk that bears on code that never names it, as `using namespace` does.
    Ambient,
    OpenNamespace,
    CloseNamespace,
    /// The start or the end of a `cbuffer`, which no shard has. See [`crate::uniforms`].
    BufferEdge,
}

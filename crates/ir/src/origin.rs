//! Where a declaration comes from. All shards agree on that, so it is what gives each its id.

use model::Length;
use model::source::ItemId;

use crate::{Id, Program, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// An item. With arguments: an instance of a function template, or a member of a struct's instance.
    Item(ItemId, Vec<Argument>),
    /// A struct template's instance, known by its members, since SPIR-V does not record its arguments.
    StructInstance(ItemId, Vec<(Option<String>, Type)>),
    /// A struct that a function declares, by its name and members.
    LocalStruct(String, Vec<(Option<String>, Type)>),
    /// The `number`th global that dxc made for the static locals of `function`: the one that is
    /// called `name`, or the flag that says it has its first value.
    StaticLocal { function: Id, number: usize, name: String, is_flag: bool },
    /// The constant that holds a capacity, by its index in the source's.
    Capacity(usize),
    /// A further declaration that is made for an item.
    Piece(ItemId, Piece),
    /// A function of ours, `hlsl_<name>`.
    Helper { name: &'static str, comment: &'static str, parameters: Vec<Type>, result: Type },
    /// A struct of ours whose one member has this type: the inner array of an array of arrays.
    Row(Type),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// The texture or the sampler to which these members lead, such as `layer.image`.
    Resource(String),
    /// One copy of the texture at these members, for one of the samplers that read it.
    Paired { members: String, number: usize },
    /// The function that computes the global's first value from the uniforms.
    Computed,
    /// The flag that says whether the global has been given its computed first value.
    IsSet,
    /// The counter of the buffer with this rank.
    Counter(String),
    /// A function that reads or writes the memory. The text tells it from the other accessors.
    Accessor(String),
    /// A form in which memory holds the struct. The text tells it from the struct's other forms.
    Held(String),
    /// The copy of the function that works on the memory which this text names.
    Given(String),
    /// The uniform buffer in which the item is the first uniform.
    Block,
    /// The struct of the item's [`Piece::Block`].
    Layout,
    /// A padded form in which a uniform buffer holds the struct. The text tells it from the other forms.
    Padded(String),
}

pub type Argument = model::shard::TemplateArgument<Type>;

impl Origin {
    /// The origin of an item that is no template.
    pub fn item(item: ItemId) -> Origin {
        Origin::Item(item, Vec::new())
    }

    /// Returns the item that the declaration is, or is an instance or a piece of.
    pub fn own_item(&self) -> Option<ItemId> {
        match *self {
            Origin::Item(it, _) | Origin::StructInstance(it, _) | Origin::Piece(it, _) => Some(it),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Argument] {
        if let Origin::Item(_, arguments) = self { arguments } else { &[] }
    }

    /// The members that lead from the item to this declaration, such as `layer.image`. Mostly empty.
    pub fn members(&self) -> &str {
        match self {
            Origin::Piece(_, Piece::Resource(members) | Piece::Paired { members, .. }) => members,
            _ => "",
        }
    }

    /// Whether the declaration is the same in every library, so that several can share one copy.
    pub fn is_ours(&self) -> bool {
        matches!(self, Origin::Helper { .. } | Origin::Row(_))
    }

    /// A sort key for what the source does not order: helpers, instances, and one declaration's uses. Ids
    /// would not do, as they depend on the shards. The key is only ever compared, but it decides which
    /// of two namesakes keeps its name, so it must stay as it is.
    pub(crate) fn rank(&self, program: &Program) -> String {
        let ranked = |ty: &Type| program.ranked(ty);
        let layout = |members: &[(Option<String>, Type)]| -> String {
            let member = |(name, ty): &(Option<String>, Type)| {
                format!("{} {};", ranked(ty), name.as_deref().unwrap_or(""))
            };
            members.iter().map(member).collect()
        };
        match self {
            Origin::Item(item, arguments) if arguments.is_empty() => format!("#{item}"),
            Origin::Item(item, arguments) => {
                let argument = |argument: &Argument| match argument {
                    Argument::Type(ty) => format!("type({})", type_rank(&ranked(ty))),
                    Argument::Number(value) => format!("number({value})"),
                };
                format!("#{item}<[{}]>", Vec::from_iter(arguments.iter().map(argument)).join(", "))
            }
            Origin::StructInstance(item, members) => format!("#{item}<{}>", layout(members)),
            Origin::LocalStruct(name, members) => format!("#local {name} {}", layout(members)),
            Origin::StaticLocal { function, number, .. } => {
                format!("{} static {number}", program.rank(*function))
            }
            Origin::Capacity(index) => {
                format!("#capacity {}", program.source.capacities[*index].name)
            }
            Origin::Piece(item, piece) => format!("#{item} {}", piece.rank()),
            Origin::Helper { name, parameters, result, .. } => {
                let parameters = Vec::from_iter(parameters.iter().map(|ty| type_rank(&ranked(ty))));
                format!("#helper {name} [{}] {}", parameters.join(", "), ranked(result))
            }
            Origin::Row(inner) => format!("#row {}", ranked(inner)),
        }
    }
}

impl Piece {
    fn rank(&self) -> String {
        match self {
            Piece::Resource(text) => format!("resource({text})"),
            Piece::Paired { members, number } => format!("paired({members}, {number})"),
            Piece::Computed => "computed".to_owned(),
            Piece::IsSet => "is set".to_owned(),
            Piece::Counter(text) => format!("counter({text})"),
            Piece::Accessor(text) => format!("accessor({text})"),
            Piece::Held(text) => format!("held({text})"),
            Piece::Given(text) => format!("given({text})"),
            Piece::Block => "block".to_owned(),
            Piece::Layout => "layout".to_owned(),
            Piece::Padded(text) => format!("padded({text})"),
        }
    }
}

/// Sorts types by their kind, then by their components, then by their size.
fn type_rank(ty: &model::Type) -> String {
    use model::TypeOf::*;
    match ty {
        Array(element, Length::Fixed(length)) => {
            format!("array({}, ~{length})", type_rank(element))
        }
        Array(element, length) => format!("array({}, {length})", type_rank(element)),
        Matrix { rows, columns } => format!("matrix({rows}, {columns})"),
        Opaque(opaque) => match opaque.texture() {
            // A cube comes before the shapes that are named by a number.
            Some(model::Texture { shape, texel }) => {
                let is_numbered = shape.name().starts_with(|c: char| c.is_ascii_digit());
                format!("opaque({is_numbered} {}, {}, {opaque})", shape.name(), texel.name())
            }
            None => format!("opaque({opaque})"),
        },
        Scalar(scalar) => format!("scalar({})", scalar.name()),
        Struct(rank) => format!("struct({rank})"),
        Vector(scalar, width) => format!("vector({}, {width})", scalar.name()),
        Void => "void".to_owned(),
    }
}

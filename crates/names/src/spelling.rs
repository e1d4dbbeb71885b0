//! The name that each declaration would like, before any clash.

use std::collections::HashSet;

use ir::{Argument, FunctionId, Id, Origin, Program, StructId, Type};
use model::Length;
use model::source::{ItemId, Kind, TemplateParameter, words};

#[rustfmt::skip]
const OPERATOR_WORDS: [(char, &str); 15] = [
    ('+', "add"), ('-', "subtract"), ('*', "multiply"), ('/', "divide"), ('%', "remainder"), ('<', "less"),
    ('>', "greater"), ('=', "equal"), ('!', "not"), ('&', "and"), ('|', "or"), ('^', "xor"), ('~', "complement"),
    ('[', "index"), ('(', "call"),
];

/// The name that a declaration would like. A static local of a refused function has none.
pub fn of(program: &Program, id: Id) -> Option<String> {
    Some(match (id, program.origin(id)) {
        (Id::Struct(id), _) => of_type(program, &Type::Struct(id)),
        // Two helpers that fill arrays can differ in their result alone, which overloads cannot.
        (Id::Function(id), Origin::Helper { result: Type::Array(..), .. }) => {
            format!("{}_{}", program.module[id].name, of_type(program, &program.module[id].result))
        }
        (Id::Function(id), &Origin::Item(item, _)) => of_function(program, id, item),
        (_, &Origin::Item(item, _)) => scoped(program, item, &[]),
        (_, &Origin::StaticLocal { function, .. }) => {
            let function = program.module.has(function).then(|| of(program, function))??;
            format!("{function}_{}", program.module.name(id))
        }
        _ => program.module.name(id).to_owned(),
    })
}

/// `wanted`, or else `wanted_2`, `wanted_3` and so on.
pub fn first_free(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (0..).map(|turn| numbered(wanted, turn)).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Adds the [`first_free`] name to those that are taken, and returns it.
pub fn claim(wanted: &str, taken: &mut HashSet<String>) -> String {
    let name = first_free(wanted, |name| taken.contains(name));
    taken.insert(name.clone());
    name
}

/// The name that [`first_free`] tries at that turn, counting from 0.
pub(crate) fn numbered(wanted: &str, turn: usize) -> String {
    match turn {
        0 => wanted.to_owned(),
        _ => format!("{}_{}", wanted.trim_end_matches('_'), turn + 1),
    }
}

/// The item's scopes and name, with the arguments of any struct template among the scopes.
fn scoped(program: &Program, id: ItemId, arguments: &[Argument]) -> String {
    let item = program.item(id);
    let mut pieces = item.scope.clone();
    let of_struct = arguments.iter().take(inherited(program, id));
    pieces.extend(of_struct.map(|argument| of_argument(program, argument)));
    let is_symbol = |c: char| !c.is_alphanumeric() && c != '_';
    match item.name.strip_prefix("operator") {
        Some(symbol) if symbol.starts_with(is_symbol) => {
            let entry = |c| OPERATOR_WORDS.into_iter().find(|&(mark, _)| mark == c);
            pieces.push("operator".to_owned());
            pieces.extend(symbol.chars().filter_map(entry).map(|(_, word)| word.to_owned()));
        }
        _ => pieces.push(item.name.clone()),
    }
    pieces.join("_")
}

/// How many of an item's template parameters are those of its struct.
pub fn inherited(program: &Program, id: ItemId) -> usize {
    program.item(id).owner.map_or(0, |owner| program.item(owner).template.len())
}

/// A function's name. That of an instance spells the template arguments that its parameters do not show.
fn of_function(program: &Program, function: FunctionId, id: ItemId) -> String {
    let (item, arguments) = (program.item(id), program.origin(function).arguments());
    let mut pieces = vec![scoped(program, id, arguments)];
    let hidden = hidden_parameters(program, id).into_iter().filter_map(|at| arguments.get(at));
    pieces.extend(hidden.map(|argument| of_argument(program, argument)));
    if let Some(declared) = item.function().filter(|declared| !declared.specialisation.is_empty()) {
        let is_primary = |&other: &ItemId| {
            !program.item(other).template.is_empty()
                && program.item(other).qualified_name() == item.qualified_name()
        };
        if let Some(primary) = (0..id).find(is_primary) {
            let hidden = hidden_parameters(program, primary).into_iter();
            let written = |index: usize| {
                words(&declared.specialisation).nth(index - inherited(program, primary))
            };
            pieces.extend(hidden.filter_map(written).map(str::to_owned));
        }
    }
    pieces.join("_")
}

/// The indices of a function's own template parameters that none of its parameters mentions.
fn hidden_parameters(program: &Program, id: ItemId) -> Vec<usize> {
    let item = program.item(id);
    let mut shown: Vec<&str> = Vec::new();
    for parameter in item.function().iter().flat_map(|declared| &declared.parameters) {
        shown.extend(words(&parameter.ty).chain(words(&parameter.dimensions)));
    }
    (inherited(program, id)..item.template.len())
        .filter(|&index| !shown.contains(&item.template[index].name.as_str()))
        .collect()
}

fn of_argument(program: &Program, argument: &Argument) -> String {
    match argument {
        Argument::Type(ty) => of_type(program, ty),
        Argument::Number(value) => value.to_string().replace('-', "minus"),
    }
}

pub fn of_type(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Array(element, length) => format!("{}_{length}", of_type(program, element)),
        &Type::Struct(id) => match program.origin(id) {
            Origin::Row(_) => {
                format!("hlsl_row_{}", of_type(program, &program.module[id].members[0].ty))
            }
            &Origin::StructInstance(item, _) if is_lone_namesake(program, item) => {
                scoped(program, item, &[])
            }
            &Origin::Item(item, _) | &Origin::StructInstance(item, _) => {
                let mut pieces = vec![scoped(program, item, &[])];
                let arguments = struct_arguments(program, id).into_iter().flatten();
                pieces.extend(arguments.map(|argument| of_argument(program, &argument)));
                pieces.join("_")
            }
            Origin::Piece(..) => program.module[id].name.clone(),
            _ => program.describe(id),
        },
        other => program.module.spelled(other).hlsl(),
    }
}

/// Whether an earlier template in another scope has this one's name, and this one has a single
/// instance. Its scope then says which is meant, and no release has put arguments in such a name.
fn is_lone_namesake(program: &Program, id: ItemId) -> bool {
    let item = program.item(id);
    let is_namesake = |earlier: ItemId| {
        let earlier = program.item(earlier);
        earlier.name == item.name
            && !earlier.template.is_empty()
            && earlier.qualified_name() != item.qualified_name()
    };
    let instances = program.module.structs.iter().map(|(found, _)| program.item_of(found));
    (0..id).any(is_namesake) && instances.filter(|&of| of == Some(id)).count() == 1
}

/// A struct instance's template arguments, as far as its members show them. SPIR-V records no more.
pub fn struct_arguments(program: &Program, id: StructId) -> Vec<Option<Argument>> {
    let Some((item, found)) = program.item_of(id).zip(program.module.structs.get(id)) else {
        return Vec::new();
    };
    let Kind::Struct(declared) = &program.item(item).kind else { return Vec::new() };
    let deduce = |parameter: &TemplateParameter| {
        declared.members.iter().find_map(|written| {
            let member = found
                .members
                .iter()
                .find(|member| member.source_name.as_ref() == Some(&written.name))?;
            // The origin has a matrix in HLSL's shape, even where the module stores it by columns.
            let ty = match program.origin(id) {
                Origin::StructInstance(_, layout)
                    if matches!(member.ty.innermost(), Type::Matrix { .. }) =>
                {
                    layout.iter().find(|(name, _)| *name == member.source_name).map(|(_, ty)| ty)?
                }
                _ => &member.ty,
            };
            argument_in(parameter, written, ty)
        })
    };
    program.item(item).template.iter().map(deduce).collect()
}

/// Deduces a template parameter's argument from a member that is declared as `written` and has type `ty`.
fn argument_in(
    parameter: &TemplateParameter,
    written: &model::source::Member,
    ty: &Type,
) -> Option<Argument> {
    let mentions = |text: &str| words(text).any(|word| word == parameter.name);
    if let Some(dimension) = written.dimensions.split('[').skip(1).position(mentions) {
        let &&Length::Fixed(length) = ty.lengths().get(dimension)? else { return None };
        return Some(Argument::Number(length as i32));
    }
    let ty = ty.innermost();
    match (mentions(&written.ty), parameter.is_type) {
        (false, _) => None,
        (true, true) if written.ty == parameter.name => Some(Argument::Type(ty.clone())),
        (true, true) => Some(Argument::Type(ty.scalar().map_or(ty.clone(), Type::Scalar))),
        (true, false) => ty.width().map(|width| Argument::Number(width.into())),
    }
}

//! Names for a target without overloads. An overload's name spells its parameters' types, so that
//! it depends on no other declaration.

use std::collections::HashSet;

use ir::{FunctionId, NameKind, Origin, Program, Type};
use model::source::{Item, Kind, Parameter, Source, words};
use model::{Opaque, Scalar};

use super::{NameGroup, Namer, spelling};

/// The qualified names that several functions of the source have, translated or not.
pub fn overloaded(source: &Source) -> HashSet<String> {
    let mut seen = HashSet::new();
    let functions = source.items.iter().filter(|item| item.function().is_some());
    functions.map(|item| item.qualified_name()).filter(|name| !seen.insert(name.clone())).collect()
}

impl Namer<'_> {
    /// `name`, followed by the function's types if another function has or may get the same name.
    pub(super) fn distinguished(&self, id: FunctionId, name: String) -> String {
        let program = self.program;
        let count = match *program.origin(id) {
            Origin::Item(item, _) => {
                let is_template =
                    program.item(item).template.len() > spelling::inherited(program, item);
                if !is_template && !self.overloaded.contains(&program.item(item).qualified_name()) {
                    return name;
                }
                program.module[id].parameters.len()
            }
            Origin::Piece(..) => return name,
            // A helper's other types follow from its first, unless its result is an array.
            Origin::Helper { result: Type::Array(..), .. } => return name,
            _ => 1,
        };
        with_types(program, id, &name, count)
    }

    /// For each function of the group, the names of its forms that leave out default arguments.
    pub(super) fn name_shortened(&mut self, group: &NameGroup) -> Vec<(FunctionId, Vec<String>)> {
        let program = self.program;
        let mut named = Vec::new();
        for id in group.ids.iter().filter_map(|id| id.function()) {
            let (function, mut names) = (&program.module[id], Vec::new());
            let count = function.parameters.len();
            for omitted in 1..=function.defaults.len().min(count) {
                let Some(name) = self.spelled(id.into()) else { break };
                let name = self
                    .target
                    .legal(&with_types(program, id, &name, count - omitted), NameKind::Global);
                // Another overload has those types, so the call is ambiguous in HLSL too.
                if !self.taken.insert(name.clone()) {
                    break;
                }
                names.push(name);
            }
            named.push((id, names));
        }
        named
    }
}

/// `name` with the types of the first `count` parameters, as in `blend_f3f3f`. A method's object is left out.
fn with_types(program: &Program, id: FunctionId, name: &str, count: usize) -> String {
    let (function, declared) = (&program.module[id], program.declared(id));
    let first = usize::from(declared.is_some_and(|declared| declared.has_self));
    // An instance ignores the written types, since those name the template's parameters, such as `T`.
    let declared = declared.filter(|_| program.origin(id).arguments().is_empty());
    let mut suffix = String::new();
    // The textures in a struct are parameters of their own, at the struct's position.
    let own = function.parameters[..count].chunk_by(|a, b| a.position == b.position);
    for parameter in own.map(|same| &same[0]).filter(|parameter| parameter.position >= first) {
        let written =
            declared.and_then(|declared| declared.parameters.get(parameter.position - first));
        suffix += &code(program, &function.locals[parameter.local].ty, written);
    }
    let pieces: Vec<&str> = suffix.split('_').filter(|word| !word.is_empty()).collect();
    let suffix = if pieces.is_empty() { "void".to_owned() } else { pieces.join("_") };
    format!("{}_{suffix}", name.trim_end_matches('_'))
}

fn struct_name<'p>(program: &Program, parameter: &'p Parameter) -> Option<&'p str> {
    let name = words(&parameter.ty).last()?;
    let is_it = |item: &Item| item.name == name && matches!(item.kind, Kind::Struct(_));
    program.source.items.iter().any(is_it).then_some(name)
}

/// A type's code in a name: a letter and any sizes, such as `f3`, or else a word between underscores.
fn code(program: &Program, ty: &Type, written: Option<&Parameter>) -> String {
    let letter = |scalar: Scalar| {
        let own = scalar.letter();
        match written.and_then(|written| words(&written.ty).last()) {
            Some(word) if word.trim_end_matches(['1', '2', '3', '4', 'x']) == "half" => {
                "h".to_owned()
            }
            Some(word) if word.starts_with("min1") => format!("m{own}"),
            // An `int` that is written under another name is an enum.
            Some(word) if *ty == Type::INT && !word.starts_with("int") => format!("_{word}_"),
            _ => own.to_owned(),
        }
    };
    match ty {
        Type::Scalar(scalar) => letter(*scalar),
        Type::Vector(scalar, width) => format!("{}{width}", letter(*scalar)),
        Type::Matrix { rows, columns } => {
            // The sizes are in HLSL's order, whichever way the target stores the matrix.
            let (turned, own) = (format!("{columns}x{rows}"), format!("{rows}x{columns}"));
            let is_turned = written.is_some_and(|written| written.ty.ends_with(&turned));
            letter(Scalar::Float) + if is_turned { &turned } else { &own }
        }
        Type::Array(element, length) => format!("{}a{length}", code(program, element, written)),
        // A texture or sampler that is all that is left of a struct goes by the struct's name.
        Type::Opaque(_) if let Some(name) = written.and_then(|it| struct_name(program, it)) => {
            format!("_{name}_")
        }
        Type::Opaque(opaque) => match opaque.texture() {
            Some(texture) if texture.texel == Scalar::Float => format!("t{}", texture.shape.name()),
            Some(texture) => format!("t{}{}", texture.shape.name(), texture.texel.letter()),
            None if *opaque == (Opaque::Sampler { compares: true }) => "sc".to_owned(),
            None => "s".to_owned(),
        },
        Type::Struct(_) | Type::Void => format!("_{}_", spelling::of_type(program, ty)),
    }
}

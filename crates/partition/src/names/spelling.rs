//! The name that each declaration would like, before any clash.

use model::Type;
use model::shard::TemplateArgument;
use model::source::{ItemId, Kind, TemplateParameter, words};

use crate::program::{Origin, Program, Record, Routine};

#[rustfmt::skip]
const OPERATOR_WORDS: [(char, &str); 15] = [
    ('+', "add"), ('-', "subtract"), ('*', "multiply"), ('/', "divide"), ('%', "remainder"), ('<', "less"),
    ('>', "greater"), ('=', "equal"), ('!', "not"), ('&', "and"), ('|', "or"), ('^', "xor"), ('~', "complement"),
    ('[', "index"), ('(', "call"),
];

/// The nearest name that WebGL allows. A global must also stay clear of the builtins and of `main`.
pub fn legal(name: &str, is_global: bool) -> String {
    let mut text = String::new();
    for c in name.chars() {
        match c {
            '_' if text.ends_with('_') => {}
            c if c == '_' || c.is_ascii_alphanumeric() => text.push(c),
            c => text += &format!("u{:04x}", u32::from(c)),
        }
    }
    if ["gl_", "GL_", "webgl_", "_webgl_", "SHADERPORT_"]
        .iter()
        .any(|prefix| text.starts_with(prefix))
    {
        text = format!("hlsl_{}", text.trim_start_matches('_'));
    }
    if glsl::builtins::is_keyword(&text)
        || is_global && (text == "main" || glsl::builtins::exists(&text))
    {
        text.push('_');
    }
    text
}

/// `wanted`, or else `wanted_2`, `wanted_3` and so on.
pub fn first_free(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", wanted.trim_end_matches('_')));
    std::iter::once(wanted.to_owned())
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// The item's scopes and name, with the arguments of any struct template among the scopes.
pub fn scoped(program: &Program, id: ItemId, arguments: &[TemplateArgument]) -> String {
    let item = program.item(id);
    let mut pieces = item.scope.clone();
    pieces.extend(
        arguments
            .iter()
            .take(inherited(program, id))
            .map(|argument| of_argument(program, argument)),
    );
    match item
        .name
        .strip_prefix("operator")
        .filter(|symbol| !symbol.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    {
        Some(symbol) if !symbol.is_empty() => {
            pieces.push("operator".to_owned());
            pieces.extend(symbol.chars().filter_map(|c| {
                Some(OPERATOR_WORDS.iter().find(|word| word.0 == c)?.1.to_owned())
            }));
        }
        _ => pieces.push(item.name.clone()),
    }
    pieces.join("_")
}

/// How many of an item's template parameters are those of its struct.
pub fn inherited(program: &Program, id: ItemId) -> usize {
    program.item(id).owner.map_or(0, |owner| program.item(owner).template.len())
}

/// An instance's name spells the template arguments that its parameters do not show.
pub fn of_routine(program: &Program, routine: &Routine) -> String {
    let id = match routine.origin {
        Origin::Item(id) => id,
        Origin::Helper(name, _) => return format!("hlsl_{name}"),
    };
    let hidden = |id: ItemId| {
        let parameters =
            program.source_function(id).into_iter().flat_map(|function| &function.parameters);
        let shown: Vec<&str> = parameters
            .flat_map(|parameter| words(&parameter.ty).chain(words(&parameter.dimensions)))
            .collect();
        program
            .item(id)
            .template
            .iter()
            .map(move |parameter| !shown.contains(&parameter.name.as_str()))
            .skip(inherited(program, id))
    };
    let mut pieces = vec![scoped(program, id, &routine.arguments)];
    let own_arguments = routine.arguments.iter().skip(inherited(program, id));
    pieces.extend(
        own_arguments
            .zip(hidden(id))
            .filter(|pair| pair.1)
            .map(|(argument, _)| of_argument(program, argument)),
    );
    if let Some(function) =
        program.source_function(id).filter(|function| !function.specialisation.is_empty())
    {
        let is_primary = |&other: &ItemId| {
            !program.item(other).template.is_empty()
                && program.item(other).qualified_name() == program.item(id).qualified_name()
        };
        let hidden = (0..id).find(is_primary).into_iter().flat_map(hidden);
        pieces.extend(
            words(&function.specialisation)
                .zip(hidden)
                .filter(|pair| pair.1)
                .map(|(word, _)| word.to_owned()),
        );
    }
    pieces.join("_")
}

fn of_argument(program: &Program, argument: &TemplateArgument) -> String {
    match argument {
        TemplateArgument::Type(ty) => of_type(program, ty),
        TemplateArgument::Number(value) => value.to_string().replace('-', "minus"),
    }
}

pub fn of_type(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Array(element, length) => format!("{}_{length}", of_type(program, element)),
        Type::Struct(key) => match program.records.get(key) {
            Some(Record { is_row: true, members, .. }) => {
                format!("hlsl_row_{}", of_type(program, &members[0].1))
            }
            Some(record @ Record { item: Some(item), .. }) => {
                let arguments = struct_arguments(program, record)
                    .into_iter()
                    .flatten()
                    .map(|argument| of_argument(program, &argument));
                std::iter::once(scoped(program, *item, &[]))
                    .chain(arguments)
                    .collect::<Vec<_>>()
                    .join("_")
            }
            other => other.map(|record| record.name.clone()).unwrap_or_default(),
        },
        other => other.hlsl(),
    }
}

/// A struct instance's template arguments, as far as its members show them. SPIR-V has no more.
pub fn struct_arguments(program: &Program, record: &Record) -> Vec<Option<TemplateArgument>> {
    let Some(item) = record.item.map(|item| program.item(item)) else { return Vec::new() };
    let Kind::Struct(declared) = &item.kind else { return Vec::new() };
    let deduce = |parameter: &TemplateParameter| {
        declared.members.iter().find_map(|member| {
            let ty =
                &record.members.iter().find(|(name, _)| name.as_ref() == Some(&member.name))?.1;
            let is_in = |text: &str| words(text).any(|word| word == parameter.name);
            if let Some(dimension) = member.dimensions.split('[').skip(1).position(is_in) {
                return ty
                    .lengths()
                    .get(dimension)?
                    .to_string()
                    .parse()
                    .ok()
                    .map(TemplateArgument::Number);
            }
            let ty = ty.innermost();
            match (is_in(&member.ty), parameter.is_type) {
                (false, _) => None,
                (true, true) if member.ty == parameter.name => {
                    Some(TemplateArgument::Type(ty.clone()))
                }
                (true, true) => {
                    Some(TemplateArgument::Type(ty.scalar().map_or(ty.clone(), Type::Scalar)))
                }
                (true, false) => ty.width().map(|width| TemplateArgument::Number(width.into())),
            }
        })
    };
    item.template.iter().map(deduce).collect()
}

//! Types and template arguments as HLSL spells them.

use ir::{Argument, Origin, Program, Type};
use model::source::{TemplateParameter, with_words_replaced};
use names::spelling::struct_arguments;

/// Spells a type as HLSL does, without its array dimensions.
pub fn element_type(program: &Program, ty: &Type) -> String {
    let &Type::Struct(id) = ty.innermost() else {
        return program.module.spelled(ty.innermost()).hlsl();
    };
    if let Origin::Row(inner) = program.origin(id) {
        return element_type(program, inner);
    }
    let known: Option<Vec<Argument>> = struct_arguments(program, id).into_iter().collect();
    program.describe(id) + &arguments(program, &known.unwrap_or_default())
}

/// Spells template arguments as in `<float, 2>`. With none, the text is empty.
pub fn arguments(program: &Program, arguments: &[Argument]) -> String {
    let spelled: Vec<String> = arguments.iter().map(|one| argument(program, one)).collect();
    if spelled.is_empty() {
        String::new()
    } else {
        format!("<{}>", spelled.join(", ")).replace(">>", "> >")
    }
}

fn argument(program: &Program, argument: &Argument) -> String {
    match argument {
        Argument::Type(ty) => element_type(program, ty) + &ty.dimensions(),
        Argument::Number(value) => value.to_string(),
    }
}

/// HLSL text, with each template parameter replaced by its argument.
pub fn filled_in(
    program: &Program,
    text: &str,
    parameters: &[TemplateParameter],
    arguments: &[Argument],
) -> String {
    with_words_replaced(text, |word| {
        let (_, value) = parameters.iter().zip(arguments).find(|(it, _)| it.name == word)?;
        Some(argument(program, value))
    })
}

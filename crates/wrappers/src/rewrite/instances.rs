//! A template has one text, but its instances may need different rewrites. Those that differ
//! become explicit specialisations.

use model::Direction;

use super::editor::Round;
use crate::typed::{Kind, Node, Type};

/// A body, initialiser or default argument, as rewritten for one instance.
pub(super) struct Version<'t> {
    pub code: Node<'t>,
    pub text: String,
}

/// Gives a template the text of one of its versions, and writes a specialisation for each that differs.
pub(super) fn settle<'t>(round: &mut Round<'t>, versions: Vec<Version<'t>>) {
    // A version that cannot be specialised must have the template's own text.
    let kept = versions.iter().find(|version| specialisation(version).is_none());
    let Some(kept) = kept.or(versions.first()) else { return };
    if kept.text != kept.code.source() {
        round.edits.replace(kept.code.span(), kept.text.clone());
    }
    for version in versions.iter().filter(|version| version.text != kept.text) {
        match specialisation(version) {
            Some(text) => round.edits.insert(end_of_template(round, version.code), &text),
            None => round.refuse(
                version.code,
                "dxc's SPIR-V is wrong for this template's code, in different ways for different instances",
                "write an overload for each of the types",
            ),
        }
    }
}

/// Where a specialisation can stand: after the function, or after the struct that it is written in.
fn end_of_template(round: &Round, body: Node) -> usize {
    let mut end = body.span().end;
    for around in body.ancestors().filter(|around| matches!(around.kind(), Kind::Struct(_))) {
        if around.span().contains(&body.span().start) {
            let rest = &round.text()[around.span().end..];
            end = around.span().end + rest.find(';').map_or(0, |semicolon| semicolon + 1);
        }
    }
    end
}

/// The version as an explicit specialisation. There is none unless the template's arguments are
/// numbers and built-in types, which can be named anywhere.
fn specialisation(version: &Version) -> Option<String> {
    let function = version.code.parent();
    let Kind::Function(_) = function.kind() else { return None };
    let (mut path, mut heads, mut aliases) = (Vec::new(), String::new(), String::new());
    for scope in [function].into_iter().chain(function.ancestors()) {
        let (Kind::Function(name) | Kind::Struct(name)) = scope.kind() else { continue };
        let mut arguments = Vec::new();
        let parameters = scope
            .parent()
            .children()
            .filter(|child| matches!(child.kind(), Kind::TemplateParameter(_)));
        for (parameter, argument) in parameters.zip(scope.children()) {
            let (Kind::TemplateParameter(name), Kind::TemplateArgument(text)) =
                (parameter.kind(), argument.kind())
            else {
                return None;
            };
            aliases += &match parameter.ty() {
                Type::Void => argument.ty().scalar().map(|_| format!("typedef {text} {name}; "))?,
                ty => format!("const {} = {text}; ", ty.declare(name)),
            };
            arguments.push(text);
        }
        if arguments.is_empty() {
            path.insert(0, name.to_owned());
        } else {
            heads += "template<> ";
            path.insert(0, format!("{name}<{} >", arguments.join(", ")));
        }
    }
    let mut parameters = Vec::new();
    for parameter in function.children() {
        let Kind::Parameter(name) = parameter.kind() else { continue };
        let direction = match parameter.direction() {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "inout ",
        };
        parameters.push(format!("{direction}{}", parameter.ty().declare(name)));
    }
    let Type::Other(signature) = function.ty() else { return None };
    let (result, _) = signature.split_once(" (").filter(|_| !heads.is_empty())?;
    let (path, parameters, body) = (path.join("::"), parameters.join(", "), &version.text[1..]);
    Some(format!(" {heads}{result} {path}({parameters}) {{ {aliases}{body} "))
}

//! A template has one text, but its instances may need different rewrites. Those that differ
//! become explicit specialisations.

use model::source::with_words_replaced;

use super::editor::Round;
use crate::typed::{Node, NodeKind, Type};

/// A body, initialiser or default argument, as rewritten for one instance.
pub(super) struct InstanceText<'t> {
    pub code: Node<'t>,
    pub text: String,
}

/// Gives a template the text of one of its versions, and writes a specialisation for each that differs.
pub(super) fn settle<'t>(round: &mut Round<'t>, versions: Vec<InstanceText<'t>>) {
    // A version that cannot be specialised must have the template's own text.
    let kept = versions.iter().find(|it| versions.len() == 1 || specialisation(it).is_none());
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
    let is_around =
        |around: &Node| around.is_struct() && around.span().contains(&body.span().start);
    end_of_declaration(round, body.ancestors().filter(is_around).last().unwrap_or(body))
}

/// dxc 1.8 crashes on a type parameter that stands for an enum. So each such instance becomes
/// an explicit specialisation, which names the enum itself.
pub(super) fn specialise_for_enums(round: &mut Round) {
    for instance in round.root.subtree().filter(|node| node.parent().kind() == NodeKind::Template) {
        let is_argument = |child: &Node| matches!(child.kind(), NodeKind::TemplateArgument(_));
        let types = instance.children().filter(is_argument).map(Node::ty);
        let enums = types.filter(|ty| matches!(ty, Type::Enum { .. }));
        // It must follow both the template and the enums.
        let needed = enums.filter_map(|ty| instance.declaration_of(ty));
        let Some(last_enum) = needed.max_by_key(|declared| declared.span().end) else { continue };
        let template = instance.parent();
        let last = if last_enum.span().end > template.span().end { last_enum } else { template };
        let anchor = last.global();
        let path: String = namespaces(template).iter().map(|name| format!("{name}::")).collect();
        let text = whole_specialisation(instance, &path).filter(|_| template.is_global());
        let Some(text) = text else { continue };
        // The specialisation goes outside any namespace, from where every template can be specialised.
        let open = namespaces(anchor);
        let reopened: String = open.iter().map(|name| format!("namespace {name} {{ ")).collect();
        let text = format!("{}{text}{reopened}", " }".repeat(open.len()));
        round.edits.insert(end_of_declaration(round, anchor), &text);
    }
}

/// The namespaces around a declaration, outermost first.
fn namespaces(declared: Node<'_>) -> Vec<&str> {
    let name = |kind| if let NodeKind::Namespace(name) = kind { Some(name) } else { None };
    let innermost_first = Vec::from_iter(declared.ancestors().map(Node::kind).filter_map(name));
    innermost_first.into_iter().rev().collect()
}

/// The offset after a declaration, with the `;` that follows a type.
fn end_of_declaration(round: &Round, declared: Node) -> usize {
    let end = declared.span().end;
    let is_type =
        declared.children().any(|child| child.kind() == NodeKind::Pattern("CXXRecordDecl"))
            || matches!(declared.kind(), NodeKind::Struct(_) | NodeKind::Enum(_));
    end + round.text()[end..].find(';').filter(|_| is_type).map_or(0, |semicolon| semicolon + 1)
}

/// The instance with its arguments written in place of the template's parameters.
fn whole_specialisation(instance: Node, path: &str) -> Option<String> {
    let arguments = template_arguments(instance)?;
    let (head, rest) = match instance.kind() {
        NodeKind::Struct(name) => {
            let mut patterns = instance.parent().children();
            let pattern = patterns.find(|child| matches!(child.kind(), NodeKind::Pattern(_)))?;
            let rest = &pattern.source()[pattern.name_span().end - pattern.span().start..];
            (format!(" template<> struct {path}{name}{}", listed(&arguments)), format!("{rest};"))
        }
        _ => (function_head(instance, path)?, instance.body()?.source().to_owned()),
    };
    let filled_in = with_words_replaced(&rest, |word| {
        let InstanceArgument { parameter, text, .. } =
            arguments.iter().find(|it| it.name == word)?;
        Some(match parameter.ty() {
            Type::Void => (*text).to_owned(),
            ty => format!("(({ty}){text})"),
        })
    });
    Some(format!("{head}{filled_in} "))
}

/// The version as an explicit specialisation. There is none unless the template's arguments are
/// numbers and built-in types, which can be named anywhere.
fn specialisation(version: &InstanceText) -> Option<String> {
    let function = version.code.parent();
    let (head, mut aliases) = (function_head(function, "")?, String::new());
    for scope in function.outwards() {
        for InstanceArgument { name, parameter, text, ty } in template_arguments(scope)? {
            aliases += &match parameter.ty() {
                Type::Void => ty.scalar().map(|_| format!("typedef {text} {name}; "))?,
                ty => format!("const {} = {text}; ", ty.declare(name)),
            };
        }
    }
    Some(format!("{head} {{ {aliases}{} ", &version.text[1..]))
}

/// What an instance has for one of its template's parameters.
pub(super) struct InstanceArgument<'t> {
    pub name: &'t str,
    /// The parameter's declaration, whose type is void for a type parameter.
    parameter: Node<'t>,
    pub text: &'t str,
    ty: &'t Type<'t>,
}

/// The arguments of a template's instance. The list is empty for any other node.
pub(super) fn template_arguments(scope: Node<'_>) -> Option<Vec<InstanceArgument<'_>>> {
    let is_parameter = |child: &Node| {
        matches!(scope.kind(), NodeKind::Function(_) | NodeKind::Struct(_))
            && matches!(child.kind(), NodeKind::TemplateParameter(_))
    };
    let pairs = scope.parent().children().filter(is_parameter).zip(scope.children());
    pairs
        .map(|(parameter, argument)| match (parameter.kind(), argument.kind()) {
            (NodeKind::TemplateParameter(name), NodeKind::TemplateArgument(text)) => {
                Some(InstanceArgument { name, parameter, text, ty: argument.ty() })
            }
            _ => None,
        })
        .collect()
}

fn listed(arguments: &[InstanceArgument]) -> String {
    format!("<{} >", arguments.iter().map(|it| it.text).collect::<Vec<_>>().join(", "))
}

/// What precedes the body in an explicit specialisation of this instance of a function or a method.
fn function_head(function: Node, namespaces: &str) -> Option<String> {
    let NodeKind::Function(_) = function.kind() else { return None };
    let (mut path, mut heads) = (Vec::new(), String::new());
    for scope in function.outwards() {
        let (NodeKind::Function(name) | NodeKind::Struct(name)) = scope.kind() else { continue };
        let arguments = template_arguments(scope)?;
        if arguments.is_empty() {
            path.insert(0, name.to_owned());
        } else {
            heads += "template<> ";
            path.insert(0, format!("{name}{}", listed(&arguments)));
        }
    }
    let mut parameters = Vec::new();
    for parameter in function.children() {
        let NodeKind::Parameter(name) = parameter.kind() else { continue };
        let direction = parameter.direction().prefix();
        parameters.push(format!("{direction}{}", parameter.ty().declare(name)));
    }
    let Type::Other(signature) = function.ty() else { return None };
    let (result, _) = signature.split_once(" (").filter(|_| !heads.is_empty())?;
    let (path, parameters) = (path.join("::"), parameters.join(", "));
    Some(format!(" {heads}{result} {namespaces}{path}({parameters})"))
}

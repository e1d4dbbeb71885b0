//! Looks up the structs, enums and typedefs that the dump's types name.
//!
//! The dump removes a typedef only from the outside of a type, so an array's element may still be one.

use foldhash::{HashMap, HashMapExt};

use super::{NodeData, NodeKind, Scalar, Type};

/// A node's types, as text.
pub(super) struct Spelled<'t> {
    pub ty: &'t str,
    pub computes_in: Option<&'t str>,
}

pub(super) fn resolve_types<'t>(nodes: &mut [NodeData<'t>], spelled: &[Spelled<'t>]) {
    let mut names = TypeNames { nodes, spelled, declared: HashMap::new() };
    for (index, node) in nodes.iter().enumerate() {
        if let NodeKind::Struct(_) | NodeKind::Enum(_) | NodeKind::Typedef(_) = node.kind {
            let name = names.qualified(index).replace(' ', "");
            names.declared.entry(name).or_default().push(index);
        }
    }
    // Most types are built in, and those are the same wherever they stand.
    let mut built_in = HashMap::new();
    let resolve = |(index, spelled): (usize, &Spelled<'t>)| {
        let known = built_in.entry(spelled.ty).or_insert_with_key(|it| Type::parse(it, &|_| None));
        let ty = match (nodes[index].kind, &*known) {
            (NodeKind::Enum(_), _) if spelled.ty.is_empty() => Type::Scalar(Scalar::INT),
            (_, Type::Array(..)) => names.parse(spelled.ty, index),
            (_, Type::Other(name)) if !name.ends_with(')') => names.parse(spelled.ty, index),
            _ => known.clone(),
        };
        (ty, spelled.computes_in.map(|text| Box::new(names.parse(text, index))))
    };
    let types: Vec<_> = spelled.iter().enumerate().map(resolve).collect();
    for (node, (ty, computes_in)) in nodes.iter_mut().zip(types) {
        (node.ty, node.computes_in) = (ty, computes_in);
    }
}

struct TypeNames<'n, 't> {
    nodes: &'n [NodeData<'t>],
    spelled: &'n [Spelled<'t>],
    /// The declarations, by their qualified names without spaces. A local one has only its own name.
    declared: HashMap<String, Vec<usize>>,
}

impl<'t> TypeNames<'_, 't> {
    /// Reads a type, and looks its names up from `user`, the node that has the type.
    fn parse(&self, text: &'t str, user: usize) -> Type<'t> {
        Type::parse(text, &|name| {
            let declaration = self.find(name, user)?;
            let name = self.qualified(declaration);
            Some(match self.nodes[declaration].kind {
                NodeKind::Struct(_) => Type::Struct { name, declaration },
                NodeKind::Enum(_) => Type::Enum { name, declaration },
                _ => self.parse(self.spelled[declaration].ty, declaration),
            })
        })
    }

    /// Finds a type's declaration. The dump prints a name in full, unless the text qualifies it in part.
    fn find(&self, name: &str, user: usize) -> Option<usize> {
        if name.ends_with(')') {
            return None;
        }
        let name = name.trim_start_matches("::").replace(' ', "");
        let mut scope = user;
        let mut found = self.visible(&name, user);
        while found.is_none() && scope != 0 && name.contains("::") {
            scope = self.nodes[scope].parent;
            if let NodeKind::Namespace(_) | NodeKind::Struct(_) = self.nodes[scope].kind {
                let path = self.qualified(scope).replace(' ', "");
                found = self.visible(&format!("{path}::{name}"), user);
            }
        }
        found
    }

    /// The last declaration of the name, which for a struct is its definition. A typedef only
    /// counts where it cannot lead back to itself.
    fn visible(&self, name: &str, user: usize) -> Option<usize> {
        let is_visible = |&&index: &&usize| {
            let is_typedef = |index: usize| matches!(self.nodes[index].kind, NodeKind::Typedef(_));
            let parent = &self.nodes[self.nodes[index].parent];
            match parent.kind {
                NodeKind::Declarations => index < user && user < self.nodes[parent.parent].end,
                _ => index < user || !(is_typedef(index) && is_typedef(user)),
            }
        };
        let visible = self.declared.get(name)?.iter().filter(is_visible);
        let is_local =
            |index: usize| self.nodes[self.nodes[index].parent].kind == NodeKind::Declarations;
        let has_members = |index: usize| self.nodes[index].end > index + 1;
        visible.copied().max_by_key(|&index| (is_local(index), has_members(index), index))
    }

    fn qualified(&self, mut index: usize) -> String {
        let mut path = Vec::new();
        loop {
            let node = &self.nodes[index];
            match node.kind {
                NodeKind::Namespace(name) | NodeKind::Enum(name) | NodeKind::Typedef(name) => {
                    path.push(name.to_owned())
                }
                NodeKind::Struct(name) => {
                    let mut arguments = Vec::new();
                    for child in &self.nodes[index + 1..node.end] {
                        let NodeKind::TemplateArgument(argument) = child.kind else { break };
                        arguments.push(argument);
                    }
                    path.push(match arguments.is_empty() {
                        true => name.to_owned(),
                        false => format!("{name}<{} >", arguments.join(", ")),
                    });
                }
                NodeKind::Template => {}
                _ => break,
            }
            index = node.parent;
        }
        path.reverse();
        path.join("::")
    }
}

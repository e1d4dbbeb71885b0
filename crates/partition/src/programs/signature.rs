//! Flattens an entry point's parameters and result into registers, each with one semantic.

use std::collections::HashMap;

use ir::{Expr, FunctionId, LocalId, Program, StructId, Type};
use model::semantic::{Interpolation, Linkage, Semantic};
use model::source::Position;
use model::{Direction, Length, Refusal, RefusalKind};

/// Direct3D passes at most 32 vectors of four scalars between stages.
const REGISTER_LIMIT: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct StageSignature {
    pub inputs: Vec<StageValue>,
    pub outputs: Vec<StageValue>,
}

/// A scalar, a vector or a matrix in a parameter or in the result.
#[derive(Clone, Debug)]
pub struct StageValue {
    /// The path to the value. Its root is a parameter's local in the callee, or [`result_local`].
    pub place: Expr,
    pub ty: Type,
    /// How the HLSL reaches the value, such as `i.uv`.
    pub path: String,
    pub at: Position,
    /// The word at `at` that declares the value.
    pub word: String,
    /// The semantic of each register. Only a matrix has several.
    pub semantics: Vec<Semantic>,
    pub interpolation: Interpolation,
    /// Whether the registers hold the vectors of this matrix's transpose.
    pub is_transposed: bool,
}

impl StageValue {
    pub fn register_type(&self) -> Type {
        match self.ty {
            Type::Matrix { rows, columns } => Type::with_width(
                model::Scalar::Float,
                if self.is_transposed { rows } else { columns },
            ),
            _ => self.ty.clone(),
        }
    }

    pub fn refusal(&self, message: impl Into<String>) -> Refusal {
        Refusal::new(message, self.at, &self.word)
    }
}

/// Says how a message calls the value at that path.
pub fn subject(path: &str) -> String {
    if path.is_empty() { "its result".to_owned() } else { format!("`{path}`") }
}

/// The number by which places refer to a function's result.
pub fn result_local(program: &Program, function: FunctionId) -> LocalId {
    program.module[function].locals.len()
}

/// Flattens a function's parameters and result. `has_columns` says that matrices are stored by columns.
pub fn of(program: &Program, id: FunctionId, has_columns: bool) -> Result<StageSignature, Refusal> {
    let item = program.item(program.item_of(id).expect("an entry point is an item"));
    let (function, declared) = (&program.module[id], item.function().expect("it is a function"));
    let mut signature = StageSignature::default();
    let flatten = |local, ty: &Type, name: &str, hlsl_type: &str, linkage: &Linkage| {
        let mut walk = Flattener { program, has_columns, values: Vec::new(), next: HashMap::new() };
        let word = if name.is_empty() { &item.name } else { name };
        let root = SignatureNode {
            place: Expr::Local(local),
            path: name.to_owned(),
            members: Vec::new(),
            at: item.at,
            word,
            hlsl_type,
            linkage: linkage.clone(),
            numbered_by: Vec::new(),
        };
        walk.visit(root, ty).map(|()| walk.values)
    };
    if function.result != Type::Void {
        let (local, hlsl_type) = (result_local(program, id), &declared.return_type);
        signature.outputs = flatten(local, &function.result, "", hlsl_type, &declared.linkage)?;
    }
    if let Some(uniform) = declared.parameters.iter().find(|parameter| parameter.is_uniform) {
        let message = format!("no stage gives a value to its uniform parameter `{}`", uniform.name);
        return Err(Refusal::new(message, item.at, &uniform.name).with_help("make it a global"));
    }
    for parameter in &function.parameters {
        let (written, ty) =
            (&declared.parameters[parameter.position], &function.locals[parameter.local].ty);
        let values = flatten(parameter.local, ty, &written.name, &written.ty, &written.linkage)?;
        if parameter.direction.writes() {
            signature.outputs.extend(values.iter().cloned());
        }
        if parameter.direction != Direction::Out {
            signature.inputs.extend(values);
        }
    }
    Ok(signature)
}

/// A part of a parameter, on the way to its values.
#[derive(Clone)]
struct SignatureNode<'s> {
    place: Expr,
    path: String,
    /// The members that lead to the node. The elements of an array share them.
    members: Vec<usize>,
    at: Position,
    word: &'s str,
    hlsl_type: &'s str,
    linkage: Linkage,
    /// The `members` of the node that has the semantic. The registers within that node are numbered
    /// upwards from the semantic's index.
    numbered_by: Vec<usize>,
}

struct Flattener<'w, 's> {
    program: &'w Program<'s>,
    has_columns: bool,
    values: Vec<StageValue>,
    /// How many registers each semantic has numbered, by [`SignatureNode::numbered_by`].
    next: HashMap<Vec<usize>, u32>,
}

impl<'s> Flattener<'_, 's> {
    fn visit(&mut self, node: SignatureNode<'s>, ty: &Type) -> Result<(), Refusal> {
        let refusal = |problem: &str| {
            Refusal::new(format!("{} {problem}", subject(&node.path)), node.at, node.word)
        };
        match ty {
            _ if self.values.len() > REGISTER_LIMIT => {
                let problem =
                    format!("is past the limit of {REGISTER_LIMIT} values between stages");
                Err(refusal(&problem).with_kind(RefusalKind::Limit))
            }
            Type::Struct(id) => self.members(&node, *id),
            Type::Array(element, Length::Fixed(length)) => (0..*length).try_for_each(|index| {
                let place = node.place.clone().at(Expr::int(index as i32));
                let path = format!("{}[{index}]", node.path);
                self.visit(SignatureNode { place, path, ..node.clone() }, element)
            }),
            Type::Array(_, name @ (Length::Capacity(_) | Length::Bound)) => {
                Err(refusal(&format!("passes between stages, so `{name}` cannot be its length")))
            }
            Type::Opaque(_) | Type::Void => {
                Err(refusal("is a resource, which no stage passes on")
                    .with_help("make it a global"))
            }
            Type::Scalar(_) | Type::Vector(..) if is_matrix(node.hlsl_type) => {
                let problem = format!("is a `{}`, and cannot pass between stages", node.hlsl_type);
                Err(refusal(&problem).with_help("declare its rows or columns as vectors"))
            }
            // A typedef may hide `row_major`, which decides what each register holds.
            Type::Matrix { .. } if !is_matrix(node.hlsl_type) => {
                let problem = format!("is a matrix under the name `{}`", node.hlsl_type);
                Err(refusal(&problem)
                    .with_help("between stages, write its own type, such as `float3x3`"))
            }
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => {
                let Some(first) = node.linkage.semantic.clone() else {
                    return Err(refusal("has no semantic")
                        .with_help("add one, as in `float2 uv : TEXCOORD0`"));
                };
                self.add(node, ty, &first);
                Ok(())
            }
        }
    }

    fn add(&mut self, node: SignatureNode, ty: &Type, first: &Semantic) {
        // A register holds a column of an HLSL matrix, unless that is `row_major`.
        let is_transposed = node.linkage.is_row_major == self.has_columns;
        let count = match *ty {
            Type::Matrix { rows, columns } => u32::from(if is_transposed { columns } else { rows }),
            _ => 1,
        };
        let next = self.next.entry(node.numbered_by).or_default();
        let numbered =
            |offset| Semantic { index: first.index.saturating_add(offset), ..first.clone() };
        let semantics = (*next..*next + count).map(numbered).collect();
        *next += count;
        self.values.push(StageValue {
            place: node.place,
            ty: ty.clone(),
            path: node.path,
            at: node.at,
            word: node.word.to_owned(),
            semantics,
            interpolation: node.linkage.interpolation,
            is_transposed,
        });
    }

    fn members(&mut self, outer: &SignatureNode<'s>, id: StructId) -> Result<(), Refusal> {
        let program = self.program;
        let item = program.item_of(id).map(|item| program.item(item));
        for (index, member) in program.module[id].members.iter().enumerate() {
            let mut node = outer.clone();
            node.place = node.place.member(index);
            node.members.push(index);
            // A base class has no declaration as a member, and passes on what stands around it.
            if let Some(item) = item
                && let Some(own) = program.declared_member(id, member)
            {
                node.path +=
                    &format!("{}{}", if node.path.is_empty() { "" } else { "." }, own.name);
                (node.at, node.word) = (Position { line: own.line, ..item.at }, &own.name);
                (node.hlsl_type, node.linkage.is_row_major) = (&own.ty, own.linkage.is_row_major);
                // An outer semantic overrides the member's, but a member's interpolation overrides
                // the outer one.
                if outer.linkage.semantic.is_none() {
                    node.linkage.semantic.clone_from(&own.linkage.semantic);
                    node.numbered_by.clone_from(&node.members);
                }
                if own.linkage.interpolation.is_stated {
                    node.linkage.interpolation = own.linkage.interpolation;
                }
            }
            self.visit(node, &member.ty)?;
        }
        Ok(())
    }
}

/// Whether a type is written as a matrix. The tree holds `int2x2` and `float1x4` as arrays and vectors.
fn is_matrix(hlsl_type: &str) -> bool {
    matches!(hlsl_type.as_bytes(), [.., b'1'..=b'4', b'x', b'1'..=b'4'])
        || hlsl_type.starts_with("matrix")
}

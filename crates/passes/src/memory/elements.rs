//! Puts each buffer and writable texture in the place of the window that stood in for it.
//!
//! A resource's element type shows in the windows through which it is used.

use std::collections::HashMap;

use ir::{
    BinaryOp, Builtin, Expr, Function, Global, GlobalId, Id, LocalId, Obstacle, Origin, Piece,
    Program, Stmt, Storage, Type,
};
use model::{Feature, Length, Memory, Opaque, Refusal};

use super::bytes;
use crate::layout::structured;

pub(super) fn resolve(program: &mut Program) {
    super::edit_code(program, |program, id, code| {
        let located = take_locations(program, code);
        let mut resolver = ElementResolver { program, located };
        ir::each_stmt_mut(&mut code.body, &mut |it| resolver.statement(&code.locals, it));
        note_atomics(program, id, code)
    });
}

/// The resource that each `t = locate(buffer, i)`, and each copy of such a `t`, is an index into.
pub(super) fn locations(code: &Function) -> HashMap<LocalId, GlobalId> {
    let (mut located, mut copies) = (HashMap::new(), Vec::new());
    ir::each_stmt(&code.body, &mut |statement| {
        let (Stmt::Declare(local, Some(value)) | Stmt::Assign(Expr::Local(local), None, value)) =
            statement
        else {
            return;
        };
        match value {
            Expr::Builtin(Builtin::Locate, given) if let Expr::Global(resource) = given[0] => {
                located.insert(*local, resource);
            }
            Expr::Local(from) => copies.push((*local, *from)),
            _ => {}
        }
    });
    while let Some(&(copy, from)) =
        copies.iter().find(|(copy, from)| located.contains_key(from) && !located.contains_key(copy))
    {
        located.insert(copy, located[&from]);
    }
    located
}

/// Makes `t = locate(buffer, i)` plain `t = i`, and returns the [`locations`].
fn take_locations(program: &Program, code: &mut Function) -> HashMap<LocalId, GlobalId> {
    let located = locations(code);
    ir::each_expr_mut(&mut code.body, &mut |node| {
        if let Expr::Builtin(Builtin::Locate, operands) = node
            && matches!(operands[0], Expr::Global(_))
        {
            *node = operands[1].take();
        }
    });
    for (&local, &resource) in &located {
        let width = kind_of(&program.module[resource]).map_or(1, Memory::index_width);
        code.locals[local].ty = Type::with_width(model::Scalar::Uint, width);
    }
    located
}

fn kind_of(global: &Global) -> Option<Memory> {
    match (global.storage, &global.ty) {
        (Storage::Resource(kind), _) | (_, &Type::Opaque(Opaque::Memory(kind))) => Some(kind),
        _ => None,
    }
}

struct ElementResolver<'r, 's> {
    program: &'r mut Program<'s>,
    located: HashMap<LocalId, GlobalId>,
}

impl ElementResolver<'_, '_> {
    fn statement(&mut self, locals: &[ir::Local], statement: &mut Stmt) {
        if let Stmt::Assign(target, op, value) = statement
            && let Some((resource, ty)) = self.element(locals, target)
            && self.is_reinterpreted(resource, &ty)
        {
            let store = bytes::store(self.program, resource, &ty);
            let mut value = value.take();
            if let Some(op) = op {
                value = Expr::binary(*op, target.clone(), value);
            }
            *statement = Stmt::Evaluate(Expr::Call(store, vec![index_of(target), value]));
        }
        for expression in statement.expressions_mut() {
            expression.each_mut(&mut |node| self.node(locals, node));
        }
    }

    /// For `window[t]`, the resource that is meant and the type of the window's elements. The first
    /// such use gives the resource its own type.
    fn element(&mut self, locals: &[ir::Local], node: &Expr) -> Option<(GlobalId, Type)> {
        let Expr::Index(window, index) = node else { return None };
        let (&Expr::Local(window), Expr::Local(index)) = (&**window, &**index) else { return None };
        let (resource, ty) = (*self.located.get(index)?, locals[window].ty.element()?);
        // The resource's accessors and counter are named after it, so the name needs its namespaces.
        if let Origin::Item(..) = self.program.origin(resource) {
            self.program.module[resource].name = self.program.flat_name(resource);
        }
        let global = &mut self.program.module[resource];
        if let Type::Opaque(Opaque::Memory(kind)) = global.ty {
            let element = if let Memory::Bytes { .. } = kind { Type::UINT } else { ty.clone() };
            global.ty = Type::Array(Box::new(element), Length::Bound);
            global.storage = Storage::Resource(kind);
        }
        Some((resource, ty))
    }

    /// Whether the resource is a byte-address buffer, and `ty` is something other than one `uint`.
    fn is_reinterpreted(&self, resource: GlobalId, ty: &Type) -> bool {
        let kind = kind_of(&self.program.module[resource]);
        matches!(kind, Some(Memory::Bytes { .. })) && *ty != Type::UINT
    }

    fn node(&mut self, locals: &[ir::Local], node: &mut Expr) {
        if let Some((resource, ty)) = self.element(locals, node) {
            *node = match self.is_reinterpreted(resource, &ty) {
                true => Expr::Call(bytes::load(self.program, resource, &ty), vec![index_of(node)]),
                false => Expr::Global(resource).at(index_of(node)),
            };
        }
        let Expr::Builtin(builtin, operands) = node else { return };
        let Some(&Expr::Global(resource)) = operands.first().map(Expr::root) else { return };
        let one = Expr::uint(1);
        match builtin {
            Builtin::ElementCount | Builtin::Extent2 | Builtin::Extent3 => {
                operands[0] = Expr::Global(resource)
            }
            Builtin::Stride => {
                let element = self.program.module[resource].ty.element().unwrap_or(Type::Void);
                *node = Expr::uint(structured::size(self.program, &element));
            }
            Builtin::IncrementCounter => {
                *node = Expr::Builtin(Builtin::AtomicAdd, vec![self.counter(resource), one]);
            }
            // `DecrementCounter` yields the new count, whereas `IncrementCounter` yields the old one.
            Builtin::DecrementCounter => {
                let operands = vec![self.counter(resource), one.clone()];
                let before = Expr::Builtin(Builtin::AtomicSubtract, operands);
                *node = Expr::binary(BinaryOp::Subtract, before, one);
            }
            _ => {}
        }
    }

    fn counter(&mut self, buffer: GlobalId) -> Expr {
        let program = &mut *self.program;
        let item = program.item_of(buffer).expect("a buffer is a global of the source");
        let origin = Origin::Piece(item, Piece::Counter(program.rank(buffer).to_owned()));
        let name = format!("{}_counter", program.module[buffer].name);
        let storage = Storage::Resource(Memory::Counter);
        let counter = Global { name, ty: Type::UINT, storage, value: None };
        Expr::Global(program.define_global(origin, counter))
    }
}

fn index_of(element: &mut Expr) -> Expr {
    element.take_children().pop().expect("it is an index")
}

/// Records what each atomic updates, and refuses one whose target threads do not share.
fn note_atomics(program: &mut Program, owner: Id, code: &Function) -> Result<(), Refusal> {
    let mut targets = Vec::new();
    ir::each_expr(&code.body, &mut |node| match node {
        Expr::Builtin(builtin, operands) if builtin.is_atomic() => targets.push(&operands[0]),
        _ => {}
    });
    let mut nth = 0;
    for target in targets {
        let memory = program.module.memory(target);
        let obstacle = match memory.map(|id| (id, program.module[id].storage)) {
            None => Obstacle::new("the target of this atomic is not a buffer or `groupshared`")
                .with_help("name the variable itself, or pass all of it as an `inout` parameter"),
            Some((_, Storage::Resource(Memory::Texture(_)))) => {
                Obstacle::new("this is an atomic on a texture, which has no translation")
                    .with_help("use a `RWStructuredBuffer`, and index it by `y * width + x`")
            }
            Some((id, storage)) => {
                program.host.atomics.entry(id).or_default().insert(members_of(target));
                nth += usize::from(storage != Storage::Resource(Memory::Counter));
                continue;
            }
        };
        let item = program.item_of(owner).expect("no helper has an atomic yet");
        return Err(super::refusal_at(program, item, Feature::Atomics, nth, obstacle));
    }
    Ok(())
}

/// The index of each member that a path selects, outermost first.
fn members_of(path: &Expr) -> Vec<usize> {
    let member = |step: &Expr| if let Expr::Member(_, index) = step { Some(*index) } else { None };
    path.steps().into_iter().filter_map(member).collect()
}

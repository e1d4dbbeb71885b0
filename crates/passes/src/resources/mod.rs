//! Leaves textures and samplers only where every target can have them: as parameters and uniforms.
//!
//! HLSL lets them stand in structs, locals, statics and results, but must know at compile time which
//! one each use means. So each use is traced to the parameter or the uniform that it comes from. A
//! struct keeps its other members, and a parameter or a uniform of its type becomes several.

mod shapes;
mod trace;

use std::collections::{HashMap, HashSet};

use ir::{
    Block, Expr, Function, FunctionId, Global, GlobalId, Id, LocalId, Module, Obstacle, Origin,
    Parameter, Piece, Program, Stmt, Storage, Type,
};
use model::Direction;

use shapes::Shapes;
use trace::{Known, ResourceSlot, ResourceTrace, Variable};

/// Returns the structs and globals that held only textures and samplers. They stay in the module, without
/// contents, so that nothing seems to be missing while the rest is translated.
pub fn split(program: &mut Program) -> Vec<Id> {
    let mut splitter = Splitter { shapes: Shapes::new(&program.module), ..Splitter::default() };
    let mut ids = program.module.ids();
    ids.retain(|&id| touches(program, &splitter.shapes, id));
    ids.iter().for_each(|&id| splitter.visit(program, id));

    // The module changes only now, because typing the old code needs the old signatures and structs.
    let Splitter { shapes, functions, refused, mut emptied, .. } = splitter;
    for (id, function) in functions {
        program.module[id] = function;
    }
    for id in program.module.structs.ids() {
        program.module[id].members.retain(|member| !shapes.is_hollow(&member.ty));
        emptied.extend(shapes.is_hollow(&Type::Struct(id)).then_some(Id::from(id)));
    }
    for (id, obstacle) in refused {
        program.refuse_for(id, obstacle);
    }
    emptied
}

/// Whether a declaration has anything to do with a texture or a sampler.
fn touches(program: &Program, shapes: &Shapes, id: Id) -> bool {
    let module = &program.module;
    let in_code = |code: &Function| code.locals.iter().any(|local| shapes.holds(&local.ty));
    let in_type = |id: Id| match id {
        _ if !module.has(id) => false,
        Id::Global(id) => shapes.holds(&module[id].ty),
        Id::Struct(id) => shapes.holds(&Type::Struct(id)),
        Id::Function(id) => shapes.holds(&module[id].result) || in_code(&module[id]),
    };
    in_type(id) || program.uses(id).into_iter().any(in_type)
}

#[derive(Default)]
struct Splitter {
    shapes: Shapes,
    known: Known,
    seen: HashSet<Id>,
    functions: Vec<(FunctionId, Function)>,
    refused: Vec<(Id, Obstacle)>,
    /// The declarations that are refused, or will be for what they use.
    lacking: HashSet<Id>,
    emptied: Vec<Id>,
}

impl Splitter {
    fn visit(&mut self, program: &mut Program, id: Id) {
        if !self.seen.insert(id) {
            return;
        }
        let uses = program.uses(id);
        uses.iter().for_each(|&used| self.visit(program, used));
        if !program.module.has(id) || uses.iter().any(|used| self.lacking.contains(used)) {
            self.lacking.insert(id);
            return;
        }
        let outcome = match id {
            _ if !touches(program, &self.shapes, id) => Ok(()),
            Id::Function(id) => self.function(program, id),
            Id::Global(id) => self.global(program, id),
            Id::Struct(id) => self.shapes.leaves(&Type::Struct(id)).map(drop),
        };
        if let Err(obstacle) = outcome {
            self.lacking.insert(id);
            self.refused.push((id, obstacle));
        }
    }

    fn function(&mut self, program: &mut Program, id: FunctionId) -> Result<(), Obstacle> {
        let has_self = program.declared(id).is_some_and(|declared| declared.has_self);
        let old = &program.module[id];
        let holding = old.parameter_types().enumerate().filter(|(_, ty)| self.shapes.holds(ty));
        // No single expression could be the default of a parameter that holds a texture or a
        // sampler. So that default is dropped, and with it those of the parameters before it.
        if let (Some((last, _)), Some(defaults)) = (holding.last(), program.defaults.get_mut(&id)) {
            defaults.retain(|&index, _| index + usize::from(has_self) > last);
        }
        for default in program.defaults.get_mut(&id).into_iter().flat_map(|all| all.values_mut()) {
            *default = self.code(&program.module, default)?.function;
        }
        let split = self.code(&program.module, old)?;
        self.known.results.insert(id, split.results);
        program.host.resources.insert(id, split.resources);
        self.functions.push((id, split.function));
        Ok(())
    }

    fn global(&mut self, program: &mut Program, id: GlobalId) -> Result<(), Obstacle> {
        let Global { ty, storage, .. } = program.module[id].clone();
        let leaves = self.shapes.leaves(&ty)?;
        if let Some(initialiser) = program.initialisers.get_mut(&id) {
            let split = self.code(&program.module, initialiser)?;
            *initialiser = split.function;
            for (path, ResourceSlot { variable, path: from }) in split.results {
                let Variable::Global(source) = variable else { continue };
                let meant = self.known.globals[&(source, from)];
                self.known.globals.insert((id, path), meant);
            }
        }
        if storage == Storage::Uniform {
            for leaf in leaves {
                let piece = match program.item_of(id) {
                    Some(item) if !leaf.path.is_empty() => {
                        let origin = Origin::Piece(item, Piece::Resource(leaf.members));
                        let name = program.flat_name(id) + &leaf.suffix;
                        let global = Global { name, ty: leaf.ty, storage, value: None };
                        program.define_global(origin, global)
                    }
                    _ => id,
                };
                self.known.globals.insert((id, leaf.path), piece);
            }
        }
        let is_resource = storage == Storage::Uniform && matches!(ty, Type::Opaque(_));
        if self.shapes.is_hollow(&ty) {
            program.initialisers.remove(&id);
            self.emptied.extend((!is_resource).then_some(Id::from(id)));
        }
        Ok(())
    }

    fn code(&self, module: &Module, old: &Function) -> Result<Split, Obstacle> {
        let trace = ResourceTrace::new(module, &self.shapes, &self.known, old)?;
        let mut function = Function { parameters: Vec::new(), ..old.clone() };
        let (mut pieces, mut resources) = (HashMap::new(), Vec::new());
        for &parameter in &old.parameters {
            let local = &old.locals[parameter.local];
            if !self.shapes.is_hollow(&local.ty) {
                function.parameters.push(parameter);
            }
            for leaf in self.shapes.leaves(&local.ty)? {
                let piece = function.add_local(&format!("{}{}", local.name, leaf.suffix), leaf.ty);
                let direction = Direction::In;
                function.parameters.push(Parameter { local: piece, direction, ..parameter });
                pieces.insert((parameter.local, leaf.path), piece);
                resources.extend((!leaf.suffix.is_empty()).then_some((piece, leaf.members)));
            }
        }
        if self.shapes.is_hollow(&old.result) {
            function.result = Type::Void;
        }
        let rewriter = ResourceRewriter { trace: &trace, pieces };
        rewriter.block(&mut function.body)?;
        Ok(Split { function, results: trace.results()?, resources })
    }
}

struct Split {
    function: Function,
    /// Where each texture or sampler in the function's old result comes from.
    results: HashMap<Vec<usize>, ResourceSlot>,
    /// The new parameters, each with the members that led to it.
    resources: Vec<(LocalId, String)>,
}

struct ResourceRewriter<'r> {
    trace: &'r ResourceTrace<'r>,
    /// The new parameter for each texture or sampler in an old one.
    pieces: HashMap<(LocalId, Vec<usize>), LocalId>,
}

impl ResourceRewriter<'_> {
    fn block(&self, block: &mut Block) -> Result<(), Obstacle> {
        for mut statement in std::mem::take(block) {
            let is_hollow = match &statement {
                Stmt::Declare(local, _) => self.is_hollow(&Expr::Local(*local)),
                Stmt::Assign(_, _, value) | Stmt::Return(Some(value)) => self.is_hollow(value),
                _ => false,
            };
            if is_hollow {
                // `lift` nests no call, so nothing else in such a value has an effect.
                if let Some(call @ Expr::Call(..)) = statement.expressions_mut().last() {
                    self.expression(call)?;
                    block.push(Stmt::Evaluate(call.take()));
                }
                block.extend(matches!(statement, Stmt::Return(_)).then_some(Stmt::Return(None)));
                continue;
            }
            statement.expressions_mut().try_for_each(|expression| self.expression(expression))?;
            statement.blocks_mut().try_for_each(|inner| self.block(inner))?;
            block.push(statement);
        }
        Ok(())
    }

    fn is_hollow(&self, old: &Expr) -> bool {
        self.trace.shapes.is_hollow(&self.trace.type_of(old))
    }

    fn resource(&self, old: &Expr, path: &[usize]) -> Result<Expr, Obstacle> {
        let ResourceSlot { variable, path } = self.trace.source(old, path)?;
        Ok(match variable {
            Variable::Local(local) => Expr::Local(self.pieces[&(local, path)]),
            Variable::Global(global) => Expr::Global(self.trace.known.globals[&(global, path)]),
        })
    }

    /// Rewrites an expression from the outside in, since only code that is still unchanged can be typed.
    fn expression(&self, node: &mut Expr) -> Result<(), Obstacle> {
        match node {
            Expr::Call(_, arguments) => {
                for mut argument in std::mem::take(arguments) {
                    let ty = self.trace.type_of(&argument);
                    let leaves = self.trace.shapes.leaves(&ty)?;
                    let resources = leaves.iter().map(|leaf| self.resource(&argument, &leaf.path));
                    let resources = resources.collect::<Result<Vec<_>, _>>()?;
                    if !self.trace.shapes.is_hollow(&ty) {
                        self.expression(&mut argument)?;
                        arguments.push(argument);
                    }
                    arguments.extend(resources);
                }
                return Ok(());
            }
            Expr::Texture(_) | Expr::Builtin(ir::Builtin::Locate, _) => {
                for operand in node.children_mut() {
                    match self.is_hollow(operand) {
                        true => *operand = self.resource(operand, &[])?,
                        false => self.expression(operand)?,
                    }
                }
                return Ok(());
            }
            Expr::Member(base, index) => {
                *index = self.trace.shapes.new_index(&self.trace.type_of(base), *index)
            }
            Expr::Construct(Type::Struct(_), parts) => parts.retain(|part| !self.is_hollow(part)),
            _ => {}
        }
        node.children_mut().try_for_each(|child| self.expression(child))
    }
}

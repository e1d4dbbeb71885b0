//! The small functions that hide a bounds check, a layout or a retry from the code that uses memory:
//!
//! ```wgsl
//! fn Motes_store_life(index: u32, value: f32) {
//!     if index < arrayLength(&Motes) { Motes[index].life = value; }
//! }
//! ```
//!
//! An accessor's path is into the stored type, which a global has only once all code is lowered.

use ir::{
    BinaryOp, Block, Builtin, Expr, Function, FunctionId, GlobalId, Loop, Origin, Piece, Program,
    Stmt, Storage, Type,
};
use model::{Memory, Scalar};

use super::held::HeldForm;
use super::paths::{Location, PathStep, Paths};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Load,
    Store,
    Atomic(Builtin),
}

/// One way of using one global. Its function takes each index of the steps, and then the operands.
pub struct Accessor<'a> {
    pub global: GlobalId,
    pub steps: &'a [PathStep],
    pub operation: Operation,
    /// The type of what is loaded or stored, or of an atomic's operands.
    pub ty: Type,
    pub is_checked: bool,
}

impl Accessor<'_> {
    pub fn function(&self, program: &mut Program) -> FunctionId {
        let item = program.item_of(self.global).expect("memory is a global of the source");
        let (name, rank) = (self.name(program), program.rank(self.global));
        let members = self.steps.iter().map(|step| match step {
            PathStep::Member(index) => format!(".{index}"),
            PathStep::Index(_) | PathStep::Lanes(_) => ".".to_owned(),
        });
        let identity = format!("{rank} {name} {}", String::from_iter(members));
        let id = program.function_id(Origin::Piece(item, Piece::Accessor(identity)));
        if !program.module.has(id) {
            let mut function = Function { name, ..self.code(program) };
            function.effects = program.module.effects(&function);
            program.module.functions.insert(id, function);
        }
        id
    }

    fn kind(&self, program: &Program) -> Option<Memory> {
        let Storage::Resource(kind) = program.module[self.global].storage else { return None };
        Some(kind)
    }

    /// Names the function after its path, as in `Motes_load_place_x`.
    fn name(&self, program: &Program) -> String {
        let verb = match self.operation {
            Operation::Load => "load",
            Operation::Store => "store",
            Operation::Atomic(Builtin::AtomicCompareExchange) => "compare_exchange",
            Operation::Atomic(builtin) => builtin.name().trim_start_matches("Interlocked"),
        };
        let module = &program.module;
        let mut pieces = vec![module[self.global].name.clone(), verb.to_lowercase()];
        let mut path = Expr::Global(self.global);
        for (position, step) in self.steps.iter().enumerate() {
            pieces.extend(match (step, module.typing(&[]).of(&path)) {
                (PathStep::Member(index), Type::Struct(id)) => {
                    Some(module[id].members[*index].name.clone())
                }
                (PathStep::Lanes(lanes), _) => {
                    Some(ir::text::swizzle(&lanes.clone().into())[1..].to_owned())
                }
                _ => (position > 0).then(|| "at".to_owned()),
            });
            path = step.apply(path);
        }
        // A word of a byte-address buffer may be updated as another kind of scalar.
        if module.typing(&[]).of(&path) != self.ty {
            pieces.push(module.spelled(&self.ty).hlsl());
        }
        if !self.is_checked && self.kind(program).is_some() {
            pieces.push("unchecked".to_owned());
        }
        pieces.join("_")
    }

    fn code(&self, program: &Program) -> Function {
        let result = if self.operation == Operation::Store { Type::Void } else { self.ty.clone() };
        let mut code = Function::new("", result);
        let kind = self.kind(program);
        let mut steps = self.steps.to_vec();
        for (position, step) in steps.iter_mut().enumerate() {
            let PathStep::Index(index) = step else { continue };
            *index = match kind.filter(|_| position == 0) {
                Some(kind @ Memory::Texture(_)) => {
                    code.add_input("at", Type::Vector(Scalar::Uint, kind.index_width()))
                }
                Some(Memory::Bytes { .. }) => {
                    let address = code.add_input("address", Type::UINT);
                    Expr::binary(BinaryOp::Divide, address, Expr::uint(4))
                }
                _ => code.add_input(if position == 0 { "index" } else { "i" }, Type::UINT),
            };
        }
        let names: &[&str] = match self.operation {
            Operation::Load => &[],
            Operation::Atomic(Builtin::AtomicCompareExchange) => &["expected", "value"],
            Operation::Store | Operation::Atomic(_) => &["value"],
        };
        let operands = names.iter().map(|name| code.add_input(name, self.ty.clone())).collect();
        code.body = match (kind, &steps[..]) {
            (Some(Memory::Texture(_)), [PathStep::Index(at)]) => self.texel(at.clone(), operands),
            _ => self.access(program, &mut code, &steps, operands),
        };
        if let (true, Some(kind), [PathStep::Index(index), ..]) =
            (self.is_checked, kind, &steps[..])
        {
            let inside = std::mem::take(&mut code.body);
            code.body.push(Stmt::If(self.is_in_range(kind, index.clone()), inside, Vec::new()));
            if code.result != Type::Void {
                let zero = program.module.zero(&self.ty).filter(|_| !self.ty.is_aggregate());
                code.body
                    .push(Stmt::Return(zero.or(Some(Expr::Construct(self.ty.clone(), vec![])))));
            }
        }
        code
    }

    fn is_in_range(&self, kind: Memory, index: Expr) -> Expr {
        let below = |size| {
            let size = Expr::Builtin(size, vec![Expr::Global(self.global)]);
            Expr::binary(BinaryOp::Less, index, size)
        };
        match kind.index_width() {
            1 => below(Builtin::ElementCount),
            2 => Expr::Builtin(Builtin::All, vec![below(Builtin::Extent2)]),
            _ => Expr::Builtin(Builtin::All, vec![below(Builtin::Extent3)]),
        }
    }

    /// The body that loads or stores a texel. WGSL's texels have four components, whatever their format.
    fn texel(&self, at: Expr, mut operands: Vec<Expr>) -> Block {
        let (kind, width) =
            (self.ty.scalar().unwrap_or(Scalar::Float), self.ty.width().unwrap_or(4));
        let (path, word) = (Expr::Global(self.global), Some(texel_kind(kind)));
        let word = Location { path, word, is_atomic: false };
        let mut given = vec![word.path.clone(), at];
        let Some(value) = operands.pop() else {
            let mut texel = Expr::Builtin(Builtin::LoadTexel, given);
            if width < 4 {
                texel = texel.swizzled(0..width);
            }
            return vec![Stmt::Return(Some(word.decode(texel, &self.ty)))];
        };
        // The DXIL writes the first component to each channel that the element lacks.
        let value = Box::new(word.encode(value, &self.ty));
        given.push(match width {
            1 => Expr::Splat(Type::Vector(texel_kind(kind), 4), value),
            4 => *value,
            _ => Expr::Swizzle(value, (0..4).map(|at| if at < width { at } else { 0 }).collect()),
        });
        vec![Stmt::Evaluate(Expr::Builtin(Builtin::StoreTexel, given))]
    }

    fn access(
        &self,
        program: &Program,
        code: &mut Function,
        steps: &[PathStep],
        mut operands: Vec<Expr>,
    ) -> Block {
        let paths =
            Paths { program, global: self.global, held: &HeldForm::of(program, self.global) };
        match self.operation {
            Operation::Load if let Some(value) = paths.read(steps, &self.ty) => {
                vec![Stmt::Return(Some(value))]
            }
            Operation::Load => {
                let value = code.add_local("value", self.ty.clone());
                let copies = paths.copy(code, steps, Expr::Local(value), false);
                let end = Stmt::Return(Some(Expr::Local(value)));
                [vec![Stmt::Declare(value, None)], copies, vec![end]].concat()
            }
            Operation::Store => paths.copy(code, steps, operands.remove(0), true),
            Operation::Atomic(builtin) => {
                let place = paths.locate(steps).expect("an atomic's target is a scalar");
                self.atomic(code, builtin, &place, operands)
            }
        }
    }

    fn atomic(
        &self,
        code: &mut Function,
        builtin: Builtin,
        place: &Location,
        operands: Vec<Expr>,
    ) -> Block {
        let encoded = |operand: &Expr| place.encode(operand.clone(), &self.ty);
        let before = code.add_local("before", Type::Scalar(place.word.unwrap_or(Scalar::Uint)));
        let (bits, found) = (Expr::Local(before), place.decode(Expr::Local(before), &self.ty));
        let value = operands[operands.len() - 1].clone();
        // WGSL's exchange may fail for no reason, and it has no signed comparison of a `u32`.
        let stays = match builtin {
            Builtin::AtomicCompareExchange => {
                Expr::binary(BinaryOp::NotEqual, bits.clone(), encoded(&operands[0]))
            }
            Builtin::AtomicMin if found != bits => {
                Expr::binary(BinaryOp::LessOrEqual, found.clone(), value.clone())
            }
            Builtin::AtomicMax if found != bits => {
                Expr::binary(BinaryOp::GreaterOrEqual, found.clone(), value.clone())
            }
            _ => {
                let update = Expr::Builtin(builtin, vec![place.path.clone(), encoded(&value)]);
                return vec![Stmt::Return(Some(place.decode(update, &self.ty)))];
            }
        };
        let exchange = vec![place.path.clone(), bits.clone(), encoded(&value)];
        let is_done =
            Expr::binary(BinaryOp::Or, stays, Expr::Builtin(Builtin::AtomicTryExchange, exchange));
        let body = vec![
            Stmt::Assign(bits, None, place.read()),
            Stmt::If(is_done, vec![Stmt::Break], Vec::new()),
        ];
        vec![
            Stmt::Declare(before, None),
            Stmt::Loop(Loop { body, ..Loop::default() }),
            Stmt::Return(Some(found)),
        ]
    }
}

/// The kind of a texture's components, for an element of that kind.
pub fn texel_kind(element: Scalar) -> Scalar {
    if element == Scalar::Bool { Scalar::Uint } else { element }
}

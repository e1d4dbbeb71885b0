//! Adding instructions to a SPIR-V module.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass, Word};

pub struct Editor {
    pub module: Module,
    next_id: Word,
    /// The definition of each type, constant and global.
    pub globals: HashMap<Word, Instruction>,
    /// The type of each value.
    pub type_ids: HashMap<Word, Word>,
    names: HashMap<Word, String>,
    /// The function and the block that are being rewritten.
    pub function: Word,
    pub label: Word,
    /// The instructions so far of the block that is being rewritten.
    pub block: Vec<Instruction>,
}

pub fn id(operand: &Operand) -> Word {
    operand.unwrap_id_ref()
}

/// Returns what the instruction calls of GLSL.std.450, which is the only extended set that the tools use.
pub fn builtin_of(instruction: &Instruction) -> Option<GlslStd450Op> {
    match instruction.operands.get(1)? {
        Operand::LiteralExtInstInteger(number) => GlslStd450Op::from_u32(*number),
        _ => None,
    }
}

fn references(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

impl Editor {
    pub fn new(module: Module) -> Editor {
        let globals = module.types_global_values.iter();
        Editor {
            next_id: module.header.as_ref().map_or(1, |header| header.bound),
            globals: globals.filter_map(|it| Some((it.result_id?, it.clone()))).collect(),
            type_ids: (module.all_inst_iter())
                .filter_map(|it| Some((it.result_id?, it.result_type?)))
                .collect(),
            names: (module.debug_names.iter().filter(|it| it.class.opcode == Op::Name))
                .map(|it| (id(&it.operands[0]), it.operands[1].unwrap_literal_string().to_owned()))
                .collect(),
            function: 0,
            label: 0,
            block: Vec::new(),
            module,
        }
    }

    pub fn finish(mut self) -> Module {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        self.module
    }

    pub fn named(&self, name: &str) -> Option<Word> {
        self.names.iter().find_map(|(&id, known)| (known == name).then_some(id))
    }

    pub fn name_of(&self, id: Word) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    /// Returns the bits of a scalar constant.
    pub fn value_of(&self, constant: Word) -> Option<u32> {
        match self.globals.get(&constant)?.operands[..] {
            [Operand::LiteralBit32(value)] => Some(value),
            _ => None,
        }
    }

    /// Returns the function that the module runs.
    pub fn main(&self) -> Word {
        id(&self.module.entry_points[0].operands[1])
    }

    /// Puts what `add` emits at the start of the entry point's function.
    pub fn prepend(&mut self, add: impl FnOnce(&mut Self)) {
        let (main, mut add) = (self.main(), Some(add));
        self.before_each(|editor, _| {
            if let Some(add) = add.take_if(|_| editor.function == main) {
                add(editor);
            }
        });
    }

    /// Iterates over the instructions of all functions.
    pub fn code(&self) -> impl Iterator<Item = &Instruction> {
        self.module.functions.iter().flat_map(|function| function.all_inst_iter())
    }

    /// Returns the functions' instructions that have one of these operations, by their results.
    pub fn definitions(&self, ops: &[Op]) -> HashMap<Word, Instruction> {
        let wanted = self.code().filter(|it| ops.contains(&it.class.opcode));
        wanted.filter_map(|it| Some((it.result_id?, it.clone()))).collect()
    }

    /// Returns the operand of the target's decoration of that kind.
    pub fn decoration(&self, target: Word, decoration: Decoration) -> Option<&Operand> {
        let head = [Operand::IdRef(target), decoration.into()];
        self.module.annotations.iter().find(|it| it.operands.starts_with(&head))?.operands.get(2)
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.type_ids[&value]
    }

    /// Returns how many scalars a type holds.
    pub fn words_in(&self, ty: Word) -> u32 {
        let Instruction { class, operands, .. } = &self.globals[&ty];
        let part = |operand: &Operand| self.words_in(id(operand));
        match class.opcode {
            Op::TypeStruct => operands.iter().map(part).sum(),
            Op::TypeArray => part(&operands[0]) * self.value_of(id(&operands[1])).unwrap_or(1),
            Op::TypeVector | Op::TypeMatrix => {
                part(&operands[0]) * operands[1].unwrap_literal_bit32()
            }
            _ => 1,
        }
    }

    /// Returns the scalar type and the width of a vector type. Any other type is its own one component.
    pub fn components(&self, ty: Word) -> (Word, u32) {
        let Instruction { class, operands, .. } = &self.globals[&ty];
        match class.opcode {
            Op::TypeVector => (id(&operands[0]), operands[1].unwrap_literal_bit32()),
            _ => (ty, 1),
        }
    }

    /// Returns the type of what a variable or another pointer points to.
    pub fn type_in(&self, pointer: Word) -> Word {
        self.pointee(self.type_of(pointer)).expect("it is a pointer")
    }

    /// Returns the type that a pointer type points to.
    pub fn pointee(&self, pointer: Word) -> Option<Word> {
        let ty = &self.globals[&pointer];
        (ty.class.opcode == Op::TypePointer).then(|| id(&ty.operands[1]))
    }

    fn make(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> (Word, Instruction) {
        let result = self.next_id;
        self.next_id += 1;
        self.type_ids.extend(ty.map(|ty| (result, ty)));
        (result, Instruction::new(op, ty, Some(result), operands))
    }

    /// Returns a type or a constant, which is added unless the module has it.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let known =
            self.module.types_global_values.iter().find(|it| {
                it.class.opcode == op && it.result_type == ty && it.operands == operands
            });
        known.and_then(|it| it.result_id).unwrap_or_else(|| self.add_global(op, ty, operands))
    }

    pub fn add_global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (result, instruction) = self.make(op, ty, operands);
        self.globals.insert(result, instruction.clone());
        self.module.types_global_values.push(instruction);
        result
    }

    /// Decorates the target, in place of any earlier decoration of that kind.
    pub fn decorate(&mut self, target: Word, decoration: Decoration, value: impl Into<Operand>) {
        let head = [Operand::IdRef(target), decoration.into()];
        self.module.annotations.retain(|it| !it.operands.starts_with(&head));
        let operands = head.into_iter().chain([value.into()]).collect();
        self.module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    }

    /// Returns the instruction set GLSL.std.450, which is imported unless the module has it.
    fn glsl_functions(&mut self) -> Word {
        let name = vec![Operand::LiteralString("GLSL.std.450".to_owned())];
        let known = self.module.ext_inst_imports.iter().find(|it| it.operands == name);
        known.and_then(|it| it.result_id).unwrap_or_else(|| {
            let (result, instruction) = self.make(Op::ExtInstImport, None, name);
            self.module.ext_inst_imports.push(instruction);
            result
        })
    }

    pub fn bool(&mut self) -> Word {
        self.global(Op::TypeBool, None, Vec::new())
    }

    pub fn uint(&mut self) -> Word {
        self.global(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)])
    }

    pub fn int(&mut self) -> Word {
        self.global(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(1)])
    }

    pub fn float(&mut self) -> Word {
        self.global(Op::TypeFloat, None, vec![Operand::LiteralBit32(32)])
    }

    pub fn vector(&mut self, scalar: Word, width: u32) -> Word {
        self.global(Op::TypeVector, None, vec![Operand::IdRef(scalar), width.into()])
    }

    pub fn pointer(&mut self, class: StorageClass, ty: Word) -> Word {
        self.global(Op::TypePointer, None, vec![class.into(), Operand::IdRef(ty)])
    }

    pub fn zero(&mut self, ty: Word) -> Word {
        self.global(Op::ConstantNull, Some(ty), Vec::new())
    }

    pub fn number(&mut self, value: u32) -> Word {
        let uint = self.uint();
        self.global(Op::Constant, Some(uint), vec![Operand::LiteralBit32(value)])
    }

    pub fn real(&mut self, value: f32) -> Word {
        let float = self.float();
        self.global(Op::Constant, Some(float), vec![Operand::LiteralBit32(value.to_bits())])
    }

    pub fn push(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let (result, instruction) = self.make(op, Some(ty), operands);
        self.block.push(instruction);
        result
    }

    pub fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.push(op, ty, references(operands))
    }

    /// Emits an operation that gives a boolean for each component of its first operand.
    pub fn test(&mut self, op: Op, operands: &[Word]) -> Word {
        let (bool, (_, width)) = (self.bool(), self.components(self.type_of(operands[0])));
        let ty = if width == 1 { bool } else { self.vector(bool, width) };
        self.emit(op, ty, operands)
    }

    pub fn builtin(&mut self, builtin: GlslStd450Op, ty: Word, operands: &[Word]) -> Word {
        let set = Operand::IdRef(self.glsl_functions());
        let head = vec![set, Operand::LiteralExtInstInteger(builtin as u32)];
        self.push(Op::ExtInst, ty, [head, references(operands)].concat())
    }

    pub fn extract(&mut self, ty: Word, vector: Word, lane: u32) -> Word {
        self.push(Op::CompositeExtract, ty, vec![Operand::IdRef(vector), lane.into()])
    }

    pub fn load(&mut self, pointer: Word) -> Word {
        self.emit(Op::Load, self.type_in(pointer), &[pointer])
    }

    /// Computes `value * factor + offset` of unsigned integers.
    pub fn multiply_add(&mut self, value: Word, factor: Word, offset: Word) -> Word {
        let uint = self.uint();
        let product = self.emit(Op::IMul, uint, &[value, factor]);
        self.emit(Op::IAdd, uint, &[product, offset])
    }

    pub fn store(&mut self, pointer: Word, value: Word) {
        self.block.push(Instruction::new(Op::Store, None, None, references(&[pointer, value])));
    }

    /// Defines the result of `old` in another way.
    pub fn replace(&mut self, old: &Instruction, op: Op, operands: &[Word]) {
        self.block.push(Instruction::new(op, old.result_type, old.result_id, references(operands)));
    }

    /// Hands each instruction of each function to `visit`, which may change it. What `visit` emits goes
    /// before the instruction.
    pub fn before_each(&mut self, mut visit: impl FnMut(&mut Self, &mut Instruction)) {
        self.rewrite(|editor, mut instruction| {
            visit(editor, &mut instruction);
            editor.block.push(instruction);
        });
    }

    /// Hands each instruction of each function to `rewrite`, which puts it into `block`. Variables stay
    /// at the top of their function.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&mut Self, Instruction)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for function in &mut functions {
            self.function = function.def_id().expect("a function has an id");
            for block in &mut function.blocks {
                self.label = block.label_id().expect("a block has a label");
                for instruction in std::mem::take(&mut block.instructions) {
                    rewrite(self, instruction);
                }
                block.instructions = std::mem::take(&mut self.block);
            }
            if let Some(first) = function.blocks.first_mut() {
                first.instructions.sort_by_key(|it| it.class.opcode != Op::Variable);
            }
        }
        self.module.functions = functions;
    }
}

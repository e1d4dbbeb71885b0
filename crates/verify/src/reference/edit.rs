//! Adding instructions to a SPIR-V module.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};

pub struct Editor {
    pub module: Module,
    next_id: Word,
    /// The definition of each type, constant and global.
    pub globals: HashMap<Word, Instruction>,
    type_ids: HashMap<Word, Word>,
    names: HashMap<Word, String>,
    /// The instructions of the block that is being rewritten, so far.
    pub block: Vec<Instruction>,
}

pub fn id(operand: &Operand) -> Word {
    operand.unwrap_id_ref()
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

    /// The instruction of this block, so far, that defines the value, if it is an `op`.
    pub fn made_by(&self, value: Word, op: Op) -> Option<Instruction> {
        let definition = self.block.iter().rfind(|it| it.result_id == Some(value))?;
        (definition.class.opcode == op).then(|| definition.clone())
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.type_ids[&value]
    }

    /// The type that a pointer type points to.
    pub fn pointee(&self, pointer: Word) -> Option<Word> {
        let ty = &self.globals[&pointer];
        (ty.class.opcode == Op::TypePointer).then(|| id(&ty.operands[1]))
    }

    pub fn make(
        &mut self,
        op: Op,
        ty: Option<Word>,
        operands: Vec<Operand>,
    ) -> (Word, Instruction) {
        let result = self.next_id;
        self.next_id += 1;
        self.type_ids.extend(ty.map(|ty| (result, ty)));
        (result, Instruction::new(op, ty, Some(result), operands))
    }

    /// A type or a constant, which is added unless the module has it.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let known =
            self.module.types_global_values.iter().find(|it| {
                it.class.opcode == op && it.result_type == ty && it.operands == operands
            });
        known.and_then(|it| it.result_id).unwrap_or_else(|| {
            let (result, instruction) = self.make(op, ty, operands);
            self.globals.insert(result, instruction.clone());
            self.module.types_global_values.push(instruction);
            result
        })
    }

    /// The instruction set GLSL.std.450, which is imported unless the module has it.
    pub fn glsl_functions(&mut self) -> Word {
        let name = vec![Operand::LiteralString("GLSL.std.450".to_owned())];
        let known = self.module.ext_inst_imports.iter().find(|it| it.operands == name);
        known.and_then(|it| it.result_id).unwrap_or_else(|| {
            let (result, instruction) = self.make(Op::ExtInstImport, None, name);
            self.module.ext_inst_imports.push(instruction);
            result
        })
    }

    /// `bool`, or the vector of as many of them as the type has components.
    pub fn bools_like(&mut self, ty: Word) -> Word {
        let (bool, definition) = (self.global(Op::TypeBool, None, Vec::new()), &self.globals[&ty]);
        if definition.class.opcode != Op::TypeVector {
            return bool;
        }
        self.global(
            Op::TypeVector,
            None,
            vec![Operand::IdRef(bool), definition.operands[1].clone()],
        )
    }

    pub fn zero(&mut self, ty: Word) -> Word {
        self.global(Op::ConstantNull, Some(ty), Vec::new())
    }

    pub fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let operands = operands.iter().copied().map(Operand::IdRef).collect();
        let (result, instruction) = self.make(op, Some(ty), operands);
        self.block.push(instruction);
        result
    }

    pub fn store(&mut self, pointer: Word, value: Word) {
        let operands = vec![Operand::IdRef(pointer), Operand::IdRef(value)];
        self.block.push(Instruction::new(Op::Store, None, None, operands));
    }

    /// Hands each instruction of each function but `spared` to `rewrite`, which puts it into `block`.
    /// The variables that `rewrite` makes move to the top of their function.
    pub fn rewrite(
        &mut self,
        spared: Option<Word>,
        mut rewrite: impl FnMut(&mut Self, Instruction),
    ) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for function in functions.iter_mut().filter(|function| function.def_id() != spared) {
            let mut variables = Vec::new();
            for block in &mut function.blocks {
                for instruction in std::mem::take(&mut block.instructions) {
                    rewrite(self, instruction);
                }
                variables.extend(self.block.extract_if(.., |it| it.class.opcode == Op::Variable));
                block.instructions = std::mem::take(&mut self.block);
            }
            if let Some(first) = function.blocks.first_mut() {
                first.instructions.splice(..0, variables);
            }
        }
        self.module.functions = functions;
    }
}

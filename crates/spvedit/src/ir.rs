//! A module, and the few ways of reading and adding to it that the passes share.

use std::collections::HashMap;

use model::{Length, Scalar, Type};
use rspirv::binary::Assemble;
use rspirv::dr::Operand::IdRef;
use rspirv::dr::{Block, Function, Instruction, Module, Operand};
use rspirv::spirv::{FunctionControl, GlslStd450Op, Op, StorageClass, Word};

use crate::Error;

pub(crate) struct Ir {
    pub module: Module,
    /// Every type, constant and global variable, by id.
    globals: HashMap<Word, Instruction>,
    /// `OpName`s, kept out of the module until it is assembled.
    pub names: HashMap<Word, String>,
    bound: Word,
}

pub(crate) trait Parts {
    /// The result id, or 0 for none.
    fn id(&self) -> Word;
    /// The result type, or 0 for none.
    fn ty(&self) -> Word;
    /// The id or literal at that index, or 0 for anything else.
    fn word(&self, index: usize) -> Word;
    fn is(&self, opcode: Op) -> bool;
    fn is_extended(&self, operation: GlslStd450Op) -> bool;
    fn storage(&self) -> Option<StorageClass>;
    /// Every id that the instruction refers to, its type included.
    fn uses(&self) -> impl Iterator<Item = Word>;
}

impl Parts for Instruction {
    fn id(&self) -> Word {
        self.result_id.unwrap_or(0)
    }

    fn ty(&self) -> Word {
        self.result_type.unwrap_or(0)
    }

    fn word(&self, index: usize) -> Word {
        match self.operands.get(index) {
            Some(Operand::LiteralBit32(word) | Operand::LiteralExtInstInteger(word)) => *word,
            other => other.and_then(Operand::id_ref_any).unwrap_or(0),
        }
    }

    fn is(&self, opcode: Op) -> bool {
        self.class.opcode == opcode
    }

    fn is_extended(&self, operation: GlslStd450Op) -> bool {
        self.is(Op::ExtInst) && self.word(1) == operation as Word
    }

    fn storage(&self) -> Option<StorageClass> {
        let Operand::StorageClass(class) = self.operands.first()? else { return None };
        Some(*class)
    }

    fn uses(&self) -> impl Iterator<Item = Word> {
        self.result_type.into_iter().chain(self.operands.iter().filter_map(Operand::id_ref_any))
    }
}

pub(crate) fn ids(ids: impl IntoIterator<Item = Word>) -> Vec<Operand> {
    ids.into_iter().map(IdRef).collect()
}

/// Makes an instruction that has no result.
pub(crate) fn directive(opcode: Op, operands: Vec<Operand>) -> Instruction {
    Instruction::new(opcode, None, None, operands)
}

/// Makes an instruction that has no result, and only ids as its operands.
pub(crate) fn statement(opcode: Op, operands: impl IntoIterator<Item = Word>) -> Instruction {
    directive(opcode, ids(operands))
}

/// Makes an instruction that takes over the result of `old`.
pub(crate) fn instead_of(old: &Instruction, opcode: Op, operands: Vec<Operand>) -> Instruction {
    Instruction::new(opcode, old.result_type, old.result_id, operands)
}

/// Gives `rewrite` each instruction in turn, and the new code of its block, to which it adds.
pub(crate) fn rewrite(
    function: &mut Function,
    mut rewrite: impl FnMut(Instruction, &mut Vec<Instruction>),
) {
    for block in &mut function.blocks {
        for old in std::mem::take(&mut block.instructions) {
            rewrite(old, &mut block.instructions);
        }
    }
}

/// Removes the function's instructions for which `is_needless` holds.
pub(crate) fn remove(function: &mut Function, is_needless: impl Fn(&Instruction) -> bool) {
    for block in &mut function.blocks {
        block.instructions.retain(|instruction| !is_needless(instruction));
    }
}

pub(crate) fn locals(function: &Function) -> impl Iterator<Item = &Instruction> {
    code(function).take_while(|instruction| instruction.is(Op::Variable))
}

pub(crate) fn code(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

pub(crate) fn code_mut(function: &mut Function) -> impl Iterator<Item = &mut Instruction> {
    function.blocks.iter_mut().flat_map(|block| &mut block.instructions)
}

pub(crate) fn id_of(function: &Function) -> Word {
    function.def_id().unwrap_or(0)
}

pub(crate) fn result_type(function: &Function) -> Word {
    function.def.as_ref().map_or(0, Parts::ty)
}

/// Puts variables and their first stores at the top of a function, where SPIR-V wants variables.
pub(crate) fn add_locals(
    function: &mut Function,
    variables: Vec<Instruction>,
    stores: Vec<Instruction>,
) {
    let after = locals(function).count();
    if let Some(block) = function.blocks.first_mut() {
        block.instructions.splice(after..after, variables.into_iter().chain(stores));
    }
}

impl Ir {
    pub fn load(bytes: &[u8]) -> Result<Ir, Error> {
        check_framing(bytes)?;
        let mut module =
            rspirv::dr::load_bytes(bytes).map_err(|error| Error::Malformed(error.to_string()))?;
        let mut names = HashMap::new();
        module.debug_names.retain(|name| match &name.operands[..] {
            [IdRef(id), Operand::LiteralString(text)] if !names.contains_key(id) => {
                names.insert(*id, text.clone());
                false
            }
            _ => true,
        });
        let globals =
            module.types_global_values.iter().map(|global| (global.id(), global.clone())).collect();
        let bound = module.header.as_ref().map_or(1, |header| header.bound);
        Ok(Ir { module, globals, names, bound })
    }

    pub fn assemble(&mut self) -> Vec<u8> {
        let mut names: Vec<(Word, String)> = self.names.drain().collect();
        names.sort_unstable();
        let name = |(id, text): (Word, String)| directive(Op::Name, vec![IdRef(id), text.into()]);
        self.module.debug_names.splice(0..0, names.into_iter().map(name));
        if let Some(header) = &mut self.module.header {
            header.bound = self.bound;
        }
        self.module.assemble().into_iter().flat_map(Word::to_le_bytes).collect()
    }

    pub fn name(&self, id: Word) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    pub fn global(&self, id: Word) -> Option<&Instruction> {
        self.globals.get(&id)
    }

    pub fn global_is(&self, id: Word, opcode: Op) -> bool {
        self.global(id).is_some_and(|global| global.is(opcode))
    }

    /// The types, constants or variables that have this opcode, in the module's order.
    pub fn globals_of(&self, opcode: Op) -> impl Iterator<Item = &Instruction> {
        self.module.types_global_values.iter().filter(move |global| global.is(opcode))
    }

    /// Puts an empty struct in the place of the type with that id.
    pub fn make_empty_struct(&mut self, id: Word) {
        let empty = Instruction::new(Op::TypeStruct, None, Some(id), Vec::new());
        if let Some(old) = self.module.types_global_values.iter_mut().find(|old| old.id() == id) {
            old.clone_from(&empty);
        }
        self.globals.insert(id, empty);
    }

    pub fn new_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    pub fn value(&mut self, opcode: Op, ty: Word, operands: Vec<Operand>) -> Instruction {
        Instruction::new(opcode, Some(ty), Some(self.new_id()), operands)
    }

    /// Makes an `OpLoad` of a value of that type.
    pub fn read(&mut self, ty: Word, pointer: Word) -> Instruction {
        self.value(Op::Load, ty, ids([pointer]))
    }

    pub fn add_global(&mut self, global: Instruction) -> Word {
        let id = global.id();
        self.globals.insert(id, global.clone());
        self.module.types_global_values.push(global);
        id
    }

    /// The type or constant of that form, added if it is new.
    pub fn intern(&mut self, opcode: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let is_same = |old: &&Instruction| old.result_type == ty && old.operands == operands;
        if let Some(found) = self.globals_of(opcode).find(is_same) {
            return found.id();
        }
        let id = self.new_id();
        self.add_global(Instruction::new(opcode, ty, Some(id), operands))
    }

    pub fn pointee(&self, pointer: Word) -> Option<Word> {
        self.global(pointer).filter(|ty| ty.is(Op::TypePointer)).map(|ty| ty.word(1))
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word) -> Instruction {
        let pointer = self.intern(Op::TypePointer, None, vec![class.into(), IdRef(ty)]);
        self.value(Op::Variable, pointer, vec![Operand::StorageClass(class)])
    }

    /// A function with these types and one empty block.
    pub fn function(&mut self, result: Word, parameters: &[Word]) -> Function {
        let parameters = parameters
            .iter()
            .map(|&ty| self.value(Op::FunctionParameter, ty, Vec::new()))
            .collect();
        let label = Instruction::new(Op::Label, None, Some(self.new_id()), Vec::new());
        let mut function = Function {
            def: Some(self.value(Op::Function, result, Vec::new())),
            end: Some(statement(Op::FunctionEnd, [])),
            parameters,
            blocks: vec![Block { label: Some(label), instructions: Vec::new() }],
        };
        self.retype(&mut function, result);
        function
    }

    /// Adds a function to the module, and returns its id.
    pub fn add_function(&mut self, function: Function) -> Word {
        let id = id_of(&function);
        self.module.functions.push(function);
        id
    }

    /// Gives a function the type that its parameters and this result make.
    pub fn retype(&mut self, function: &mut Function, result: Word) {
        let signature = ids([result].into_iter().chain(function.parameters.iter().map(Parts::ty)));
        let ty = self.intern(Op::TypeFunction, None, signature);
        if let Some(definition) = &mut function.def {
            definition.result_type = Some(result);
            definition.operands = vec![FunctionControl::NONE.into(), IdRef(ty)];
        }
    }

    /// Runs `edit` on each function, with the rest of the module at hand.
    pub fn edit_functions(&mut self, mut edit: impl FnMut(&mut Ir, &mut Function)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        functions.iter_mut().for_each(|function| edit(self, function));
        functions.append(&mut self.module.functions);
        self.module.functions = functions;
    }

    /// A SPIR-V type in the model's terms. Structs and capacities are called what `names` calls them.
    pub fn describe(&self, id: Word) -> Type {
        let Some(ty) = self.global(id) else { return Type::Void };
        let part = || self.describe(ty.word(0));
        match ty.class.opcode {
            Op::TypeBool => Type::BOOL,
            Op::TypeInt if ty.word(1) == 1 => Type::INT,
            Op::TypeInt => Type::UINT,
            Op::TypeFloat => Type::FLOAT,
            Op::TypeVector => {
                Type::Vector(part().scalar().unwrap_or(Scalar::Float), ty.word(1) as u8)
            }
            Op::TypeMatrix => {
                Type::Matrix { rows: ty.word(1) as u8, columns: part().width().unwrap_or(1) }
            }
            Op::TypeArray => {
                let capacity = self.names.get(&ty.word(1)).cloned().map(Length::Capacity);
                let fixed =
                    || Length::Fixed(self.global(ty.word(1)).map_or(0, |length| length.word(0)));
                Type::Array(Box::new(part()), capacity.unwrap_or_else(fixed))
            }
            Op::TypeStruct => Type::Struct(self.name(id).to_owned()),
            _ => Type::Void,
        }
    }
}

/// rspirv trusts an instruction's word count, and panics on one that reaches past the module's end.
fn check_framing(bytes: &[u8]) -> Result<(), Error> {
    const HEADER_BYTES: usize = 20;
    let mut rest = bytes.get(HEADER_BYTES..).unwrap_or(&[0]);
    while !rest.is_empty() {
        let words =
            rest.get(2..4).map_or(0, |count| usize::from(u16::from_le_bytes([count[0], count[1]])));
        rest = rest
            .get(words * 4..)
            .filter(|_| words > 0)
            .ok_or_else(|| Error::Malformed("an instruction is cut short".into()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{action, assemble};

    static SAMPLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let code = "%spx_definition_0 = OpVariable %to_bool Function\n%x = OpVariable %to_float Function\n%y = OpFRem %float %one %one\nOpStore %x %y";
        assemble("OpDecorate %y NoContraction", &action("f", code))
    });

    fn instructions(bytes: &[u8]) -> Vec<Vec<Word>> {
        let mut all: Vec<_> = rspirv::dr::load_bytes(bytes)
            .unwrap()
            .all_inst_iter()
            .map(Assemble::assemble)
            .collect();
        all.sort();
        all
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn damaged_modules_are_refused_or_come_back_whole(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..3), extra in prop::collection::vec(any::<u8>(), 0..2)) {
            let mut bytes = SAMPLE.clone();
            for (index, byte) in &damage {
                *index.get_mut(&mut bytes) = *byte;
            }
            bytes.extend(&extra);
            let _ = (crate::prepare(&bytes, &Default::default()), crate::finish(&bytes));
            match Ir::load(&bytes) {
                Ok(mut ir) => prop_assert_eq!(instructions(&ir.assemble()), instructions(&bytes)),
                Err(_) => prop_assert!(!damage.is_empty() || !extra.is_empty()),
            }
        }

        #[test]
        fn any_bytes_are_refused(bytes in prop::collection::vec(any::<u8>(), 0..64)) {
            prop_assert!(Ir::load(&bytes).is_err());
        }
    }
}

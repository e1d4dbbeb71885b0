//! Finds, adds and removes the global variables of a SPIR-V module.

use std::collections::BTreeSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::edit::{Editor, id};

impl Editor {
    /// Returns the storage class of a global variable, and None for any other id.
    pub fn class_of(&self, variable: Word) -> Option<StorageClass> {
        let global = self.globals.get(&variable).filter(|it| it.class.opcode == Op::Variable)?;
        Some(global.operands[0].unwrap_storage_class())
    }

    pub fn variables_in(&self, class: StorageClass) -> Vec<Word> {
        let globals = self.module.types_global_values.iter().filter_map(|it| it.result_id);
        globals.filter(|&it| self.class_of(it) == Some(class)).collect()
    }

    /// Lists the global variables that the functions refer to.
    pub fn used_variables(&self) -> BTreeSet<(Word, StorageClass)> {
        let used = self.code().flat_map(|it| &it.operands).filter_map(Operand::id_ref_any);
        used.filter_map(|it| Some((it, self.class_of(it)?))).collect()
    }

    /// Finds the variable that holds a system value.
    pub fn system_variable(&self, builtin: BuiltIn) -> Option<Word> {
        let mut decorations = self.module.annotations.iter();
        decorations.find(|it| it.operands.contains(&builtin.into())).map(|it| id(&it.operands[0]))
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word) -> Word {
        let pointer = self.pointer(class, ty);
        self.add_global(Op::Variable, Some(pointer), vec![class.into()])
    }

    /// Gives the entry point a new input that holds a system value.
    pub fn add_input(&mut self, builtin: BuiltIn, ty: Word) -> Word {
        let variable = self.variable(StorageClass::Input, ty);
        self.decorate(variable, Decoration::BuiltIn, builtin);
        self.module.entry_points[0].operands.push(Operand::IdRef(variable));
        variable
    }

    /// Gives a global variable another type, and so each load of it.
    pub fn retype(&mut self, variable: Word, ty: Word) {
        let mut global = self.globals[&variable].clone();
        let pointer = self.pointer(global.operands[0].unwrap_storage_class(), ty);
        global.result_type = Some(pointer);
        // The variable must come after its type.
        self.module.types_global_values.retain(|it| it.result_id != Some(variable));
        self.module.types_global_values.push(global.clone());
        self.globals.insert(variable, global);
        self.type_ids.insert(variable, pointer);
        let is_load =
            |it: &&mut Instruction| it.class.opcode == Op::Load && id(&it.operands[0]) == variable;
        for load in self.module.all_inst_iter_mut().filter(is_load) {
            load.result_type = Some(ty);
        }
    }

    /// Makes the code read a private variable in place of an input.
    pub fn redirect(&mut self, input: Word, private: Word) {
        self.before_each(|editor, instruction| {
            if instruction.operands.first() == Some(&Operand::IdRef(input)) {
                instruction.operands[0] = Operand::IdRef(private);
                if let Some(part) = instruction.result_type.and_then(|ty| editor.pointee(ty)) {
                    instruction.result_type = Some(editor.pointer(StorageClass::Private, part));
                }
            }
        });
    }

    pub fn undecorate(&mut self, variable: Word) {
        self.module.annotations.retain(|it| it.operands[0] != Operand::IdRef(variable));
    }

    /// Removes a global variable that the code does not use.
    pub fn remove(&mut self, variable: Word) {
        self.undecorate(variable);
        let (module, operand) = (&mut self.module, Operand::IdRef(variable));
        module.debug_names.retain(|it| it.operands[0] != operand);
        module.entry_points[0].operands.retain(|it| *it != operand);
        module.types_global_values.retain(|it| it.result_id != Some(variable));
    }
}

//! Reads the markers that the wrappers left in each function.

use std::collections::{BTreeMap, HashMap};

use model::shard::{Plan, RESULT, Role, Slot, TYPE_ARGUMENT, VALUE_ARGUMENT};
use rspirv::dr::{Function, Instruction};
use rspirv::spirv::{Op, Word};

use crate::Error;
use crate::ir::{self, Ir, Parts};

pub(crate) type MarkedArgument = model::shard::TemplateArgument<Word>;

#[derive(Default)]
pub(crate) struct Roles {
    /// Each marked function's role and template arguments. Unmarked functions only serve the build.
    pub functions: BTreeMap<Word, (Role, Vec<MarkedArgument>)>,
    pub structs: HashMap<Word, Slot>,
    pub globals: HashMap<Word, Slot>,
    /// The structs that stand for the types of textures and samplers.
    pub opaques: HashMap<Word, model::Opaque>,
    /// Each stub that a pass has added, with the types of its result and then of its parameters.
    added: Vec<(Word, Vec<Word>)>,
}

impl Roles {
    pub fn read(ir: &Ir, plan: &Plan) -> Result<Roles, Error> {
        let mut roles = Roles::default();
        for function in &ir.module.functions {
            let Some(role) =
                ir::locals(function).find_map(|local| Role::from_marker(ir.name(local.id())))
            else {
                continue;
            };
            let arguments = template_arguments(ir, function);
            match role {
                Role::Reference(slot) => {
                    let used = ir::code(function)
                        .flat_map(Parts::uses)
                        .find(|&id| ir.global_is(id, Op::Variable));
                    roles.globals.extend(used.map(|variable| (variable, slot)));
                    continue;
                }
                Role::Layout(slot) if arguments.is_empty() => {
                    roles.structs.extend(result(ir, function).map(|(_, ty)| (ty, slot)));
                    if !plan.wanted.contains(&role) {
                        continue;
                    }
                }
                _ => {}
            }
            roles.functions.insert(ir::id_of(function), (role, arguments));
        }
        let is_found = |wanted: &Role| roles.functions.values().any(|(role, _)| role == wanted);
        match plan.wanted.iter().find(|wanted| !is_found(wanted)) {
            Some(missing) => Err(Error::Missing(missing.clone())),
            None => Ok(roles),
        }
    }

    /// Returns the stub with that role and signature, and adds it if it is new. The signature starts
    /// with the result's type.
    pub fn stub(&mut self, ir: &mut Ir, role: Role, signature: &[Word]) -> Word {
        let is_it =
            |(id, own): &&(Word, Vec<Word>)| own == signature && self.of(*id) == Some(&role);
        if let Some(&(id, _)) = self.added.iter().find(is_it) {
            return id;
        }
        let function = ir.function(signature[0], &signature[1..]);
        let id = ir.add_function(function);
        self.functions.insert(id, (role, Vec::new()));
        self.added.push((id, signature.to_vec()));
        id
    }

    pub fn of(&self, function: Word) -> Option<&Role> {
        self.functions.get(&function).map(|(role, _)| role)
    }

    /// Whether the function's own code is to be translated.
    pub fn has_code(&self, function: Word) -> bool {
        self.of(function).is_some_and(|role| {
            !matches!(role, Role::Stub(_) | Role::Operation(_) | Role::Texture(_))
        })
    }
}

/// The variable in which a wrapper leaves its value, and the value's type.
pub(crate) fn result(ir: &Ir, function: &Function) -> Option<(Word, Word)> {
    let variable = ir::locals(function).find(|local| ir.name(local.id()) == RESULT)?;
    Some((variable.id(), ir.pointee(variable.ty())?))
}

fn template_arguments(ir: &Ir, function: &Function) -> Vec<MarkedArgument> {
    let argument = |local: &Instruction| match ir.name(local.id()) {
        name if name.starts_with(TYPE_ARGUMENT) => ir.pointee(local.ty()).map(MarkedArgument::Type),
        name if name.starts_with(VALUE_ARGUMENT) => {
            let store = ir::code(function)
                .find(|store| store.is(Op::Store) && store.word(0) == local.id())?;
            Some(MarkedArgument::Number(ir.global(store.word(1))?.word(0) as i32))
        }
        _ => None,
    };
    ir::locals(function).filter_map(argument).collect()
}

//! Gives everything a name that SPIRV-Cross will leave alone, and records the source's name for it.

use std::collections::HashMap;

use model::shard::{
    CapacitySymbol, FunctionSymbol, GlobalSymbol, Plan, StructSymbol, Symbols, TemplateArgument,
};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::pin::is_authors;
use crate::ir::{self, Ir, Parts};
use crate::roles::{MarkedArgument, Roles};

/// How dxc names the flag that guards a static local's initialisation.
const FLAG_PREFIX: &str = "init.done.";

pub fn run(ir: &mut Ir, roles: &Roles, plan: &Plan) -> Symbols {
    let old = std::mem::take(&mut ir.names);
    let old_name = |id: Word| old.get(&id).map_or("", String::as_str);
    let mut symbols = Symbols::default();
    let mut member_names: HashMap<(Word, Word), String> = HashMap::new();
    for name in ir.module.debug_names.drain(..) {
        if let Some(Operand::LiteralString(text)) = name.operands.get(2) {
            member_names.insert((name.word(0), name.word(1)), text.clone());
        }
    }
    for global in ir.module.types_global_values.clone() {
        let (id, name) = (global.id(), machine_name(global.id()));
        match global.class.opcode {
            Op::TypeStruct if let Some(&opaque) = roles.opaques.get(&id) => {
                symbols.opaques.insert(name.clone(), model::Type::Opaque(opaque));
            }
            Op::TypeStruct => {
                let mut members = Vec::new();
                for (index, ty) in (0..).zip(global.uses()) {
                    members.push((member_names.remove(&(id, index)), ir.describe(ty)));
                    let operands =
                        vec![Operand::IdRef(id), index.into(), format!("m{index}").into()];
                    ir.module.debug_names.push(ir::directive(Op::MemberName, operands));
                }
                let (slot, own) = (roles.structs.get(&id).copied(), old_name(id).to_owned());
                symbols.structs.insert(name.clone(), StructSymbol { slot, name: own, members });
            }
            Op::SpecConstant => {
                let capacity = plan.sentinels.get_key_value(old_name(id));
                symbols.capacities.extend(capacity.map(|(macro_name, &sentinel)| {
                    (name.clone(), CapacitySymbol { name: macro_name.clone(), sentinel })
                }));
            }
            Op::Variable => symbols.globals.extend(
                global_symbol(ir, roles, &global, old_name(id))
                    .map(|symbol| (name.clone(), symbol)),
            ),
            _ => continue,
        }
        ir.names.insert(id, name);
    }
    for function in &ir.module.functions {
        let id = ir::id_of(function);
        let Some((role, arguments)) = roles.functions.get(&id) else { continue };
        let arguments = arguments.iter().map(|argument| match *argument {
            MarkedArgument::Type(ty) => TemplateArgument::Type(ir.describe(ty)),
            MarkedArgument::Number(value) => TemplateArgument::Number(value),
        });
        let symbol = FunctionSymbol { role: role.clone(), arguments: arguments.collect() };
        symbols.functions.insert(machine_name(id), symbol);
        ir.names.insert(id, machine_name(id));
        for local in function.parameters.iter().chain(ir::locals(function)).map(Parts::id) {
            if is_authors(old_name(local)) {
                symbols.locals.insert(machine_name(local), old_name(local).to_owned());
            }
            ir.names.insert(local, machine_name(local));
        }
    }
    let has_flag =
        |name: &String| old.values().any(|other| other.strip_prefix(FLAG_PREFIX) == Some(name));
    for symbol in symbols.globals.values_mut() {
        if let GlobalSymbol::Named(name) = symbol
            && has_flag(name)
        {
            *symbol = GlobalSymbol::StaticLocal(std::mem::take(name));
        }
    }
    symbols
}

fn machine_name(id: Word) -> String {
    format!("spx{id}")
}

fn global_symbol(
    ir: &Ir,
    roles: &Roles,
    variable: &Instruction,
    name: &str,
) -> Option<GlobalSymbol> {
    Some(if let Some(&slot) = roles.globals.get(&variable.id()) {
        GlobalSymbol::Declared(slot)
    } else if let Some(local) = name.strip_prefix(FLAG_PREFIX) {
        GlobalSymbol::InitialisedFlag(local.to_owned())
    } else if let Some(initialiser) = ir.global(variable.word(1)) {
        // The only globals of the author's that dxc initialises in place are enumerators.
        GlobalSymbol::Enumerator { name: name.to_owned(), value: initialiser.word(0) as i32 }
    } else {
        GlobalSymbol::Named(Some(name).filter(|name| !name.is_empty())?.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn source_names_move_to_the_symbols() {
        let globals = "%to_static = OpTypePointer Private %float\n%count = OpVariable %to_static Private
            %initDOTdoneDOTcount = OpVariable %to_static Private\n%stray = OpVariable %to_static Private\n";
        let code = "%spx_definition_0 = OpVariable %to_bool Function\n%mix = OpVariable %to_float Function";
        let (mut ir, roles) = load(&format!("{globals}{}", action("edge__soft", code)));
        let symbols = run(&mut ir, &roles, &plan(&[], None));
        assert!(
            ir.names.values().all(|name| name.starts_with("spx") && !name.contains('_')),
            "{:?}",
            ir.names
        );
        assert_eq!(symbols.locals.values().collect::<Vec<_>>(), ["mix"]);
        assert_eq!(symbols.functions.len(), 1);
        let globals: Vec<&GlobalSymbol> = symbols.globals.values().collect();
        assert!(globals.contains(&&GlobalSymbol::Named("stray".into())));
        assert!(globals.contains(&&GlobalSymbol::StaticLocal("count".into())));
    }
}

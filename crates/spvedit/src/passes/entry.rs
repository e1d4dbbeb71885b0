//! Replaces the wrappers with one entry point that calls each wanted function directly.
//!
//! Something must call them until SPIRV-Cross has run, or dead-code elimination deletes the library.

use std::collections::HashSet;

use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode, ExecutionModel, Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &Roles) {
    let mut functions = std::mem::take(&mut ir.module.functions);
    let wanted = || functions.iter().filter(|function| roles.has_code(ir::id_of(function)));
    let (mut variables, mut body) = (Vec::new(), Vec::new());
    for function in wanted() {
        let mut operands = vec![ir::id_of(function)];
        for parameter in &function.parameters {
            let pointee = ir.pointee(parameter.ty());
            let variable = ir.variable(StorageClass::Function, pointee.unwrap_or(parameter.ty()));
            let load = pointee.is_none().then(|| ir.read(parameter.ty(), variable.id()));
            operands.push(load.as_ref().unwrap_or(&variable).id());
            variables.push(variable);
            body.extend(load);
        }
        body.push(ir.value(Op::FunctionCall, ir::result_type(function), ir::ids(operands)));
    }
    let void = ir.intern(Op::TypeVoid, None, Vec::new());
    let mut entry = ir.function(void, &[]);
    entry.blocks[0].instructions =
        variables.into_iter().chain(body).chain([ir::statement(Op::Return, [])]).collect();

    let called: HashSet<Word> =
        wanted().chain([&entry]).flat_map(ir::code).flat_map(Parts::uses).collect();
    functions.retain(|function| called.contains(&ir::id_of(function)));
    let used: HashSet<Word> = functions.iter().flat_map(ir::code).flat_map(Parts::uses).collect();
    let interface = ir.globals_of(Op::Variable).map(Parts::id).filter(|id| used.contains(id));
    let id = Operand::IdRef(ir::id_of(&entry));
    let mut operands = vec![ExecutionModel::Fragment.into(), id.clone(), "main".into()];
    operands.extend(ir::ids(interface));
    ir.module.entry_points = vec![ir::directive(Op::EntryPoint, operands)];
    let mode = vec![id, ExecutionMode::OriginUpperLeft.into()];
    ir.module.execution_modes = vec![ir::directive(Op::ExecutionMode, mode)];
    functions.push(entry);
    ir.module.functions = functions;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_entry_calls_definitions_and_the_wrappers_go() {
        let wanted = action("wanted", "%spx_definition_0 = OpVariable %to_bool Function");
        let uncalled = action("uncalled", "%spx_stub_1 = OpVariable %to_bool Function");
        let (mut ir, roles) = load(
            &(wanted + &uncalled + &action("wrapper", "%_call = OpFunctionCall %void %wanted")),
        );
        run(&mut ir, &roles);
        assert_has(&ir, "OpEntryPoint Fragment %_ \"main\"");
        assert_has(
            &ir,
            "%_ = OpFunction %void None %action\n%_ = OpLabel\n%_ = OpFunctionCall %void %wanted\nOpReturn",
        );
        assert_lacks(&ir, "%wrapper");
        assert_lacks(&ir, "%uncalled");
    }
}

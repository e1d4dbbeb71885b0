//! Refuses the declarations whose code needs more than 32-bit arithmetic and texture reads.

use std::collections::{BTreeMap, HashMap, HashSet};

use model::shard::Role;
use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Dim, ImageOperands, Op, StorageClass, Word};

use crate::Error;
use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn check(ir: &Ir, roles: &Roles) -> Result<(), Error> {
    let mut lacking: HashMap<Word, String> = HashMap::new();
    for global in &ir.module.types_global_values {
        if let Some(problem) = own_problem(ir, global)
            .or_else(|| global.uses().find_map(|id| lacking.get(&id).cloned()))
        {
            lacking.insert(global.id(), problem);
        }
    }
    let functions: HashMap<Word, &Function> =
        ir.module.functions.iter().map(|function| (ir::id_of(function), function)).collect();
    let is_instance = |id: &Word| matches!(roles.functions.get(id), Some((Role::Definition(_), arguments)) if !arguments.is_empty());
    let callees = |id: Word| {
        ir::code(functions[&id]).filter(|call| call.is(Op::FunctionCall)).map(|call| call.word(0))
    };
    let problem = |id: Word| {
        let uses = || functions[&id].all_inst_iter().flat_map(Parts::uses);
        let lack = || {
            uses()
                .find_map(|id| lacking.get(&id))
                .map(|what| format!("it uses {what}, which a GLSL ES 3.00 library cannot have"))
        };
        let fault = |instruction: &Instruction| {
            match instruction.class.opcode {
            Op::FunctionCall if roles.of(instruction.word(0)).is_none() => {
                Some("it calls a method of a struct that is declared inside a function".to_owned())
            }
            Op::ImageQueryLevels => Some("it asks `GetDimensions` for the number of levels, which GLSL ES 3.00 cannot tell".to_owned()),
            _ if instruction.class.opname.starts_with("ImageSparse") || has_operand(instruction, ImageOperands::MIN_LOD) => {
                Some("it gives `Sample` or `Load` a clamp or a status argument, which GLSL ES 3.00 lacks".to_owned())
            }
            _ if has_operand(instruction, ImageOperands::CONST_OFFSETS) => {
                Some("it gathers with an offset for each texel; gather four times instead".to_owned())
            }
            opcode if !is_supported(opcode) => Some(format!(
                "it needs the SPIR-V operation Op{}, which has no GLSL ES 3.00 form",
                instruction.class.opname
            )),
            _ => None,
        }
        };
        lack().or_else(|| functions[&id].all_inst_iter().find_map(fault))
    };
    // An instance of a template is compiled because something calls it, so its faults are its callers'.
    let called: HashSet<Word> = roles.functions.keys().flat_map(|&id| callees(id)).collect();
    let mut refused = BTreeMap::new();
    for (&id, (role, _)) in roles
        .functions
        .iter()
        .filter(|(id, _)| roles.has_code(**id) && !(is_instance(id) && called.contains(id)))
    {
        let (mut pending, mut seen) = (vec![id], HashSet::from([id]));
        while let Some(next) = pending.pop() {
            if let Some((slot, problem)) = role.slot().zip(problem(next)) {
                refused.entry(slot).or_insert(problem);
            }
            pending
                .extend(callees(next).filter(|callee| is_instance(callee) && seen.insert(*callee)));
        }
    }
    if refused.is_empty() { Ok(()) } else { Err(Error::Unsupported(refused.into_iter().collect())) }
}

fn has_operand(instruction: &Instruction, wanted: ImageOperands) -> bool {
    let is_wanted = |operand: &Operand| matches!(operand, Operand::ImageOperands(given) if given.intersects(wanted));
    instruction.operands.iter().any(is_wanted)
}

fn own_problem(ir: &Ir, global: &Instruction) -> Option<String> {
    Some(match global.class.opcode {
        Op::TypeFloat if global.word(0) == 64 => "`double`".to_owned(),
        Op::TypeFloat if global.word(0) != 32 => format!("{}-bit floats", global.word(0)),
        Op::TypeInt if global.word(0) != 32 => format!("{}-bit integers", global.word(0)),
        Op::TypeRuntimeArray => "a buffer".to_owned(),
        Op::TypeImage => {
            let (is_array, is_multisampled, is_writable) =
                (global.word(3) == 1, global.word(4) == 1, global.word(5) == 2);
            let has_shape = match global.operands.get(1) {
                Some(Operand::Dim(Dim::Dim1D | Dim::Dim2D)) => true,
                Some(Operand::Dim(Dim::Dim3D | Dim::DimCube)) => !is_array,
                _ => false,
            };
            (!has_shape || is_multisampled || is_writable)
                .then(|| "this kind of texture or buffer".to_owned())?
        }
        Op::Variable => match global.storage()? {
            StorageClass::Private => return None,
            StorageClass::Workgroup => {
                format!("the `groupshared` variable `{}`", ir.name(global.id()))
            }
            _ => "a buffer or a stage's input".to_owned(),
        },
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            "a specialization constant".to_owned()
        }
        _ => return None,
    })
}

/// The specification numbers related operations in runs, so whole runs are listed.
fn is_supported(opcode: Op) -> bool {
    let runs = [
        (Op::Function, Op::Variable),
        (Op::VectorExtractDynamic, Op::ImageSampleDrefExplicitLod),
        (Op::ImageQuerySizeLod, Op::ImageQuerySizeLod),
        (Op::ConvertFToU, Op::ConvertUToF),
        (Op::SNegate, Op::Dot),
        (Op::Any, Op::IsInf),
        (Op::LogicalEqual, Op::FwidthCoarse),
        (Op::Phi, Op::Unreachable),
    ];
    let singles = [
        Op::Undef,
        Op::ExtInst,
        Op::Load,
        Op::Store,
        Op::AccessChain,
        Op::ImageFetch,
        Op::ImageGather,
        Op::ImageDrefGather,
        Op::Bitcast,
        Op::CopyLogical,
    ];
    singles.contains(&opcode)
        || runs.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&(opcode as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn refusals(body: &str) -> Vec<(usize, String)> {
        let (ir, roles) = load(body);
        match check(&ir, &roles) {
            Err(Error::Unsupported(refused)) => refused,
            other => other.map(|()| Vec::new()).unwrap(),
        }
    }

    #[test]
    fn only_the_function_with_a_double_is_refused() {
        let types = "%double = OpTypeFloat 64\n%to_double = OpTypePointer Function %double\n";
        let plain = action("plain", "%spx_definition_0 = OpVariable %to_bool Function");
        let wide = action(
            "wide",
            "%spx_definition_1 = OpVariable %to_bool Function\n%x = OpVariable %to_double Function",
        );
        let refused = refusals(&format!("{types}{plain}{wide}"));
        assert!(
            matches!(&refused[..], [(1, reason)] if reason.contains("`double`")),
            "{refused:?}"
        );
    }

    #[test]
    fn a_templates_fault_is_its_callers() {
        let caller = action(
            "caller",
            "%spx_definition_0 = OpVariable %to_bool Function\n%_call = OpFunctionCall %void %instance",
        );
        let markers = "%spx_definition_1 = OpVariable %to_bool Function\n%spx_type_0 = OpVariable %to_float Function";
        let refused =
            refusals(&(caller + &action("instance", &format!("{markers}\nOpEmitVertex"))));
        assert!(
            matches!(&refused[..], [(0, reason)] if reason.contains("OpEmitVertex")),
            "{refused:?}"
        );
    }
}

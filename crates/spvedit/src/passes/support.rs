//! Reports the declarations whose code needs more than 32-bit arithmetic and texture reads.

use std::collections::{BTreeMap, HashMap, HashSet};

use model::Feature;
use model::graph::reach;
use model::shard::Role;
use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Dim, ImageOperands, Op, StorageClass, Word};

use crate::Error;
use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Unsupported {
    Needs(Feature),
    /// An operation, by its name in SPIR-V, that belongs to no feature which is known here.
    Operation(String),
    /// A call of a method of a struct that is declared inside a function. Such a method has no item.
    LocalMethod,
}

pub fn check(ir: &Ir, roles: &Roles) -> Result<(), Error> {
    let mut lacking: HashMap<Word, Feature> = HashMap::new();
    for global in &ir.module.types_global_values {
        if let Some(problem) =
            own_feature(global).or_else(|| global.uses().find_map(|id| lacking.get(&id).copied()))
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
        let instructions = || functions[&id].all_inst_iter();
        let feature = instructions().flat_map(Parts::uses).find_map(|id| lacking.get(&id).copied());
        feature
            .map(Unsupported::Needs)
            .or_else(|| instructions().find_map(|instruction| cause(roles, instruction)))
    };
    // An instance of a template is compiled because something calls it, so its faults are its callers'.
    let called: HashSet<Word> = roles.functions.keys().flat_map(|&id| callees(id)).collect();
    let mut refused = BTreeMap::new();
    let is_judged = |id: &Word| roles.has_code(*id) && !(is_instance(id) && called.contains(id));
    for (&id, (role, _)) in roles.functions.iter().filter(|(id, _)| is_judged(id)) {
        let problem = reach([id], |&caller| callees(caller).filter(is_instance)).find_map(problem);
        if let Some((slot, problem)) = role.slot().zip(problem) {
            refused.entry(slot).or_insert(problem);
        }
    }
    if refused.is_empty() { Ok(()) } else { Err(Error::Unsupported(refused.into_iter().collect())) }
}

fn cause(roles: &Roles, instruction: &Instruction) -> Option<Unsupported> {
    let name = instruction.class.opname;
    Some(match instruction.class.opcode {
        Op::FunctionCall if roles.of(instruction.word(0)).is_none() => Unsupported::LocalMethod,
        _ if name.starts_with("ImageSparse")
            || has_operand(instruction, ImageOperands::MIN_LOD) =>
        {
            Unsupported::Needs(Feature::SampleClamp)
        }
        _ if has_operand(instruction, ImageOperands::CONST_OFFSETS) => {
            Unsupported::Needs(Feature::GatherOffsets)
        }
        opcode if !is_supported(opcode) => Unsupported::Operation(name.to_owned()),
        _ => return None,
    })
}

fn has_operand(instruction: &Instruction, wanted: ImageOperands) -> bool {
    let is_wanted = |operand: &Operand| matches!(operand, Operand::ImageOperands(given) if given.intersects(wanted));
    instruction.operands.iter().any(is_wanted)
}

fn own_feature(global: &Instruction) -> Option<Feature> {
    Some(match global.class.opcode {
        Op::TypeFloat if global.word(0) == 64 => Feature::Floats64,
        Op::TypeInt if global.word(0) == 64 => Feature::Integers64,
        Op::TypeFloat | Op::TypeInt if global.word(0) != 32 => Feature::Types16,
        Op::TypeRuntimeArray => Feature::Buffers,
        Op::TypeImage if global.word(5) == 2 => Feature::WritableResources,
        Op::TypeImage => {
            let (is_array, is_multisampled) = (global.word(3) == 1, global.word(4) == 1);
            let has_shape = match global.operands.get(1) {
                Some(Operand::Dim(Dim::Dim1D | Dim::Dim2D)) => true,
                Some(Operand::Dim(Dim::Dim3D | Dim::DimCube)) => !is_array,
                _ => false,
            };
            (!has_shape || is_multisampled).then_some(Feature::TextureKind)?
        }
        Op::Variable => match global.storage()? {
            StorageClass::Private => return None,
            StorageClass::Workgroup => Feature::GroupShared,
            StorageClass::Input | StorageClass::Output => Feature::PipelineQueries,
            _ => Feature::Buffers,
        },
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            Feature::SpecializationConstants
        }
        _ => return None,
    })
}

/// Whether the opcode is translated. SPIR-V numbers related operations in runs, so whole runs are listed.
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
        Op::ImageQueryLevels,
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

    fn refusals(body: &str) -> Vec<(usize, Unsupported)> {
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
        assert_eq!(refused, [(1, Unsupported::Needs(Feature::Floats64))]);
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
        assert_eq!(refused, [(0, Unsupported::Operation("EmitVertex".into()))]);
    }
}

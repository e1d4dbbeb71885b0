//! Turns each capacity's length into a named specialization constant.
//!
//! The shard was compiled with a sentinel in the macro's place, so the arrays of that length are
//! the macro's, provided that nothing else has the sentinel's value.

use std::collections::{HashMap, HashSet};

use model::shard::Plan;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use crate::Error;
use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir, plan: &Plan) -> Result<(), Error> {
    spell_out_nulls(ir, plan);
    for (index, (capacity, &sentinel)) in plan.sentinels.iter().enumerate() {
        let constants = constants_of(ir, sentinel);
        let is_other_use = |user: &&Instruction| {
            !user.is(Op::TypeArray) && user.uses().any(|id| constants.contains(&id))
        };
        if let Some(user) = ir.module.all_inst_iter().find(is_other_use) {
            let (opcode, opname) = (user.class.opcode as u32, format!("Op{}", user.class.opname));
            let capacity = capacity.clone();
            return Err(Error::SentinelUsed { capacity, sentinel, opcode, opname });
        }
        for constant in
            ir.module.types_global_values.iter_mut().filter(|it| constants.contains(&it.id()))
        {
            *constant = ir::instead_of(constant, Op::SpecConstant, constant.operands.clone());
            ir.names.insert(constant.id(), capacity.clone());
            let (id, number) = (Operand::IdRef(constant.id()), Operand::LiteralBit32(index as u32));
            let decoration =
                ir::directive(Op::Decorate, vec![id, Decoration::SpecId.into(), number]);
            ir.module.annotations.push(decoration);
        }
    }
    Ok(())
}

pub fn check_control(control: &Ir, plan: &Plan) -> Result<(), Error> {
    for (capacity, &sentinel) in &plan.sentinels {
        let constants = constants_of(control, sentinel);
        let mut arrays = control.globals_of(Op::TypeArray);
        if let Some(array) = arrays.find(|array| constants.contains(&array.word(1))) {
            let (capacity, element) = (capacity.clone(), control.describe(array.word(0)));
            return Err(Error::ForeignArray { capacity, sentinel, element });
        }
    }
    Ok(())
}

fn constants_of(ir: &Ir, value: u32) -> HashSet<Word> {
    let integers = ir.globals_of(Op::Constant).filter(|it| ir.global_is(it.ty(), Op::TypeInt));
    integers.filter(|integer| integer.word(0) == value).map(Parts::id).collect()
}

/// Spells out each null that holds a capacity's array, since SPIRV-Cross throws on a length that is no literal.
fn spell_out_nulls(ir: &mut Ir, plan: &Plan) {
    let mut sized: HashSet<Word> =
        plan.sentinels.values().flat_map(|&sentinel| constants_of(ir, sentinel)).collect();
    for global in std::mem::take(&mut ir.module.types_global_values) {
        let is_aggregate = global.is(Op::TypeArray) || global.is(Op::TypeStruct);
        if is_aggregate && global.uses().any(|id| sized.contains(&id)) {
            sized.insert(global.id());
        }
        if global.is(Op::ConstantNull) && sized.contains(&global.ty()) {
            add_zero(ir, global.ty(), global.id(), &sized);
        } else {
            ir.module.types_global_values.push(global);
        }
    }
}

/// Declares `id` as the zero of a type. It lists its parts if the type is one of the `sized`.
fn add_zero(ir: &mut Ir, ty: Word, id: Word, sized: &HashSet<Word>) {
    let (opcode, parts): (Op, Vec<Word>) = match ir.global(ty) {
        _ if !sized.contains(&ty) => (Op::ConstantNull, Vec::new()),
        Some(array) if array.is(Op::TypeArray) => {
            let length = ir.global(array.word(1)).map_or(0, |length| length.word(0));
            (Op::ConstantComposite, vec![array.word(0); length as usize])
        }
        other => (Op::ConstantComposite, other.into_iter().flat_map(Parts::uses).collect()),
    };
    let mut zeros: HashMap<Word, Word> = HashMap::new();
    let zero = |part: Word| {
        *zeros.entry(part).or_insert_with(|| {
            let id = ir.new_id();
            add_zero(ir, part, id, sized);
            id
        })
    };
    let operands = ir::ids(parts.into_iter().map(zero));
    ir.add_global(Instruction::new(opcode, Some(ty), Some(id), operands));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const ARRAYS: &str = "%sentinel = OpConstant %uint 251\n%plain = OpConstant %uint 128
        %sized = OpTypeArray %vec2 %sentinel\n%fixed = OpTypeArray %vec2 %plain\n";

    #[test]
    fn only_the_sentinel_becomes_a_specialization_constant() {
        let (mut ir, _) = load(ARRAYS);
        run(&mut ir, &plan(&[], Some(251))).unwrap();
        assert_has(&ir, "%MAX = OpSpecConstant %uint 251\n%plain = OpConstant %uint 128");
        assert_has(&ir, "OpDecorate %MAX SpecId 0");
    }

    #[test]
    fn arithmetic_on_the_sentinel_is_refused() {
        let (mut ir, _) =
            load(&format!("{ARRAYS}{}", action("f", "%x = OpIAdd %uint %plain %sentinel")));
        let error = run(&mut ir, &plan(&[], Some(251))).unwrap_err();
        assert!(error.to_string().contains("also used by opcode 128"), "{error}");
    }

    #[test]
    fn an_array_that_keeps_the_length_under_another_sentinel_is_refused() {
        let (ir, _) = load(ARRAYS);
        check_control(&ir, &plan(&[], Some(257))).unwrap();
        let error = check_control(&ir, &plan(&[], Some(251))).unwrap_err().to_string();
        assert!(
            error.contains("`float2`") && error.contains("not a capacity parameter type"),
            "{error}"
        );
    }

    #[test]
    fn a_null_with_a_capacity_in_it_is_spelled_out() {
        let types = "%three = OpConstant %uint 3\n%sized = OpTypeArray %float %three\n%bag = OpTypeStruct %sized %uint\n%empty = OpConstantNull %bag\n";
        let (mut ir, _) = load(types);
        run(&mut ir, &plan(&[], Some(3))).unwrap();
        assert_has(
            &ir,
            "%_ = OpConstantNull %float\n%_ = OpConstantComposite %sized %_ %_ %_\n%_ = OpConstantNull %uint\n%empty = OpConstantComposite %bag %_ %_",
        );
    }
}

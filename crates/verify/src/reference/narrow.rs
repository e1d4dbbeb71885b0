//! dxc computes in 64 bits where only literals decide a type, as in `(x > 1) * 0.1` or, for a vector in
//! HLSL 2018, `g < 0 ? 1 : -1`. The translation does not, and SwiftShader cannot.

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};

use super::edit::Editor;
use crate::harness::Fault;

/// These operations give the same result in 32 bits as in 64, if the integers are small.
const ALIKE: [Op; 13] = {
    use Op::*;
    [
        Constant,
        ConstantNull,
        Undef,
        Select,
        Phi,
        Load,
        CopyObject,
        CompositeExtract,
        FunctionCall,
        IAdd,
        ISub,
        IMul,
        SNegate,
    ]
};

/// Gives every 64-bit number 32 bits.
pub fn literals(mut editor: Editor) -> Result<Editor, Fault> {
    let is_wide = |it: &&Instruction| {
        [Op::TypeInt, Op::TypeFloat].contains(&it.class.opcode)
            && it.operands[0] == Operand::LiteralBit32(64)
    };
    let wide_types: Vec<_> =
        editor.module.types_global_values.iter().filter(is_wide).cloned().collect();
    for Instruction { class, result_id, mut operands, .. } in wide_types {
        let (wide, is_float) =
            (result_id.expect("a type has an id"), class.opcode == Op::TypeFloat);
        if !is_float && !stays_small(&editor.module, wide) {
            return Err(Fault::Unchecked(
                "dxc gives some of its literals 64-bit integers, which SwiftShader lacks"
                    .to_owned(),
            ));
        }
        operands[0] = Operand::LiteralBit32(32);
        let narrow = editor.global(class.opcode, None, operands);
        let mut module = editor.finish();
        replace_type(&mut module, wide, narrow, is_float);
        editor = Editor::new(module);
    }
    Ok(editor)
}

fn stays_small(module: &Module, wide: Word) -> bool {
    let is_small = |operand: &Operand| match *operand {
        Operand::LiteralBit64(bits) => i16::try_from(bits.cast_signed()).is_ok(),
        _ => true,
    };
    let mut values = module.all_inst_iter().filter(|it| it.result_type == Some(wide));
    values.all(|it| ALIKE.contains(&it.class.opcode) && it.operands.iter().all(is_small))
}

fn replace_type(module: &mut Module, wide: Word, narrow: Word, is_float: bool) {
    module.types_global_values.retain(|it| it.result_id != Some(wide));
    // The 32-bit type must now come before everything that used the 64-bit one.
    module.types_global_values.sort_by_key(|it| it.result_id != Some(narrow));
    let conversions: &[Op] = if is_float { &[Op::FConvert] } else { &[Op::SConvert, Op::UConvert] };
    for instruction in module.all_inst_iter_mut() {
        let is_wide = instruction.result_type == Some(wide);
        if is_wide {
            instruction.result_type = Some(narrow);
        }
        for operand in &mut instruction.operands {
            match *operand {
                Operand::IdRef(ty) if ty == wide => *operand = Operand::IdRef(narrow),
                Operand::LiteralBit64(bits) if is_wide && is_float => {
                    *operand = Operand::LiteralBit32((f64::from_bits(bits) as f32).to_bits());
                }
                Operand::LiteralBit64(bits) if is_wide => {
                    *operand = Operand::LiteralBit32(bits as u32)
                }
                _ => {}
            }
        }
        if conversions.contains(&instruction.class.opcode) {
            let (ty, result) = (instruction.result_type, instruction.result_id);
            let operands = std::mem::take(&mut instruction.operands);
            *instruction = Instruction::new(Op::CopyObject, ty, result, operands);
        }
    }
}

//! Writes through a swizzle, which dxc's SPIR-V loses.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use super::edit::{Editor, id};

/// For `frexp(x, v.wz)` and the like, dxc stores into the swizzle's value, and not into `v`.
pub fn store_into(editor: &mut Editor, store: &Instruction) -> Option<()> {
    if editor.pointee(editor.type_of(id(&store.operands[0]))).is_some() {
        return None;
    }
    let swizzle = editor.made_by(id(&store.operands[0]), Op::VectorShuffle)?;
    let load = editor.made_by(id(&swizzle.operands[0]), Op::Load)?;
    let (vector, ty) = (id(&load.operands[0]), load.result_type?);
    let width = editor.globals[&ty].operands[1].unwrap_literal_bit32();
    let lanes = (0..width).map(|lane| {
        let written = swizzle.operands[2..].iter().position(|it| it.unwrap_literal_bit32() == lane);
        Operand::LiteralBit32(written.map_or(lane, |at| width + at as u32))
    });
    let old = Operand::IdRef(editor.emit(Op::Load, ty, &[vector]));
    let operands = [old, store.operands[1].clone()].into_iter().chain(lanes).collect();
    let (merged, instruction) = editor.make(Op::VectorShuffle, Some(ty), operands);
    editor.block.push(instruction);
    editor.store(vector, merged);
    Some(())
}

/// For `v.wzy[i]`, dxc points into a copy of the swizzle. This points into `v`.
pub fn subscript(editor: &mut Editor, chain: &Instruction) -> Option<()> {
    let [copy, index] = &chain.operands[..] else { return None };
    let filled = editor.block.last().filter(|last| {
        last.class.opcode == Op::Store
            && last.operands[0] == *copy
            && editor.name_of(id(copy)) == "temp.var.vector"
    })?;
    let swizzle = editor.made_by(id(&filled.operands[1]), Op::VectorShuffle)?;
    let vector = id(&editor.made_by(id(&swizzle.operands[0]), Op::Load)?.operands[0]);
    let (lanes, uint) = (&swizzle.operands[2..], editor.type_of(id(index)));
    let class = editor.globals[&editor.type_of(vector)].operands[0].clone();
    let component = Operand::IdRef(editor.pointee(chain.result_type?)?);

    // The old pointer stays, unused, so that its index is still guarded.
    let (_, unused) = editor.make(Op::AccessChain, chain.result_type, chain.operands.clone());
    editor.block.push(unused);
    let width = Operand::LiteralBit32(lanes.len() as u32);
    let table_type = editor.global(Op::TypeVector, None, vec![Operand::IdRef(uint), width]);
    let lanes: Vec<_> = lanes
        .iter()
        .map(|lane| editor.global(Op::Constant, Some(uint), vec![lane.clone()]))
        .collect();
    let table = editor.emit(Op::CompositeConstruct, table_type, &lanes);
    let lane = editor.emit(Op::VectorExtractDynamic, uint, &[table, id(index)]);
    let pointer = editor.global(Op::TypePointer, None, vec![class, component]);
    let operands = vec![Operand::IdRef(vector), Operand::IdRef(lane)];
    editor.block.push(Instruction::new(Op::AccessChain, Some(pointer), chain.result_id, operands));
    Some(())
}

//! Makes dxc's SPIR-V mean what the HLSL means.

use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op, StorageClass, Word};

use super::edit::{Editor, id};
use super::{Source, swizzles};

/// What `min`, `max`, `clamp` and `saturate` do with a NaN.
#[derive(Clone, Copy, PartialEq)]
pub enum NanRule {
    Hlsl,
    /// As GLSL's do. It shows whether they are the cause of a difference.
    Relaxed,
}

pub fn apply(editor: &mut Editor, source: &Source, nan: NanRule) {
    // dxc declares much that it does not use, and the driver's optimiser stops at what it does not know.
    let module = &mut editor.module;
    module.extensions.clear();
    module.capabilities.retain(|it| it.operands[0] == Operand::Capability(Capability::Shader));
    // The translation gives min16 types full precision, as HLSL allows.
    let relaxed = Operand::Decoration(Decoration::RelaxedPrecision);
    module.annotations.retain(|it| !it.operands.contains(&relaxed));

    round_literals(editor, source);
    let (marked, twos) = (negated_twice(editor), statics_that_stay_two(editor));
    let has_object = |function: &&Function| {
        let first = function.parameters.first().and_then(|it| it.result_id);
        first.is_some_and(|first| editor.name_of(first) == "param.this")
    };
    let methods: Vec<Word> =
        editor.module.functions.iter().filter(has_object).filter_map(Function::def_id).collect();

    editor.rewrite(None, |editor, mut instruction| {
        match instruction.class.opcode {
            Op::FunctionCall => {
                let is_method = methods.contains(&id(&instruction.operands[0]));
                return copy_arguments(editor, instruction, is_method);
            }
            Op::Store if swizzles::store_into(editor, &instruction).is_some() => return,
            Op::AccessChain if swizzles::subscript(editor, &instruction).is_some() => return,
            Op::Bitcast if source.marks_asfloat && !marked.contains(&instruction.result_id) => {
                convert_enum(editor, &mut instruction);
            }
            Op::FRem => return expand_remainder(editor, instruction),
            Op::Variable => start_at_zero(editor, &mut instruction),
            Op::ExtInst => {
                choose_nan_rule(&mut instruction.operands[1], nan);
                follow_dxil(editor, &twos, &mut instruction);
            }
            // In HLSL, != is true for a NaN.
            Op::FOrdNotEqual => turn_into(&mut instruction, Op::FUnordNotEqual, None),
            _ => {}
        }
        editor.block.push(instruction);
    });
}

fn choose_nan_rule(operation: &mut Operand, nan: NanRule) {
    let pairs = [(Glsl::FMin, Glsl::NMin), (Glsl::FMax, Glsl::NMax), (Glsl::FClamp, Glsl::NClamp)];
    for (relaxed, hlsl) in pairs {
        let [relaxed, hlsl] = [relaxed, hlsl].map(|op| Operand::LiteralExtInstInteger(op as u32));
        if *operation == relaxed || *operation == hlsl {
            *operation = if nan == NanRule::Hlsl { hlsl } else { relaxed };
        }
    }
}

/// Vulkan defines it as x - y * trunc(x / y), which is what a GPU computes. SwiftShader's is exact, and
/// so lies a whole y away where the quotient rounds to an integer.
fn expand_remainder(editor: &mut Editor, remainder: Instruction) {
    let (x, y) = (id(&remainder.operands[0]), id(&remainder.operands[1]));
    let ty = editor.type_of(x);
    let quotient = editor.emit(Op::FDiv, ty, &[x, y]);
    let trunc = Operand::LiteralExtInstInteger(Glsl::Trunc as u32);
    let operands = vec![Operand::IdRef(editor.glsl_functions()), trunc, Operand::IdRef(quotient)];
    let (whole, instruction) = editor.make(Op::ExtInst, Some(ty), operands);
    editor.block.push(instruction);
    let product = editor.emit(Op::FMul, ty, &[y, whole]);
    let operands = vec![Operand::IdRef(x), Operand::IdRef(product)];
    editor.block.push(Instruction::new(Op::FSub, Some(ty), remainder.result_id, operands));
}

/// WebGL starts a variable at zero. An undefined one would make the reference arbitrary.
fn start_at_zero(editor: &mut Editor, variable: &mut Instruction) {
    if variable.operands.len() == 1
        && let Some(ty) = variable.result_type.and_then(|pointer| editor.pointee(pointer))
    {
        variable.operands.push(Operand::IdRef(editor.zero(ty)));
    }
}

/// HLSL copies each argument in and out. dxc passes the variable itself, which the function may also
/// reach through another parameter or as a global.
fn copy_arguments(editor: &mut Editor, mut call: Instruction, is_method: bool) {
    let mut copies = Vec::new();
    // A method's object is a true reference.
    for operand in &mut call.operands[1 + usize::from(is_method)..] {
        let argument = id(operand);
        let is_copy = editor.name_of(argument).starts_with("param.var.");
        if let Some(ty) = editor.pointee(editor.type_of(argument)).filter(|_| !is_copy) {
            let class = Operand::StorageClass(StorageClass::Function);
            let pointer =
                editor.global(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(ty)]);
            let (copy, variable) = editor.make(Op::Variable, Some(pointer), vec![class]);
            editor.block.push(variable);
            let value = editor.emit(Op::Load, ty, &[argument]);
            editor.store(copy, value);
            *operand = Operand::IdRef(copy);
            copies.push((argument, copy, ty));
        }
    }
    editor.block.push(call);
    for (argument, copy, ty) in copies {
        let value = editor.emit(Op::Load, ty, &[copy]);
        editor.store(argument, value);
    }
}

fn turn_into(instruction: &mut Instruction, op: Op, operands: Option<Vec<Operand>>) {
    let operands = operands.unwrap_or_else(|| std::mem::take(&mut instruction.operands));
    *instruction = Instruction::new(op, instruction.result_type, instruction.result_id, operands);
}

fn round_literals(editor: &mut Editor, source: &Source) {
    const SIGN: u32 = 1 << 31;
    for constant in &mut editor.module.types_global_values {
        let ty = constant.result_type.and_then(|ty| editor.globals.get(&ty));
        if ty.is_some_and(|ty| ty.class.opcode == Op::TypeFloat)
            && let [Operand::LiteralBit32(bits)] = &mut constant.operands[..]
            && let Some(nearest) = source.truncated.get(&(*bits & !SIGN))
        {
            *bits = (*bits & SIGN) | nearest;
        }
    }
}

/// The results that the next two instructions negate.
fn negated_twice(editor: &Editor) -> Vec<Option<Word>> {
    let blocks = editor.module.functions.iter().flat_map(|function| &function.blocks);
    blocks
        .flat_map(|block| block.instructions.windows(3))
        .filter(|three| three[1..].iter().all(|it| it.class.opcode == Op::FNegate))
        .map(|three| three[0].result_id)
        .collect()
}

/// A bit cast from a scalar integer to a float that no `asfloat` asked for is an enum's conversion.
fn convert_enum(editor: &Editor, cast: &mut Instruction) {
    let from = &editor.globals[&editor.type_of(id(&cast.operands[0]))];
    let to = cast.result_type.map(|ty| editor.globals[&ty].class.opcode);
    if from.class.opcode == Op::TypeInt && to == Some(Op::TypeFloat) {
        let is_signed = from.operands[1] == Operand::LiteralBit32(1);
        turn_into(cast, if is_signed { Op::ConvertSToF } else { Op::ConvertUToF }, None);
    }
}

/// In DXIL, `abs` leaves a `uint` as it is, and `pow(x, 2)` is `x * x` even for a negative x.
fn follow_dxil(editor: &Editor, twos: &[Word], call: &mut Instruction) {
    let is = |op: Glsl| call.operands[1] == Operand::LiteralExtInstInteger(op as u32);
    let x = call.operands[2].clone();
    let mut ty = &editor.globals[&editor.type_of(id(&x))];
    if ty.class.opcode == Op::TypeVector {
        ty = &editor.globals[&id(&ty.operands[0])];
    }
    if is(Glsl::SAbs) && ty.operands[1] == Operand::LiteralBit32(0) {
        turn_into(call, Op::CopyObject, Some(vec![x]));
    } else if is(Glsl::Pow) && is_two(editor, twos, &call.operands[3]) {
        turn_into(call, Op::FMul, Some(vec![x.clone(), x]));
    }
}

/// The globals whose only use, loads aside, is to be given a 2.
fn statics_that_stay_two(editor: &Editor) -> Vec<Word> {
    let code = || editor.module.functions.iter().flat_map(Function::all_inst_iter);
    let uses = |global: &Operand| {
        code().filter(|it| it.class.opcode != Op::Load && it.operands.contains(global)).count()
    };
    code()
        .filter(|it| it.class.opcode == Op::Store && is_two(editor, &[], &it.operands[1]))
        .filter(|it| {
            editor.globals.contains_key(&id(&it.operands[0])) && uses(&it.operands[0]) == 1
        })
        .map(|it| id(&it.operands[0]))
        .collect()
}

fn is_two(editor: &Editor, twos: &[Word], value: &Operand) -> bool {
    if let Some(load) = editor.made_by(id(value), Op::Load) {
        return twos.contains(&id(&load.operands[0]));
    }
    let constant = editor.globals.get(&id(value)).cloned();
    match constant.or_else(|| editor.made_by(id(value), Op::CompositeConstruct)) {
        Some(it) if it.class.opcode == Op::Constant => {
            it.operands == [Operand::LiteralBit32(2f32.to_bits())]
        }
        Some(it) if matches!(it.class.opcode, Op::ConstantComposite | Op::CompositeConstruct) => {
            it.operands.iter().all(|component| is_two(editor, twos, component))
        }
        _ => false,
    }
}

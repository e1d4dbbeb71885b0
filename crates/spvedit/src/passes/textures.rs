//! Makes textures and samplers values like any other, and each read of one a call of a stub.
//!
//! SPIRV-Cross treats them as names that it may substitute, cannot keep them in a struct, and writes
//! only the reads that its dialect has. So it is shown empty structs instead, and `lift` puts the
//! types and the reads back. A 1D texture becomes a 2D one of height 1.

use std::collections::HashMap;

use model::shard::{Role, TextureOp, TextureRead};
use model::{Opaque, Scalar, Shape, Texture};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, ImageOperands, Op, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &mut Roles) {
    let opaques = ir.globals_of(Op::TypeImage).chain(ir.globals_of(Op::TypeSampler));
    let opaques: Vec<Instruction> = opaques.cloned().collect();
    if opaques.is_empty() {
        return;
    }
    let types = ir.module.all_inst_iter().map(|value| (value.id(), value.ty())).collect();
    let mut reads = ReadRewriter { roles, types, sampled: HashMap::new(), code: Vec::new() };
    ir.edit_functions(|ir, function| {
        if !reads.roles.has_code(ir::id_of(function)) {
            return;
        }
        ir::rewrite(function, |old, code| {
            reads.replace(ir, old);
            code.append(&mut reads.code);
        });
    });
    for ty in opaques {
        roles.opaques.insert(ty.id(), describe(ir, &ty));
        ir.make_empty_struct(ty.id());
    }
}

fn describe(ir: &Ir, ty: &Instruction) -> Opaque {
    let shape = match ty.operands.get(1) {
        None => return Opaque::Sampler { compares: false },
        Some(Operand::Dim(Dim::Dim3D)) => Shape::D3,
        Some(Operand::Dim(Dim::DimCube)) => Shape::Cube,
        Some(_) if ty.word(3) == 1 => Shape::D2Array,
        Some(_) => Shape::D2,
    };
    let texel = ir.describe(ty.word(0)).scalar().unwrap_or(Scalar::Float);
    Opaque::Texture(Texture { shape, texel })
}

struct ReadRewriter<'r> {
    roles: &'r mut Roles,
    /// The type of every value.
    types: HashMap<Word, Word>,
    /// The texture and the sampler that each `OpSampledImage` joins.
    sampled: HashMap<Word, [Word; 2]>,
    /// The instructions that take the place of the one that is being replaced.
    code: Vec<Instruction>,
}

impl ReadRewriter<'_> {
    fn replace(&mut self, ir: &mut Ir, old: Instruction) {
        use TextureOp::{Gather, Levels, Load, Sample};
        let (kind, compares) = match old.class.opcode {
            Op::SampledImage => {
                self.sampled.insert(old.id(), [old.word(0), old.word(1)]);
                return;
            }
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => (Sample, false),
            Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod => (Sample, true),
            Op::ImageGather => (Gather, false),
            Op::ImageDrefGather => (Gather, true),
            Op::ImageFetch => (Load, false),
            Op::ImageQuerySizeLod => return self.size(ir, &old),
            Op::ImageQueryLevels => {
                let read = TextureRead { kind: Levels, ..Default::default() };
                let operands = self.call(ir, read, old.ty(), &[old.word(0)]);
                return self.code.push(ir::instead_of(&old, Op::FunctionCall, operands));
            }
            _ => return self.code.push(old),
        };
        let mut arguments =
            self.sampled.get(&old.word(0)).map_or(vec![old.word(0)], |pair| pair.to_vec());
        let is_flat = self.is_flat(ir, arguments[0]);
        let widen = |reads: &mut ReadRewriter, ir: &mut Ir, value: Word, y: f32| match is_flat {
            true => reads.with_y(ir, value, y),
            false => value,
        };
        let coordinate = self.signed(ir, old.word(1));
        arguments.push(widen(self, ir, coordinate, 0.5));
        let fixed = 2 + usize::from(compares || kind == Gather);
        if fixed == 3 {
            arguments.push(self.signed(ir, old.word(2)));
        }

        let mask = match old.operands.get(fixed) {
            Some(Operand::ImageOperands(mask)) => *mask,
            _ => ImageOperands::NONE,
        };
        let read = TextureRead {
            kind,
            compares,
            has_bias: mask.contains(ImageOperands::BIAS),
            has_level: mask.contains(ImageOperands::LOD),
            has_gradients: mask.contains(ImageOperands::GRAD),
            has_offset: mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSET),
        };
        let scalars = usize::from(read.has_bias || read.has_level);
        for index in fixed + 1..old.operands.len() {
            let value = self.signed(ir, old.word(index));
            let is_scalar = index <= fixed + scalars;
            arguments.push(if is_scalar { value } else { widen(self, ir, value, 0.0) });
        }
        let operands = self.call(ir, read, old.ty(), &arguments);
        self.code.push(ir::instead_of(&old, Op::FunctionCall, operands));
    }

    /// Replaces a query of a texture's size. For a 1D texture the stub's result has a height, which is dropped.
    fn size(&mut self, ir: &mut Ir, old: &Instruction) {
        let is_flat = self.is_flat(ir, old.word(0));
        let width = ir.describe(old.ty()).width().unwrap_or(1);
        let arguments = [old.word(0), self.signed(ir, old.word(1))];
        let read = TextureRead { kind: TextureOp::Size, has_level: true, ..Default::default() };
        let ty = vector(ir, Scalar::Uint, width + u8::from(is_flat));
        let operands = self.call(ir, read, ty, &arguments);
        let (opcode, operands) = if is_flat {
            let size = self.add(ir, Op::FunctionCall, ty, operands);
            let kept = [0, 2].into_iter().take(width.into());
            let parts: Vec<Word> = kept.map(|index| self.component(ir, size, index)).collect();
            (Op::CopyObject, ir::ids([self.construct(ir, &parts)]))
        } else {
            (Op::FunctionCall, operands)
        };
        self.code.push(ir::instead_of(old, opcode, operands));
    }

    /// Returns the operands of an `OpFunctionCall` of the stub for a read whose result has the type `ty`.
    fn call(&mut self, ir: &mut Ir, read: TextureRead, ty: Word, given: &[Word]) -> Vec<Operand> {
        let parameters = given.iter().map(|argument| self.types[argument]);
        let signature: Vec<Word> = [ty].into_iter().chain(parameters).collect();
        let stub = self.roles.stub(ir, Role::Texture(read), &signature);
        ir::ids([&[stub], given].concat())
    }

    fn is_flat(&self, ir: &Ir, texture: Word) -> bool {
        ir.global(self.types[&texture]).is_some_and(|ty| ty.operands[1] == Operand::Dim(Dim::Dim1D))
    }

    fn add(&mut self, ir: &mut Ir, opcode: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let value = ir.value(opcode, ty, operands);
        let id = value.id();
        self.types.insert(id, ty);
        self.code.push(value);
        id
    }

    fn shape(&self, ir: &Ir, value: Word) -> (Scalar, u8) {
        let ty = ir.describe(self.types[&value]);
        (ty.scalar().unwrap_or(Scalar::Float), ty.width().unwrap_or(1))
    }

    fn signed(&mut self, ir: &mut Ir, value: Word) -> Word {
        let (Scalar::Uint, width) = self.shape(ir, value) else { return value };
        let ty = vector(ir, Scalar::Int, width);
        self.add(ir, Op::Bitcast, ty, ir::ids([value]))
    }

    fn component(&mut self, ir: &mut Ir, value: Word, index: u32) -> Word {
        let (scalar, 2..) = self.shape(ir, value) else { return value };
        let ty = vector(ir, scalar, 1);
        self.add(ir, Op::CompositeExtract, ty, vec![Operand::IdRef(value), index.into()])
    }

    fn construct(&mut self, ir: &mut Ir, parts: &[Word]) -> Word {
        let [first, _, ..] = *parts else { return parts[0] };
        let (scalar, _) = self.shape(ir, first);
        let ty = vector(ir, scalar, parts.len() as u8);
        self.add(ir, Op::CompositeConstruct, ty, ir::ids(parts.iter().copied()))
    }

    /// Makes a 1D coordinate, gradient or offset 2D, by inserting `y`, or 0 if its components are integers.
    fn with_y(&mut self, ir: &mut Ir, value: Word, y: f32) -> Word {
        let (scalar, width) = self.shape(ir, value);
        let ty = vector(ir, scalar, 1);
        let bits = if scalar == Scalar::Float { y.to_bits() } else { 0 };
        let mut parts: Vec<Word> =
            (0..width.into()).map(|index| self.component(ir, value, index)).collect();
        parts.insert(1, ir.intern(Op::Constant, Some(ty), vec![Operand::LiteralBit32(bits)]));
        self.construct(ir, &parts)
    }
}

/// The id of a vector type, or of the scalar type if the width is 1.
fn vector(ir: &mut Ir, scalar: Scalar, width: u8) -> Word {
    let (bits, is_signed) = (Operand::LiteralBit32(32), u32::from(scalar == Scalar::Int));
    let component = match scalar {
        Scalar::Float => ir.intern(Op::TypeFloat, None, vec![bits]),
        _ => ir.intern(Op::TypeInt, None, vec![bits, is_signed.into()]),
    };
    if width == 1 {
        return component;
    }
    ir.intern(Op::TypeVector, None, vec![Operand::IdRef(component), u32::from(width).into()])
}

//! Does what Direct3D's runtime does between two shaders: it joins their inputs and outputs by semantic.

use model::semantic::Semantic;
use registry::Program;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use crate::harness::Fault;
use crate::plan::SIZE;
use crate::reference::edit::{Editor, id};

/// A render target that the pixel function writes.
pub struct RenderTarget {
    pub location: usize,
    pub components: usize,
}

/// An input or an output that is no system value.
struct SignatureElement {
    variable: Word,
    /// The semantic of the first register.
    semantic: Semantic,
    location: u32,
    registers: u32,
    /// The type of one register.
    ty: Word,
}

pub fn connect(
    vertex: &mut Editor,
    pixel: &mut Editor,
    program: &Program,
) -> Result<Vec<RenderTarget>, Fault> {
    for input in elements(vertex, StorageClass::Input) {
        let is_meant = |port: &&registry::Port| Semantic::new(&port.semantic) == input.semantic;
        let location = program.attributes.iter().find(is_meant).and_then(|port| port.location);
        let unlisted =
            format!("its HLSL takes {}, which the registry does not list", input.semantic);
        place(vertex, &input, location.ok_or(Fault::Unchecked(unlisted))?);
    }
    // SwiftShader lacks these two, and both are zero in every draw.
    for first in [BuiltIn::BaseVertex, BuiltIn::BaseInstance] {
        if let Some(variable) = vertex.system_variable(first) {
            compute_input(vertex, variable, |editor, ty| editor.zero(ty));
            vertex.remove(variable);
        }
    }

    let (mut outputs, mut free) = (elements(vertex, StorageClass::Output), 0);
    let is_old_position = |it: &SignatureElement| it.semantic == Semantic::new("POSITION");
    if let (None, Some(index)) =
        (vertex.system_variable(BuiltIn::Position), outputs.iter().position(is_old_position))
    {
        let variable = outputs.remove(index).variable;
        vertex.undecorate(variable);
        vertex.decorate(variable, Decoration::BuiltIn, BuiltIn::Position);
    }
    for output in &mut outputs {
        (output.location, free) = (free, free + output.registers);
        place(vertex, output, output.location);
    }
    for input in elements(pixel, StorageClass::Input) {
        let mut namesakes = outputs.iter().filter(|it| it.semantic.name == input.semantic.name);
        let location = namesakes.find_map(|output| {
            let offset = input.semantic.index.checked_sub(output.semantic.index)?;
            (offset < output.registers).then_some(output.location + offset)
        });
        match (location, input.semantic.name.as_str()) {
            (_, "VFACE") => old_face(pixel, &input),
            (_, "VPOS") | (None, "POSITION") => old_position(pixel, &input),
            (Some(location), _) => place(pixel, &input, location),
            (None, _) => {
                return Err(Fault::Unchecked(format!("its HLSL writes no {}", input.semantic)));
            }
        }
    }
    [&mut *vertex, &mut *pixel].into_iter().for_each(start_outputs_at_zero);

    let targets = elements(pixel, StorageClass::Output).into_iter().flat_map(|output| {
        let components = pixel.words_in(output.ty) as usize;
        (0..output.registers)
            .map(move |row| RenderTarget { location: (output.location + row) as usize, components })
    });
    Ok(targets.collect())
}

/// Makes up for a picture that is drawn upside down.
pub fn count_y_from_the_top(pixel: &mut Editor) {
    if let Some(position) = pixel.system_variable(BuiltIn::FragCoord) {
        compute_input(pixel, position, |editor, _| {
            edit_component(editor, position, 1, |editor, [_, y, ..]| {
                let (height, float) = (editor.real(SIZE as f32), editor.float());
                editor.emit(Op::FSub, float, &[height, y])
            })
        });
    }
    pixel.rewrite(|editor, instruction| match instruction.class.opcode {
        op @ (Op::DPdy | Op::DPdyCoarse | Op::DPdyFine) => {
            let operand = id(&instruction.operands[0]);
            let upward = editor.emit(op, editor.type_of(operand), &[operand]);
            editor.replace(&instruction, Op::FNegate, &[upward]);
        }
        _ => editor.block.push(instruction),
    });
}

/// Takes a clip depth from -w to w, as GL does.
pub fn clip_depth_as_gl(vertex: &mut Editor) {
    let Some(position) = vertex.system_variable(BuiltIn::Position) else { return };
    vertex.before_each(|editor, instruction| {
        if instruction.class.opcode == Op::Return && editor.function == editor.main() {
            let moved = edit_component(editor, position, 2, |editor, [.., z, w]| {
                let (half, float) = (editor.real(0.5), editor.float());
                let sum = editor.emit(Op::FAdd, float, &[z, w]);
                editor.emit(Op::FMul, float, &[sum, half])
            });
            editor.store(position, moved);
        }
    });
}

/// The converter names a variable for its semantic, with any index but 0 after an underscore.
fn elements(editor: &Editor, class: StorageClass) -> Vec<SignatureElement> {
    let element = |decoration: &Instruction| {
        let variable = id(&decoration.operands[0]);
        let [_, Operand::Decoration(Decoration::Location), Operand::LiteralBit32(location)] =
            decoration.operands[..]
        else {
            return None;
        };
        let (name, whole) = (editor.name_of(variable), &editor.globals[&editor.type_in(variable)]);
        // dxc keeps Direct3D 9's `TEXCOORD0_centroid` as one name.
        let name = name.to_uppercase().replace("_CENTROID", "");
        let indexed = name.rsplit_once('_').filter(|(_, index)| index.parse::<u32>().is_ok());
        let semantic =
            Semantic::new(&indexed.map_or(name.clone(), |(name, at)| format!("{name}{at}")));
        let (ty, registers) = match whole.class.opcode {
            Op::TypeArray => (id(&whole.operands[0]), editor.value_of(id(&whole.operands[1]))?),
            _ => (whole.result_id?, 1),
        };
        let is_meant = editor.class_of(variable) == Some(class);
        is_meant.then_some(SignatureElement { variable, semantic, location, registers, ty })
    };
    editor.module.annotations.iter().filter_map(element).collect()
}

/// Gives an element whole registers from `location` on, where dxc may have packed several into one.
fn place(editor: &mut Editor, element: &SignatureElement, location: u32) {
    editor.decorate(element.variable, Decoration::Location, location);
    editor.decorate(element.variable, Decoration::Component, 0u32);
}

/// `VFACE` is 1 for a front face, and -1 for a back face.
fn old_face(pixel: &mut Editor, input: &SignatureElement) {
    let bool = pixel.bool();
    let facing = system_input(pixel, BuiltIn::FrontFacing, bool);
    compute_input(pixel, input.variable, |editor, ty| {
        let is_front = editor.load(facing);
        let [front, back] = match ty == editor.float() {
            true => [1.0, -1.0].map(|value| editor.real(value)),
            false => [1, 0].map(|value| editor.number(value)),
        };
        editor.emit(Op::Select, ty, &[is_front, front, back])
    });
    pixel.remove(input.variable);
}

/// dxc takes `VPOS` for `SV_Position`, whose w is the reciprocal of Vulkan's.
fn old_position(pixel: &mut Editor, input: &SignatureElement) {
    let float = pixel.float();
    let vector = pixel.vector(float, 4);
    let position = system_input(pixel, BuiltIn::FragCoord, vector);
    compute_input(pixel, input.variable, |editor, ty| {
        let whole = edit_component(editor, position, 3, |editor, [.., w]| {
            let one = editor.real(1.0);
            editor.emit(Op::FDiv, float, &[one, w])
        });
        let taken: Vec<Word> =
            (0..editor.words_in(ty)).map(|at| editor.extract(float, whole, at)).collect();
        editor.emit(if ty == float { Op::CopyObject } else { Op::CompositeConstruct }, ty, &taken)
    });
    pixel.remove(input.variable);
}

/// The browser starts what the HLSL leaves unwritten at zero.
fn start_outputs_at_zero(editor: &mut Editor) {
    let outputs = editor.variables_in(StorageClass::Output);
    editor.prepend(|editor| {
        for output in outputs {
            let zero = editor.zero(editor.type_in(output));
            editor.store(output, zero);
        }
    });
}

/// Loads a variable of four floats, with one of them replaced.
fn edit_component(
    editor: &mut Editor,
    variable: Word,
    index: usize,
    value: impl Fn(&mut Editor, [Word; 4]) -> Word,
) -> Word {
    let (whole, float) = (editor.load(variable), editor.float());
    let mut parts = [0, 1, 2, 3].map(|at| editor.extract(float, whole, at));
    parts[index] = value(editor, parts);
    editor.emit(Op::CompositeConstruct, editor.type_of(whole), &parts)
}

/// Makes the code read a variable in place of an input. `value` is given its type, and sets it first.
fn compute_input(editor: &mut Editor, input: Word, value: impl Fn(&mut Editor, Word) -> Word) {
    let ty = editor.type_in(input);
    let variable = editor.variable(StorageClass::Private, ty);
    editor.redirect(input, variable);
    editor.prepend(|editor| {
        let first = value(editor, ty);
        editor.store(variable, first);
    });
}

fn system_input(editor: &mut Editor, builtin: BuiltIn, ty: Word) -> Word {
    editor.system_variable(builtin).unwrap_or_else(|| editor.add_input(builtin, ty))
}

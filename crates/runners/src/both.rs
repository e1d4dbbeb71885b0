//! Runs WGSL on both of its compilers, since each rejects or breaks things that the other takes:
//! on Tint in Chromium, and on naga, whose SPIR-V goes to the Vulkan driver.

use std::collections::{BTreeSet, HashSet};

use naga::common::wgsl::TypeContext;
use naga::valid::ModuleInfo;
use naga::{AddressSpace, ImageClass, ImageDimension, ResourceBinding, Statement, TypeInner};

use crate::gpu::{Bound, INPUT, Resource, Sampler, Shape, Texel, Texture};
use crate::naga_spirv::{BUFFERS, parse, to_spirv};
use crate::{Log, Runners};

/// The textures and samplers that are passed as arguments are bound from here on, in group 0.
const FIRST_ARGUMENT: usize = 900;

/// A fragment shader that runs one of several pieces of code, as its input chooses.
pub struct Shader {
    declarations: String,
    pieces: Vec<String>,
}

/// The pieces that together call every function of a library.
pub struct Everything {
    /// The piece that calls the functions that have no loop.
    pub straight: usize,
    /// The piece that calls the other functions, which may never end, since their arguments are zeros.
    pub looping: usize,
}

impl Shader {
    pub fn new(library: &str) -> Shader {
        Shader { declarations: library.to_owned(), pieces: Vec::new() }
    }

    /// Adds statements, and gives the number that chooses them. They may `return` a `vec4u`, and read
    /// `shaderport_position` and `shaderport_zero`, which is a 0.0 that no compiler can fold.
    pub fn add(&mut self, statements: String) -> usize {
        self.pieces.push(statements);
        self.pieces.len() - 1
    }

    /// Adds a call of each function that no other calls, unless `is_called` says that a piece does.
    /// Functions that need a kernel's memory are left out, since a fragment shader has none.
    pub fn call_everything(&mut self, is_called: impl Fn(&str) -> bool) -> Result<Everything, Log> {
        let (module, info) = parse(&self.declarations)?;
        let (mut called, mut looping) = (HashSet::new(), HashSet::new());
        // A callee comes before its callers.
        for (handle, function) in module.functions.iter() {
            visit(&function.body, &mut |statement| match statement {
                Statement::Loop { .. } => _ = looping.insert(handle),
                Statement::Call { function: callee, .. } => {
                    called.insert(*callee);
                    looping.extend(looping.contains(callee).then_some(handle));
                }
                _ => {}
            });
        }
        let (mut pieces, mut passed) = ([String::new(), String::new()], Vec::new());
        for (handle, function) in module.functions.iter().filter(|(it, _)| !called.contains(it)) {
            let name = function.name.as_deref().unwrap_or_default();
            let mut used =
                module.global_variables.iter().filter(|(it, _)| !info[handle][*it].is_empty());
            let needs_kernel = used.any(|(_, global)| {
                global.space != AddressSpace::Private && blank(&module, global).is_none()
            });
            if is_called(name) || needs_kernel {
                continue;
            }
            let (mut locals, mut arguments) = (String::new(), Vec::new());
            for (number, argument) in function.arguments.iter().enumerate() {
                let spell = |ty| module.to_ctx().type_to_string(ty);
                let (ty, reference) = match module.types[argument.ty].inner {
                    TypeInner::Image { .. } | TypeInner::Sampler { .. } => {
                        let known = passed.iter().position(|ty| *ty == spell(argument.ty));
                        arguments.push(format!("shaderport_{}", known.unwrap_or(passed.len())));
                        passed.extend(known.is_none().then(|| spell(argument.ty)));
                        continue;
                    }
                    TypeInner::Pointer { base, .. } => (base, "&"),
                    _ => (argument.ty, ""),
                };
                locals += &format!("var shaderport_local_{number}: {}; ", spell(ty));
                arguments.push(format!("{reference}shaderport_local_{number}"));
            }
            let result = if function.result.is_some() { "_ = " } else { "" };
            pieces[usize::from(looping.contains(&handle))] +=
                &format!("{{ {locals}{result}{name}({}); }}\n", arguments.join(", "));
        }
        for (number, ty) in passed.iter().enumerate() {
            let binding = FIRST_ARGUMENT + number;
            self.declarations +=
                &format!("\n@group(0) @binding({binding}) var shaderport_{number}: {ty};");
        }
        let [straight, looping] = pieces.map(|piece| self.add(piece));
        Ok(Everything { straight, looping })
    }

    /// Makes a pipeline of all the pieces on each compiler, and runs the chosen ones. `judge` gets the
    /// compiler's name, the piece and its result, which is zeros where it discards. What the shader
    /// uses and is not `given` is bound to zeros.
    pub fn run(
        &self,
        runners: &Runners,
        given: &[Bound],
        chosen: &[usize],
        mut judge: impl FnMut(&str, usize, &[u32]) -> Result<(), Log>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (mut module, info) = parse(&self.text(&format!(
            "@group(0) @binding({}) var<storage, read_write> shaderport_output: vec4u;
             @fragment fn shaderport_main(@builtin(position) place: vec4f) {{
                 let result = shaderport_choose(place);
                 if place.x + place.y < 1.5 {{ shaderport_output = result; }}
             }}",
            BUFFERS[1]
        )))?;
        let bindings = used_bindings(&module, &info, given);

        let mut gpu = runners.gpu()?;
        let text = self.text(
            "@fragment fn shaderport_main(@builtin(position) place: vec4f) -> @location(0) vec4u {
                 return shaderport_choose(place);
             }",
        );
        gpu.load(&text, &bindings)?.map_err(|log| format!("Tint rejects it:\n{log}"))?;
        for &piece in chosen {
            judge("Tint", piece, &gpu.run(&[piece as u32, 0], 1)?)?;
        }
        drop(gpu);

        let last = module.entry_points.len() - 1;
        let spirv = to_spirv(&mut module, &info, last, &bindings)?;
        let mut vulkan = runners.vulkan()?;
        vulkan.load(&spirv, bindings.into_iter().map(|binding| binding.resource).collect())?;
        for &piece in chosen {
            judge("naga", piece, &vulkan.run([2, 2], &[piece as u32, 0], 4)?)?;
        }
        Ok(())
    }

    fn text(&self, entry: &str) -> String {
        let mut text = format!(
            "{}\n{INPUT} shaderport_input: array<u32>;
             fn shaderport_choose(shaderport_position: vec4f) -> vec4u {{
                 let shaderport_zero = f32(shaderport_input[1]);\n",
            self.declarations
        );
        for (number, piece) in self.pieces.iter().enumerate() {
            text += &format!("if shaderport_input[0] == {number} {{\n{piece}\n}}\n");
        }
        text + "return vec4u();\n}\n" + entry
    }
}

fn visit(block: &naga::Block, visitor: &mut dyn FnMut(&Statement)) {
    for statement in block {
        visitor(statement);
        match statement {
            Statement::Block(inner) => visit(inner, visitor),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                visit(first, visitor);
                visit(second, visitor);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|it| visit(&it.body, visitor)),
            _ => {}
        }
    }
}

/// Returns the uniforms, textures and samplers that the last entry point reaches.
fn used_bindings(module: &naga::Module, info: &ModuleInfo, given: &[Bound]) -> Vec<Bound> {
    let (uses, mut seen) = (info.get_entry_point(module.entry_points.len() - 1), BTreeSet::new());
    let mut bindings = Vec::new();
    for (_, global) in module.global_variables.iter().filter(|(it, _)| !uses[*it].is_empty()) {
        if let Some(ResourceBinding { group, binding }) = global.binding
            && let Some(resource) = blank(module, global)
            && seen.insert((group, binding))
        {
            let own = given.iter().find(|it| (it.group, it.binding) == (group, binding));
            bindings.push(own.cloned().unwrap_or(Bound { group, binding, resource }));
        }
    }
    bindings
}

/// Returns zeros for a global, or None if it is not a uniform, a sampler or a texture that is only read.
fn blank(module: &naga::Module, global: &naga::GlobalVariable) -> Option<Resource> {
    Some(match module.types[global.ty].inner {
        ref ty if global.space == AddressSpace::Uniform => {
            Resource::Uniforms(vec![0; ty.size(module.to_ctx()).next_multiple_of(16) as usize / 4])
        }
        TypeInner::Sampler { comparison } => {
            Resource::Sampler(Sampler { compares: comparison, ..Sampler::default() })
        }
        TypeInner::Image { dim, arrayed, class } => {
            let (shape, slices) = match (dim, arrayed) {
                (ImageDimension::D3, _) => (Shape::Volume, 1),
                (ImageDimension::Cube, _) => (Shape::Cube, 6),
                (_, true) => (Shape::Layers, 1),
                (_, false) => (Shape::Flat, 1),
            };
            let texel = match class {
                ImageClass::Sampled { kind: naga::ScalarKind::Sint, .. } => Texel::Int,
                ImageClass::Sampled { kind: naga::ScalarKind::Uint, .. } => Texel::Uint,
                ImageClass::Sampled { .. } => Texel::Float,
                ImageClass::Depth { .. } => Texel::Depth,
                ImageClass::Storage { .. } | ImageClass::External => return None,
            };
            Resource::Texture(Texture::blank(shape, texel, [1, 1, slices]))
        }
        _ => return None,
    })
}

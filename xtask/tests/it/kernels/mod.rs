//! Kernels, dispatched on Tint with the bindings that the registry describes. The build has already
//! had naga validate each.

mod cases;
mod library;
mod million;
mod verified;

use registry::{Library, Uniform};
use runners::gpu::{Bound, Dispatch, Gpu, Resource, Shape, Texel, Texture};
use runners::memory::{Memory, MemoryForm};

use crate::support::Project;

/// A library's WGSL with its registry.
struct Built {
    code: String,
    library: Library,
}

/// What a test binds to one variable.
#[derive(Default)]
struct Contents {
    words: Vec<u32>,
    /// A texture's format and size.
    image: Option<(String, [u32; 3])>,
}

impl Built {
    /// Reads what `shaderport wgsl out` has written.
    fn of(project: &Project) -> Built {
        let library =
            Library::from_json(&project.read("out/registry.json"), wgsl::DIALECT).unwrap();
        Built { code: project.read(&format!("out/{}", library.parts[0].file)), library }
    }

    /// The uniforms at a binding: one resource, or the members of a buffer.
    fn at(&self, number: u32) -> Vec<&Uniform> {
        let is_there = |it: &&Uniform| it.binding.as_ref().is_some_and(|it| it.binding == number);
        self.library.uniforms.iter().filter(is_there).collect()
    }

    /// Dispatches each kernel with that many groups. Returns each variable's name and its words afterwards.
    fn run(
        &self,
        device: &mut Gpu,
        dispatches: &[(&str, [u32; 3])],
        contents: impl Fn(&str, &[&Uniform]) -> Contents,
    ) -> Result<Vec<(String, Vec<u32>)>, String> {
        let (mut names, mut bindings, mut described) = (Vec::new(), Vec::new(), Vec::new());
        for &(name, groups) in dispatches {
            let kernel = self.library.kernels.iter().find(|kernel| kernel.target_name == name);
            let mut used = Vec::new();
            for bound in &kernel.ok_or(format!("the registry has no kernel {name}"))?.bindings {
                if !names.contains(&bound.target_name) {
                    let uniforms = self.at(bound.binding);
                    let resource = resource(uniforms[0], contents(&bound.target_name, &uniforms));
                    bindings.push(Bound { group: bound.group, binding: bound.binding, resource });
                    names.push(bound.target_name.clone());
                }
                used.extend(names.iter().position(|known| *known == bound.target_name));
            }
            described.push(Dispatch { kernel: name.to_owned(), groups, bindings: used });
        }
        device.load_kernels(&self.code).unwrap()?;
        let results = device.dispatch(&bindings, &described).unwrap()?;
        Ok(names.into_iter().zip(results).collect())
    }
}

fn resource(uniform: &Uniform, Contents { mut words, image }: Contents) -> Resource {
    let Some(memory) = &uniform.memory else {
        let Some((_, size)) = image else {
            words.resize(words.len().next_multiple_of(4), 0);
            return Resource::Uniforms(words);
        };
        let (shape, texel, levels) = (Shape::Flat, Texel::Float, vec![words]);
        return Resource::Texture(Texture { shape, texel, is_line: false, size, levels });
    };
    assert_eq!(memory.format.as_ref(), image.as_ref().map(|it| &it.0), "{}", uniform.hlsl_name);
    let access = memory.access;
    let form =
        |(format, size)| MemoryForm::Image { format, shape: Shape::Flat, is_line: false, size };
    Resource::Memory(Memory { form: image.map_or(MemoryForm::Buffer, form), access, words })
}

//! Kernels, dispatched on Tint with the bindings that the registry describes. The build has already
//! had naga validate each.

mod cases;
mod library;
mod million;

use registry::{Library, MemoryAccess, Uniform};
use runners::compute::{Binding, Compute, Dispatch, Resource};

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
        device: &mut Compute,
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
                    let (resource, words) =
                        resource(uniforms[0], contents(&bound.target_name, &uniforms));
                    bindings.push(Binding {
                        group: bound.group,
                        binding: bound.binding,
                        resource,
                        words,
                    });
                    names.push(bound.target_name.clone());
                }
                used.extend(names.iter().position(|known| *known == bound.target_name));
            }
            described.push(Dispatch { kernel: name.to_owned(), groups, bindings: used });
        }
        let results = device.run(&self.code, &bindings, &described).unwrap()?;
        Ok(names.into_iter().zip(results).collect())
    }
}

fn resource(uniform: &Uniform, Contents { mut words, image }: Contents) -> (Resource, Vec<u32>) {
    let spelled = wgsl::DIALECT.spell(&uniform.ty);
    let shape = spelled.trim_start_matches("texture_").trim_start_matches("storage_");
    let dimension = shape.split('<').next().unwrap().replace('_', "-");
    let resource = match (&uniform.memory, image) {
        (Some(memory), Some((format, size))) => {
            assert_eq!(
                memory.format.as_ref(),
                Some(&format),
                "the format of {}",
                uniform.hlsl_name
            );
            let access = match memory.access {
                MemoryAccess::Read => "read-only",
                MemoryAccess::Write => "write-only",
                MemoryAccess::ReadWrite => "read-write",
            };
            Resource::StorageTexture { format, dimension, size, access: access.to_owned() }
        }
        (None, Some((format, size))) => Resource::Texture {
            format,
            dimension,
            size,
            sample_type: "unfilterable-float".to_owned(),
        },
        (Some(memory), None) if memory.access == MemoryAccess::Read => {
            Resource::Buffer { usage: "read-only-storage".to_owned() }
        }
        (Some(_), None) => Resource::Buffer { usage: "storage".to_owned() },
        (None, None) => {
            words.resize(words.len().next_multiple_of(4), 0);
            Resource::Buffer { usage: "uniform".to_owned() }
        }
    };
    (resource, words)
}

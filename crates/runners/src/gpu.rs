//! Shaders on a WebGPU device, whose compiler is Tint. `gpu.js` is the other half.

use std::collections::BTreeMap;
use std::time::Duration;

use model::MemoryAccess;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::drawing::{Drawing, Interface, Pictures};
use crate::memory::Memory;
use crate::tab::ScriptTab;
pub use crate::texture::{Shape, Texel, Texture};
use crate::words::encode;
use crate::{Compiled, Error, ROW};

/// What stands before the name of the `array<u32>` that holds the input of [`Gpu::run`]. Its binding is the last that
/// WebGPU allows, so that it meets none of a library's.
pub const INPUT: &str = "@group(0) @binding(999) var<storage>";

/// A resource at one of a module's bindings. The module need not use it.
#[derive(Clone, Debug, Serialize)]
pub struct Bound {
    pub group: u32,
    pub binding: u32,
    #[serde(flatten)]
    pub resource: Resource,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resource {
    /// The contents of a uniform buffer.
    Uniforms(#[serde(with = "crate::words")] Vec<u32>),
    Texture(Texture),
    Sampler(Sampler),
    /// A buffer or a writable texture, which only a kernel may have.
    Memory(Memory),
}

#[derive(Clone, Debug, Serialize)]
pub struct Dispatch {
    pub kernel: String,
    pub groups: [u32; 3],
    /// The indices of the bindings that the kernel's pipeline has.
    pub bindings: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    /// The sampler blends texels and levels. Otherwise it takes the nearest.
    pub is_linear: bool,
    /// The sampler clamps coordinates. Otherwise they repeat.
    pub clamps: bool,
    /// The sampler compares, and passes where the reference value is at most the depth.
    pub compares: bool,
}

impl Sampler {
    pub const LINEAR_CLAMP: Sampler = Sampler { is_linear: true, clamps: true, compares: false };
}

impl Resource {
    /// Returns the memory, if a kernel can write it.
    pub fn writable(&self) -> Option<&Memory> {
        match self {
            Resource::Memory(memory) if memory.access != MemoryAccess::Read => Some(memory),
            _ => None,
        }
    }
}

pub struct Gpu {
    tab: ScriptTab,
}

impl Gpu {
    pub fn start() -> Result<Gpu, Error> {
        let script = concat!(
            include_str!("gpu_drawing.js"),
            include_str!("gpu_kernels.js"),
            include_str!("gpu.js")
        );
        Ok(Gpu { tab: ScriptTab::start("WebGPU", script)? })
    }

    /// Sets how long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.tab.limit = limit;
    }

    /// Compiles a module, which needs no entry point.
    pub fn compile(&mut self, source: &str) -> Compiled {
        self.tab.compile("compileModule", json!([source]))
    }

    /// Makes the last `@fragment` function of a module, which returns a `vec4u`, the one that
    /// [`Gpu::run`] runs.
    pub fn load(&mut self, source: &str, bindings: &[Bound]) -> Compiled {
        self.tab.compile("loadModule", json!([source, bindings]))
    }

    /// Makes a vertex stage and a fragment stage the program that [`Gpu::draw`] draws with. Each is a
    /// module's text and the name of an entry point.
    pub fn link(
        &mut self,
        stages: [(&str, &str); 2],
        bindings: &[Bound],
        interface: &Interface,
    ) -> Compiled {
        let stages = stages.map(|(code, name)| json!({ "code": code, "entryPoint": name }));
        self.tab.compile("linkModules", json!([stages, bindings, interface.describe()]))
    }

    pub fn draw(&mut self, interface: &Interface, drawing: &Drawing) -> Result<Pictures, Error> {
        let words = self.tab.words("drawWithGpu", json!([interface.describe(), drawing]))?;
        Ok(drawing.pictures(&words, false))
    }

    /// Returns the first of these features and limits that the device does not offer.
    pub fn lacks(
        &mut self,
        features: &[String],
        limits: &BTreeMap<String, u32>,
    ) -> Result<Option<String>, Error> {
        Ok(self.tab.call("firstLacking", json!([features, limits]))?.as_str().map(str::to_owned))
    }

    /// Makes a module the one whose kernels [`Gpu::dispatch`] runs.
    pub fn load_kernels(&mut self, source: &str) -> Compiled {
        self.tab.compile("loadKernels", json!([source]))
    }

    /// Runs the dispatches in order. Returns the words of each binding that a kernel can write, and none
    /// for the others. The inner error is what WebGPU has against a kernel or its bindings.
    pub fn dispatch(
        &mut self,
        bindings: &[Bound],
        dispatches: &[Dispatch],
    ) -> Compiled<Vec<Vec<u32>>> {
        if let Err(log) = self.tab.compile("runKernels", json!([bindings, dispatches]))? {
            return Ok(Err(log));
        }
        let read = |(index, binding): (usize, &Bound)| match binding.resource.writable() {
            Some(_) => self.tab.words("readMemory", json!([index])),
            None => Ok(Vec::new()),
        };
        bindings.iter().enumerate().map(read).collect::<Result<_, _>>().map(Ok)
    }

    /// Replaces the contents of one of the loaded module's uniform buffers with as many words.
    pub fn set_uniforms(&mut self, group: u32, binding: u32, words: &[u32]) -> Result<(), Error> {
        self.tab.call("writeUniforms", json!([group, binding, encode(words)])).map(drop)
    }

    /// Draws at least `pixels` pixels, in rows of [`ROW`], and gives the four words of each.
    ///
    /// The array that the module declares with [`INPUT`] holds `input`.
    pub fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error> {
        self.tab.words("shadePixels", json!([encode(input), pixels, ROW]))
    }
}

//! Kernels on a WebGPU device, whose compiler is Tint. `compute.js` is the other half.
//!
//! The device has every feature and the highest limits that its adapter offers.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use crate::tab::{Tab, encode};
use crate::{Error, Log};

#[derive(Clone, Debug)]
pub struct Binding {
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
    /// A buffer's bytes, or a texture's rows without padding. A sampler has none.
    pub words: Vec<u32>,
}

/// Its texts are WebGPU's own, such as `read-only-storage`, `rgba32float` and `2d-array`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Resource {
    Buffer { usage: String },
    Texture { format: String, dimension: String, size: [u32; 3], sample_type: String },
    StorageTexture { format: String, dimension: String, size: [u32; 3], access: String },
    Sampler { filter: String },
}

#[derive(Clone, Debug, Serialize)]
pub struct Dispatch {
    pub kernel: String,
    pub groups: [u32; 3],
    /// The indices of the bindings that its pipeline has.
    pub bindings: Vec<usize>,
}

pub struct Compute {
    tab: Tab,
}

impl Compute {
    pub fn start() -> Result<Compute, Error> {
        Ok(Compute { tab: Tab::start("WebGPU", include_str!("compute.js"))? })
    }

    /// How long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.tab.limit = Some(limit);
    }

    /// Compiles a module, and makes no pipeline of it.
    pub fn compile(&mut self, source: &str) -> Result<Result<(), Log>, Error> {
        self.tab.compile("compileKernels", json!([source]))
    }

    /// Runs the dispatches in order. Returns the words that each binding holds afterwards, or what
    /// WebGPU has against the module or the bindings.
    pub fn run(
        &mut self,
        source: &str,
        bindings: &[Binding],
        dispatches: &[Dispatch],
    ) -> Result<Result<Vec<Vec<u32>>, Log>, Error> {
        let describe = |Binding { group, binding, resource, words }: &Binding| json!({ "group": group, "binding": binding, "resource": resource, "words": encode(words) });
        let described = Vec::from_iter(bindings.iter().map(describe));
        if let Err(log) = self.tab.compile("runKernels", json!([source, described, dispatches]))? {
            return Ok(Err(log));
        }
        let read = |index| self.tab.words("readBinding", json!([index]));
        (0..bindings.len()).map(read).collect::<Result<_, _>>().map(Ok)
    }
}

//! Dispatches a kernel, which is compiled as the entry point that it is.

mod bindings;
mod bounds;
mod escapes;
mod live;
mod log;
mod threads;

use fastrand::Rng;
use model::MemoryAccess;

use rspirv::binary::Assemble;

use super::edit::Editor;
use super::guard::{self, StatusGuard, Watch};
use super::interface::{self, Buffers};
use super::{Reference, Route, correct, driver_fault, loaders, shake};
use crate::harness::{Fault, Header, PATIENCE};
use crate::plan::{Kernel, Setup};
use crate::tokens::{edited, phrases};
use bindings::Bindings;
pub use log::{AccessKind, LoggedAccess};

/// One thread may take this many loop iterations.
const FUEL: u32 = 1 << 12;
/// In the input, the words of [`threads::order`] follow the [`Header`], and then the uniforms do.
const FIRST_UNIFORM: usize = Header::End as usize + threads::WORDS;

/// How one run of the reference departs from the plain one.
#[derive(Clone, Copy, Default)]
pub struct Variation {
    /// Chooses another order for the threads and the groups. Zero keeps the driver's order.
    pub order: u64,
    /// Chooses how floats are rounded, in a kernel that is loaded as shaken.
    pub shake: u32,
}

/// What one dispatch of the reference has left behind.
pub struct Aftermath {
    /// The words of each storage. A storage that cannot be written has none.
    pub memories: Vec<Vec<u32>>,
    /// What the threads did to memory, in the order in which they did it. It is None if the log overflowed.
    pub accesses: Option<Vec<LoggedAccess>>,
    /// Every thread ended its loops.
    pub has_ended: bool,
    /// A thread did something that has no defined result, such as to index outside an array.
    pub is_doubtful: bool,
    /// A thread met something that only Direct3D defines. It is noted only for a relaxed kernel.
    pub met_gap: bool,
}

/// The reference while it has a kernel loaded, which it can dispatch with any setup.
pub struct KernelSide<'s, 'a> {
    reference: &'s mut Reference<'a>,
    kernel: &'s Kernel<'a>,
    bindings: Bindings,
}

impl<'a> Reference<'a> {
    /// Compiles a kernel, given any of its setups as `example`. A shaken kernel logs no accesses.
    pub fn load_kernel<'s>(
        &'s mut self,
        kernel: &'s Kernel<'a>,
        example: &Setup,
        is_shaken: bool,
    ) -> Result<KernelSide<'s, 'a>, Fault> {
        let texts = self.texts;
        let around = loaders::around(texts, &kernel.values, FIRST_UNIFORM, true);
        let mut editor = self.compile_kernel(&around, &kernel.function.hlsl_name)?;
        interface::simplify_header(&mut editor);
        let bindings = Bindings::connect(&mut editor, texts, kernel)?;
        let (buffers, is_relaxed) =
            (Buffers::add(&mut editor), texts.job.is_relaxed(kernel.function));
        let guard = StatusGuard::new(&mut editor, Watch::Threads, is_relaxed);
        guard.apply(&mut editor, &buffers, |editor, it| log::write_status(editor, &buffers, it));
        self.correct(&mut editor, &guard, false);
        correct::clear_shared_memory(&mut editor);
        let thread = threads::renumber(&mut editor, &buffers, kernel.listed.needs.workgroup_size);
        if self.route == Route::Dxil {
            shake::remainders(&mut editor, &buffers, &guard);
            bounds::keep_far_indices_outside(&mut editor, &bindings.described(kernel));
            if is_shaken {
                shake::everything(&mut editor, &buffers);
            } else {
                let mut logged = bindings.described(kernel);
                logged.retain(|_, it| {
                    is_relaxed || example.memories[it.0].access != MemoryAccess::Read
                });
                log::apply(&mut editor, &buffers, thread, logged);
            }
        }
        bounds::check_atomics(&mut editor);
        threads::wait_at_fences(&mut editor);
        escapes::apply(&mut editor, &buffers);
        self.vulkan.set_limit(PATIENCE);
        let module = editor.finish().assemble();
        let resources = bindings.resources(kernel, example);
        self.vulkan.load_kernel(&module, resources.clone(), log::WORDS).map_err(driver_fault)?;
        // The driver compiles at the first dispatch.
        self.vulkan.dispatch([0; 3], &[0], resources).map_err(driver_fault)?;
        self.vulkan.set_limit(texts.job.limit);
        Ok(KernelSide { reference: self, kernel, bindings })
    }

    /// dxc takes the first function of an entry point's name, so a kernel with an overload gets another.
    fn compile_kernel(&self, around: &[String; 2], name: &str) -> Result<Editor, Fault> {
        let library = self.texts.job.library();
        let first = library.functions.iter().find(|it| it.hlsl_name == name);
        let first_is_plain = first.is_some_and(|it| library.kernel_of(it).is_none());
        let entry = if first_is_plain { self.texts.named("$kernel") } else { name.to_owned() };
        // The comment keeps the function among those that are needed.
        let around = [around[0].clone(), format!("{}// {name}\n", around[1])];
        self.compile(&around, ("cs_6_6", &entry), |source| {
            let heads = phrases(&source, ["]", "void", name]).into_iter();
            edited(&source, heads.map(|[.., name]| (name, entry.clone())).collect())
        })
    }
}

impl KernelSide<'_, '_> {
    pub fn dispatch(&mut self, setup: &Setup, variation: Variation) -> Result<Aftermath, Fault> {
        let KernelSide { reference, kernel, bindings } = self;
        let mut input = vec![0; Header::End as usize];
        (input[Header::Fuel as usize], input[Header::Shake as usize]) = (FUEL, variation.shake);
        let rng = (variation.order != 0).then(|| Rng::with_seed(variation.order));
        input.extend(threads::order(setup.groups, kernel.threads(), rng));
        input.extend(setup.uniforms.iter().flatten());
        let resources = bindings.resources(kernel, setup);
        let (output, written) =
            reference.vulkan.dispatch(setup.groups, &input, resources).map_err(driver_fault)?;
        let status = log::status(&output);
        Ok(Aftermath {
            memories: bindings.memories(kernel, setup, written),
            accesses: log::accesses(&output),
            has_ended: status & guard::DEFINED != 0,
            is_doubtful: status & guard::DOUBTFUL != 0,
            met_gap: status & !(guard::DEFINED | guard::DOUBTFUL) != 0,
        })
    }
}

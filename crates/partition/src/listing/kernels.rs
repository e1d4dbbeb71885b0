//! The registry's entry for each kernel.

use ir::{FunctionId, Id};
use registry::{Bound, Kernel};

use super::Lister;

impl Lister<'_> {
    /// Lists the kernels among `functions`, which has the id of each translated function in source order.
    pub(super) fn kernels(&self, functions: &[Option<FunctionId>]) -> Vec<Kernel> {
        functions.iter().filter_map(|&id| self.kernel(id?)).collect()
    }

    fn kernel(&self, id: FunctionId) -> Option<Kernel> {
        let (program, target) = (self.finished.program, self.finished.target);
        let needs = target.needs(program, id)?;
        let bound = |used: Id| {
            let global = used.global()?;
            let found =
                target.binding(program, global).filter(|_| !program.host.is_in_block(used))?;
            let target_name = program.module[global].name.clone();
            Some(Bound { target_name, group: found.group, binding: found.binding })
        };
        let mut bindings = Vec::from_iter(program.reach([id.into()]).into_iter().filter_map(bound));
        bindings.sort_by_key(|bound| bound.binding);
        Some(Kernel {
            hlsl_name: program.describe(id),
            target_name: program.module[id].name.clone(),
            part: self.part_name(Some(id.into()), 0),
            needs,
            bindings,
            defines: Vec::new(),
        })
    }
}

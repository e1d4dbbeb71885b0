//! Checks the manifest's `[verify]` table against the library.

use registry::{Kernel, Library};

use super::case::Case;
use super::kernel::{MOST_GROUPS, paths_of};
use crate::settings::{EVERY_FUNCTION, Settings, Tolerance, covers};

/// Refuses a setting that applies to nothing, which is a misspelling, or that makes no sense.
pub fn check(settings: &Settings, library: &Library, cases: &[Case]) -> Result<(), String> {
    for (name, Tolerance { within, reason }) in &settings.tolerances {
        let problem = if !library.functions.iter().any(|function| function.hlsl_name == *name) {
            "is not a function"
        } else if !(within.is_finite() && *within > 0.0) {
            "needs a `within` above zero"
        } else if reason.trim().is_empty() {
            "needs a reason"
        } else {
            continue;
        };
        return Err(format!("[verify.tolerances] names `{name}`, which {problem}"));
    }
    for (name, ranges) in &settings.ranges {
        let is_meant = |function: &str| name == EVERY_FUNCTION || name == function;
        let mut functions = library.functions.iter().filter(|f| is_meant(&f.hlsl_name));
        if functions.clone().next().is_none() {
            return Err(format!("[verify.ranges] names `{name}`, which is not a function"));
        }
        for key in ranges.keys() {
            let is_input = cases
                .iter()
                .filter(|case| is_meant(&case.function.hlsl_name))
                .any(|case| case.inputs.iter().any(|input| covers(key, &input.path)));
            // The parameters of a function that cannot be run are known by name only.
            let is_parameter = functions.clone().any(|function| {
                function.parameters.iter().any(|parameter| parameter.hlsl_name == *key)
            });
            let mut kernels = functions.clone().filter(|it| library.kernel_of(it).is_some());
            let is_supplied = kernels.any(|kernel| {
                library.uniforms_of(kernel).flat_map(paths_of).any(|path| covers(key, &path))
            });
            if !is_input && !is_parameter && !is_supplied {
                let owner = functions.next().filter(|_| name != EVERY_FUNCTION);
                let owner = owner.map_or("any function".into(), |f| format!("`{}`", f.signature));
                return Err(format!("[verify.ranges]: `{key}` is not an input of {owner}"));
            }
        }
    }
    check_kernels(settings, library)?;
    for case in cases {
        if let Some(input) = case.inputs.iter().find(|input| input.has_empty_range()) {
            return Err(format!(
                "[verify.ranges]: the range of `{}` in `{}` holds no {}",
                input.path,
                case.function.signature,
                input.scalar.name()
            ));
        }
    }
    Ok(())
}

fn check_kernels(settings: &Settings, library: &Library) -> Result<(), String> {
    for (name, extents) in &settings.kernels {
        let is_meant = |kernel: &&Kernel| name == EVERY_FUNCTION || *name == kernel.hlsl_name;
        if !library.kernels.iter().any(|kernel| is_meant(&kernel)) {
            return Err(format!("[verify.kernels] names `{name}`, which is not a kernel"));
        }
        if extents.groups.is_some_and(|it| it.0.iter().product::<u32>() > MOST_GROUPS) {
            return Err(format!("[verify.kernels]: `{name}` has more than {MOST_GROUPS} groups"));
        }
        let kernels = library.kernels.iter().filter(is_meant);
        let used = kernels.flat_map(|kernel| library.memories_of(kernel));
        let used = Vec::from_iter(used.map(|(uniform, _)| &uniform.hlsl_name));
        if let Some(key) = extents.sizes.keys().find(|key| !used.contains(key)) {
            return Err(format!(
                "[verify.kernels]: `{key}` is no buffer or writable texture of `{name}`"
            ));
        }
    }
    Ok(())
}

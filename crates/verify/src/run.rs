//! A whole run: the cases, their batches, the workers, and one finding for each function.

use std::collections::BTreeMap;

use registry::{Function, Library, Program};

use crate::harness::Texts;
use crate::job::{Error, Job, is_selected_program, selects_any};
use crate::judge::{check_batch, check_kernel, check_program, in_parallel, try_mutants};
use crate::plan::{batches, constants, functions};
use crate::port::{HandwrittenPort, WebApi, as_consumed};
use crate::reference::adapted;
use crate::report::{FORMAT, Finding, Mutant, Report, Verdict};

/// Checks each selected function, kernel and program, and each constant. `engine` runs the job's language.
pub fn run(job: &Job, engine: &dyn WebApi) -> Result<Report, Error> {
    let library = job.library();
    let is_idle = |filter: &&String| !selects_any(library, std::slice::from_ref(*filter));
    let idle = job.filters.iter().filter(is_idle);
    let idle: Vec<_> =
        idle.map(|filter| format!("the filter `{filter}` matches no function")).collect();
    if !idle.is_empty() && idle.len() == job.filters.len() {
        return Err(Error::Refused(format!("no function is selected: {}", idle.join("; "))));
    }
    let port = job.against.map(|file| HandwrittenPort::read(job, engine, file)).transpose()?;
    let has_global = |name: &str| port.as_ref().is_none_or(|port| port.has_global(name));
    let (mut cases, mut findings) = functions::cases(job, &has_global)?;
    let mut kernels = Vec::from_iter(findings.keys().copied());
    kernels.retain(|&index| library.kernel_of(&library.functions[index]).is_some());
    let (text, mut warnings) = match port {
        Some(port) => {
            kernels.retain(|&index| {
                let lacking = port.lacks_kernel(&library.functions[index]);
                lacking.map(|finding| findings.insert(index, finding)).is_none()
            });
            (port.text(), port.adopt(&mut cases, &mut findings))
        }
        None => (job.translation.texts.concat(), Vec::new()),
    };
    warnings.extend(idle);

    let constants = constants::entries(job, engine, &text);
    let next_id = cases.last().map_or(0, |case| case.id + 1);
    cases.extend(constants::cases(job, &constants, next_id));
    let texts = texts(job, engine, &text);
    let batches = batches(job.translation, &cases);
    let check = |worker: &mut _, batch: &&_| check_batch(worker, batch);
    let found = in_parallel(&texts, engine, &batches, |batch| batch.len(), check)?;
    // A function's verdict is the worst of those of its overloads.
    for (index, finding) in found.into_iter().flatten() {
        if findings.get(&index).is_none_or(|known| known.verdict < finding.verdict) {
            findings.insert(index, finding);
        }
    }
    let check = |worker: &mut _, &index: &usize| check_kernel(worker, &library.functions[index]);
    let found = in_parallel(&texts, engine, &kernels, |_| 1, check)?;
    credit_callees(library, &found, &mut findings);
    findings.extend(kernels.into_iter().zip(found));
    let of_constants = findings.split_off(&library.functions.len());
    // A hand-written port is a library, and has no programs.
    let is_checked = |it: &&Program| job.against.is_none() && is_selected_program(it, job.filters);
    let programs = library.programs.iter().filter(is_checked);
    Ok(Report {
        programs: programs.map(|it| check_program(&texts, engine, it)).collect::<Result<_, _>>()?,
        constants: of_constants.into_values().collect(),
        format: FORMAT,
        library: library.name.clone(),
        seed: job.settings.seed,
        samples: job.settings.samples.get() as usize,
        functions: findings.into_values().collect(),
        warnings,
        target: library.language,
        others: Vec::new(),
    })
}

/// A function that only a kernel can run has the best verdict of the kernels that call it. It does not
/// differ, since the fault may lie anywhere in those.
fn credit_callees(library: &Library, kernels: &[Finding], findings: &mut BTreeMap<usize, Finding>) {
    let mut kernels = Vec::from_iter(kernels);
    kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.verdict));
    for kernel in kernels {
        let is_it = |it: &&Function| it.target_signature == kernel.target_signature;
        let reached =
            library.functions.iter().filter(is_it).flat_map(|it| library.reached_from(it));
        for (index, function) in reached.filter(|(_, it)| it.effects.needs_kernel()) {
            let Some(finding) = findings.get_mut(&index) else { continue };
            let (verdict, name) = (kernel.verdict.min(Verdict::Unchecked), &kernel.hlsl_name);
            let outcome = if verdict == Verdict::Unchecked { ", which does not pass" } else { "" };
            let detail = format!("it runs as a part of the kernel `{name}`{outcome}");
            *finding =
                Finding { compared: kernel.compared, ..Finding::new(function, verdict, detail) };
        }
    }
}

/// Tries up to `per_function` mutants of each function that passes.
pub fn mutate(job: &Job, engine: &dyn WebApi, per_function: usize) -> Result<Vec<Mutant>, Error> {
    let (mut cases, _) = functions::cases(job, &|_| true)?;
    cases.retain(|case| !case.takes_defaults());
    let texts = texts(job, engine, &job.translation.texts.concat());
    let mutate = |worker: &mut _, case: &_| try_mutants(worker, case, per_function);
    Ok(in_parallel(&texts, engine, &cases, |_| 1, mutate)?.concat())
}

fn texts<'a>(job: &'a Job<'a>, engine: &dyn WebApi, text: &str) -> Texts<'a> {
    let tested = as_consumed(job, engine, text);
    let mut prefixes = (0..).map(|number| format!("verify{number}_"));
    let prefix = prefixes.find(|prefix| !tested.contains(prefix) && !job.hlsl.contains(prefix));
    let prefix = prefix.expect("a text is finite");
    Texts { job, hlsl: adapted(job, &prefix), tested, prefix }
}

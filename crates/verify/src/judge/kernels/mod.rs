//! Dispatches a kernel on both sides, and compares every word that it can write.

mod comparison;
mod races;
mod summary;

use registry::Function;

use super::worker::Worker;
use crate::harness::Fault;
use crate::job::{Error, Job};
use crate::plan::{Kernel, SETUPS, Setup};
use crate::reference::{KernelSide, Variation};
use crate::report::Finding;
use comparison::{Comparison, Matching};
use races::Order;

/// How many other orders of the threads are tried: at first, and in all before a difference is believed.
const ORDERS: [u64; 2] = [6, 40];
/// How many runs with other roundings a failing dispatch gets at most.
const SHAKES: u32 = 48;

/// One dispatch of a kernel on both sides, and what came of it.
struct KernelTrial<'k> {
    setup: Setup,
    /// The index and the comparison of each storage that the kernel can write.
    comparisons: Vec<(usize, Comparison<'k>)>,
    order: Order,
    is_doubtful: bool,
    has_strays: bool,
    /// Why the dispatch proves nothing, if it does not.
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    Endless,
    Undefined,
    Relaxed,
    /// Threads race for the memory with this index.
    Race(usize),
}

impl KernelTrial<'_> {
    fn fails(&self) -> bool {
        self.flaw.is_none() && self.comparisons.iter().any(|(_, it)| it.failures().next().is_some())
    }

    fn reorder(
        &mut self,
        side: &mut KernelSide,
        orders: std::ops::Range<u64>,
    ) -> Result<(), Fault> {
        for order in orders.filter(|_| self.order != Order::Free) {
            let left = side.dispatch(&self.setup, Variation { order: order + 1, shake: 0 })?;
            for (at, comparison) in &mut self.comparisons {
                match self.order {
                    Order::Race(_) => comparison.add_race(&left.memories[*at]),
                    Order::Free | Order::Atomics => comparison.add_reordering(&left.memories[*at]),
                }
            }
        }
        Ok(())
    }
}

pub fn check_kernel<'a>(worker: &mut Worker<'a>, function: &'a Function) -> Result<Finding, Error> {
    match check(worker, function) {
        Err(Fault::Fatal(error)) => Err(error),
        found => Ok(found.unwrap_or_else(|fault| fault.finding(function))),
    }
}

fn check<'a>(worker: &mut Worker<'a>, function: &'a Function) -> Result<Finding, Fault> {
    let job = worker.texts.job;
    let kernel = Kernel::of(job, function).map_err(Fault::Unchecked)?;
    let example = kernel.setup(job, 0);
    let lacking = worker.target.load_kernel(&kernel, &example)?;
    let mut finding = summary::finding(job, &kernel, &run(worker, &kernel, &example)?);
    if let Some(lacking) = lacking {
        finding.detail +=
            &format!(" (run by naga, since the browser's device falls short of `{lacking}`)");
    }
    Ok(finding)
}

fn run<'k, 'a>(
    worker: &mut Worker<'a>,
    kernel: &'k Kernel<'a>,
    example: &Setup,
) -> Result<Vec<KernelTrial<'k>>, Fault> {
    let job = worker.texts.job;
    let mut side = worker.reference.load_kernel(kernel, example, false)?;
    let mut trials = Vec::new();
    for number in 0..SETUPS {
        let mut trial = prepare(job, kernel, &mut side, kernel.setup(job, number))?;
        if trial.flaw.is_none() {
            let mut memories = worker.target.dispatch(kernel, &trial.setup)?;
            for (at, comparison) in &mut trial.comparisons {
                comparison.target = std::mem::take(&mut memories[*at]);
            }
            trial.reorder(&mut side, 0..ORDERS[0])?;
        }
        // No number of orders shows all that a race can do, so it is never the ground for a difference.
        if let Order::Race(memory) = trial.order
            && trial.fails()
        {
            trial.flaw = Some(Flaw::Race(memory));
        }
        if trial.fails() {
            trial.reorder(&mut side, ORDERS[0]..ORDERS[1])?;
            // Where a buffer overflows, the threads' order also decides which elements are dropped.
            let mut failed =
                trial.comparisons.iter().filter(|(_, it)| it.failures().next().is_some());
            trial.is_doubtful |=
                trial.has_strays && failed.all(|(_, it)| it.way == Matching::AsSet);
        }
        trials.push(trial);
    }

    if trials.iter().any(KernelTrial::fails) {
        let mut side = worker.reference.load_kernel(kernel, example, true)?;
        for trial in &mut trials {
            for number in 0..SHAKES {
                if trial.fails() {
                    let shake = (number + 1).wrapping_mul(0x9e37_79b9) << 2 | (number % 4);
                    let left = side.dispatch(&trial.setup, Variation { order: 0, shake })?;
                    for (at, comparison) in &mut trial.comparisons {
                        comparison.add_rounding(&left.memories[*at]);
                    }
                }
            }
        }
    }
    // The DXIL has flattened the arrays inside an element, so only dxc's SPIR-V shows an index outside one.
    if trials.iter().any(|trial| trial.fails() && !trial.is_doubtful)
        && let Ok(mut side) = worker.second.side.load_kernel(kernel, example, false)
    {
        for trial in trials.iter_mut().filter(|trial| trial.fails()) {
            let left = side.dispatch(&trial.setup, Variation::default());
            trial.is_doubtful |= left.is_ok_and(|left| left.is_doubtful);
        }
    }
    for trial in trials.iter_mut().filter(|trial| trial.is_doubtful && trial.fails()) {
        trial.flaw = Some(Flaw::Undefined);
    }
    Ok(trials)
}

/// Runs the HLSL alone.
fn prepare<'k>(
    job: &Job,
    kernel: &'k Kernel,
    side: &mut KernelSide,
    setup: Setup,
) -> Result<KernelTrial<'k>, Fault> {
    let left = side.dispatch(&setup, Variation::default())?;
    let lengths = Vec::from_iter(setup.memories.iter().map(|memory| memory.words.len()));
    let survey = races::survey(left.accesses.as_deref().unwrap_or_default(), &lengths);
    let flaw = match survey.order {
        _ if !left.has_ended || left.accesses.is_none() => Some(Flaw::Endless),
        // Only the threads of one group take their turns in the same way each time.
        Order::Race(memory) if setup.groups != [1; 3] => Some(Flaw::Race(memory)),
        _ if job.is_relaxed(kernel.function) && (left.met_gap || survey.has_strays) => {
            Some(Flaw::Relaxed)
        }
        _ => None,
    };
    let granted =
        job.settings.tolerances.get(&kernel.function.hlsl_name).map_or(0.0, |it| it.within);
    let mut comparisons = Vec::new();
    for (at, (words, states)) in left.memories.into_iter().zip(survey.states).enumerate() {
        if !words.is_empty() {
            comparisons.push((at, Comparison::new(&kernel.storages[at], words, states, granted)));
        }
    }
    let (order, has_strays) = (survey.order, survey.has_strays);
    Ok(KernelTrial { setup, comparisons, order, is_doubtful: left.is_doubtful, has_strays, flaw })
}

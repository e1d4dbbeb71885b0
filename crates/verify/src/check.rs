//! From a batch of cases to a finding for each, with the cause of a difference and an example.

use crate::Error;
use crate::case::{Case, Role, Slot};
use crate::compare::{Grade, Trial, judge};
use crate::report::{Example, Finding, Verdict};
use crate::runner::Runner;
use crate::shape::Shape;
use crate::shrink::shrink;
use crate::side::{Fault, Gap};

/// A batch that fails is halved, and a difference is believed only once it shows alone. Each finding
/// comes with its function's index.
pub fn check_batch<'a>(
    runner: &mut Runner<'a>,
    cases: &[Case<'a>],
) -> Result<Vec<(usize, Finding)>, Error> {
    let is_alone = cases.len() == 1;
    let (mut findings, mut again) = (Vec::new(), Vec::new());
    match runner.load(cases) {
        Err(Fault::Fatal(error)) => return Err(error),
        Err(fault) if is_alone => findings.push((cases[0].index, of_fault(&cases[0], &fault))),
        Err(_) => again.extend(cases.chunks(cases.len().div_ceil(2))),
        Ok(()) => {
            for (number, case) in cases.iter().enumerate() {
                let alone = std::slice::from_ref(case);
                match check(runner, case, is_alone) {
                    Ok(found) if found.verdict == Verdict::Differs && !is_alone => {
                        again.push(alone)
                    }
                    Ok(found) => findings.push((case.index, found)),
                    Err(Fault::Fatal(error)) => return Err(error),
                    Err(fault) => {
                        if is_alone || matches!(fault, Fault::TimedOut { .. }) {
                            findings.push((case.index, of_fault(case, &fault)));
                        } else {
                            again.push(alone);
                        }
                        // What was loaded has gone with the process.
                        again.extend(cases.get(number + 1..).filter(|rest| !rest.is_empty()));
                        break;
                    }
                }
            }
        }
    }
    for cases in again {
        findings.extend(check_batch(runner, cases)?);
    }
    Ok(findings)
}

fn of_fault(case: &Case, fault: &Fault) -> Finding {
    let is_wrong = matches!(fault, Fault::Rejected(_));
    let verdict = if is_wrong { Verdict::Differs } else { Verdict::Unchecked };
    Finding::new(case.function, verdict, fault.to_string())
}

fn check<'a>(runner: &mut Runner<'a>, case: &Case<'a>, explain: bool) -> Result<Finding, Fault> {
    let job = runner.subject.job;
    let trials = runner.sample(case, job.settings.samples.get() as usize)?;
    let judgement = judge(&trials);
    if explain
        && judgement.verdict == Verdict::Differs
        && let Some(own) = case.with_own_intrinsics(&job.translation.library)
    {
        return match runner.load(std::slice::from_ref(&own)) {
            Err(Fault::Unchecked(_)) => Err(Fault::Unchecked(format!(
                "dxc calls the intrinsic in place of the library's own `{}`",
                own.own_intrinsics[0]
            ))),
            loaded => loaded.and_then(|()| check(runner, &own, explain)),
        };
    }
    let mut found = Finding::new(case.function, judgement.verdict, judgement.detail);
    (found.compared, found.tolerance) = (judgement.compared, case.tolerance.cloned());
    if case.takes_defaults() {
        found.detail += &format!(" (called with {} arguments)", case.arguments().count());
    }
    if explain && found.verdict == Verdict::Differs {
        let has_matrix = case
            .slots
            .iter()
            .any(|slot| matches!(slot.shape, Shape::Matrix { by_columns: false, .. }));
        if has_matrix && job.against.is_some() {
            found.detail += "; if the port always writes mul(m, v) as m * v, pass `--transposed`";
        }
        let causes: Vec<_> = causes(&trials).into_iter().map(Gap::cause).collect();
        if !causes.is_empty() {
            found.detail += &format!("; the cause is {}", causes.join("; and "));
            found.needs_exact = job.against.is_none();
        }
        // The difference stands even if explaining it fails.
        let first = trials.iter().max_by_key(|trial| trial.grade).cloned();
        let simplest = shrink(case, trials, |samples| runner.try_all(case, samples));
        found.example = simplest.unwrap_or(first).map(|trial| example(case, &trial));
    }
    Ok(found)
}

/// The gaps without whose samples the function would not differ. None, if it would anyway.
fn causes(trials: &[Trial]) -> Vec<Gap> {
    let differs_without = |gaps: &[Gap]| {
        let mut trials = trials.to_vec();
        for trial in trials.iter_mut().filter(|it| it.gaps.iter().any(|gap| gaps.contains(gap))) {
            trial.grade = trial.grade.min(Grade::Exact);
        }
        judge(&trials).verdict == Verdict::Differs
    };
    if differs_without(&Gap::ALL) {
        return Vec::new();
    }
    let mut causes = Gap::ALL.to_vec();
    for gap in Gap::ALL.into_iter().rev() {
        let others: Vec<Gap> = causes.iter().copied().filter(|&cause| cause != gap).collect();
        if !differs_without(&others) {
            causes = others;
        }
    }
    causes
}

fn example(case: &Case, trial: &Trial) -> Example {
    // A word that the HLSL leaves unwritten reads the same on both sides.
    let written =
        trial.hlsl.iter().zip(&trial.target).map(|(hlsl, target)| hlsl.unwrap_or(*target));
    let of_hlsl = case.show(Slot::is_output, &written.collect::<Vec<_>>());
    let of_target = case.show(Slot::is_output, &trial.target);
    let input = case.show(Slot::is_input, &trial.input);
    let mut example = Example { input, hlsl: Vec::new(), glsl: Vec::new() };
    let slots = case.slots.iter().filter(|slot| slot.is_output());
    for ((slot, hlsl), target) in slots.zip(of_hlsl).zip(of_target) {
        if hlsl != target || slot.role != Role::Static {
            example.hlsl.push(hlsl);
            example.glsl.push(target);
        }
    }
    example
}

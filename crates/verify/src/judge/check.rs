//! From a batch of cases to a finding for each, with the cause of a difference and an example.

use std::collections::HashMap;

use model::Scalar;

use super::rule::{Grade, Trial, judge};
use super::shrink::shrink;
use super::worker::Worker;
use crate::harness::{Fault, Gap};
use crate::job::{Error, Job};
use crate::plan::{Case, Slot, SlotRole, ValueShape};
use crate::report::{Example, Finding, Verdict};
use crate::tokens::{Token, tokens};

/// Returns each case's finding, with its function's index. A batch that fails is halved, and a difference is believed
/// only once it shows with its case loaded alone.
pub fn check_batch<'a>(
    worker: &mut Worker<'a>,
    cases: &[Case<'a>],
) -> Result<Vec<(usize, Finding)>, Error> {
    let is_alone = cases.len() == 1;
    let (mut findings, mut again) = (Vec::new(), Vec::new());
    match worker.load(cases) {
        Err(Fault::Fatal(error)) => return Err(error),
        Err(Fault::CannotBlend) if is_alone && cases[0].blends => {
            return check_batch(worker, &[Case { blends: false, ..cases[0].clone() }]);
        }
        Err(fault) if is_alone => {
            if let (Fault::Unchecked(_), Some(simpler)) =
                (&fault, cases[0].with_fewer_statics(worker.texts.job))
            {
                return check_batch(worker, &[simpler]);
            }
            findings.push((cases[0].index, fault.finding(cases[0].function)));
        }
        // Halving would wait out the limit once for each half that holds the cause.
        Err(Fault::TimedOut { .. }) => again.extend(cases.chunks(1)),
        Err(_) => again.extend(cases.chunks(cases.len().div_ceil(2))),
        Ok(()) => {
            for (number, case) in cases.iter().enumerate() {
                let alone = std::slice::from_ref(case);
                match check(worker, case, is_alone) {
                    Ok(found) if found.verdict == Verdict::Differs && !is_alone => {
                        again.push(alone)
                    }
                    Ok(found) => findings.push((case.index, found)),
                    Err(Fault::Fatal(error)) => return Err(error),
                    Err(fault) => {
                        if is_alone || matches!(fault, Fault::TimedOut { .. }) {
                            findings.push((case.index, fault.finding(case.function)));
                        } else {
                            again.push(alone);
                        }
                        // The loaded batch was lost with the process that failed.
                        again.extend(cases.get(number + 1..).filter(|rest| !rest.is_empty()));
                        break;
                    }
                }
            }
        }
    }
    for cases in again {
        findings.extend(check_batch(worker, cases)?);
    }
    Ok(findings)
}

fn check<'a>(worker: &mut Worker<'a>, case: &Case<'a>, explain: bool) -> Result<Finding, Fault> {
    let job = worker.texts.job;
    let mut trials = worker.sample(case, job.settings.samples.get() as usize)?;
    excuse(job, case, &mut trials);
    let mut judgement = judge(&trials);
    if judgement.verdict == Verdict::Close && changes_a_literal(case, &trials, job.hlsl) {
        judgement.verdict = Verdict::Differs;
        judgement.detail = "one of its literals comes out with other last digits".to_owned();
    }
    if explain && judgement.verdict == Verdict::Differs && !case.keeps_order {
        let strict = Case { keeps_order: true, ..case.clone() };
        worker.load(std::slice::from_ref(&strict))?;
        return check(worker, &strict, explain);
    }
    if explain
        && judgement.verdict == Verdict::Differs
        && let Some(own) = case.with_own_intrinsics(job.library())
    {
        return match worker.load(std::slice::from_ref(&own)) {
            Err(Fault::Unchecked(_)) => Err(Fault::Unchecked(format!(
                "dxc calls the intrinsic in place of the library's own `{}`",
                own.own_intrinsics[0]
            ))),
            loaded => loaded.and_then(|()| check(worker, &own, explain)),
        };
    }
    let mut found = Finding::new(case.function, judgement.verdict, judgement.detail);
    (found.compared, found.tolerance) = (judgement.compared, case.tolerance.cloned());
    if case.takes_defaults() {
        found.detail += &format!(" (called with {} arguments)", case.values.arguments.len());
    }
    if explain && found.verdict == Verdict::Differs {
        let has_matrix = case
            .slots()
            .any(|slot| matches!(slot.shape, ValueShape::Matrix { by_columns: false, .. }));
        if has_matrix && job.against.is_some() {
            found.detail += "; if the port always writes mul(m, v) as m * v, pass `--transposed`";
        }
        let causes: Vec<_> = causes(&trials).into_iter().map(Gap::cause).collect();
        if !causes.is_empty() {
            found.detail += &format!("; the cause is {}", causes.join("; and "));
            found.needs_exact = job.against.is_none() && !job.is_exact(case.function);
        }
        let mut failed = trials.iter().filter(|trial| trial.grade >= Grade::Jumped).peekable();
        if job.against.is_none() && failed.peek().is_some() && failed.all(Trial::is_seconded) {
            found.detail += "; the translation has the results of dxc's own SPIR-V, so dxc's two back ends disagree";
            if let Some(fault) = worker.reference.known_fault(case) {
                found.detail =
                    format!("the DXIL is at fault, so nothing is left to compare with: {fault}");
                found.verdict = Verdict::Unchecked;
                return Ok(found);
            }
        }
        if trials.iter().all(|trial| trial.grade < Grade::Sensitive)
            && trials.iter().any(Trial::has_parted)
        {
            return Ok(found);
        }
        // The difference stands even if explaining it fails.
        let first = trials.iter().max_by_key(|trial| trial.grade).cloned();
        let simplest = shrink(case, trials, |samples| {
            let mut trials = worker.try_all(case, samples)?;
            excuse(job, case, &mut trials);
            Ok::<_, Fault>(trials)
        });
        found.example = simplest.unwrap_or(first).map(|trial| example(case, &trial));
    }
    Ok(found)
}

/// Leaves out the samples for which the code under test does not promise Direct3D's result.
fn excuse(job: &Job, case: &Case, trials: &mut [Trial]) {
    let excused: &[Gap] = match job.against {
        Some(_) => &[Gap::Edge],
        None if job.is_relaxed(case.function) => &Gap::ALL,
        None => &[],
    };
    for trial in trials.iter_mut().filter(|it| it.gaps.iter().any(|gap| excused.contains(gap))) {
        trial.grade = Grade::Skipped;
    }
}

/// Whether the HLSL often gives one of its literals as it stands, and the target something else. No
/// rounding explains that, unless the number is so round that arithmetic may arrive at it.
fn changes_a_literal(case: &Case, trials: &[Trial], hlsl: &str) -> bool {
    let mut counts: HashMap<u32, usize> = HashMap::new();
    for trial in trials.iter().filter(|trial| !trial.is_edge && case.tolerance.is_none()) {
        for ((word, target), kind) in trial.hlsl.iter().zip(&trial.target).zip(&case.outputs) {
            if let Some(word) = word.filter(|word| word != target && *kind == Scalar::Float) {
                *counts.entry(word).or_default() += 1;
            }
        }
    }
    counts.retain(|&word, count| {
        *count * 32 > trials.len() && (f32::from_bits(word) * 256.0).fract() != 0.0
    });
    let is_changed = |token: &Token| {
        let literal = token.text.trim_end_matches(['f', 'F']).parse::<f32>();
        literal
            .is_ok_and(|value| [value, -value].iter().any(|it| counts.contains_key(&it.to_bits())))
    };
    !counts.is_empty() && tokens(hlsl).iter().any(is_changed)
}

/// The gaps that cause the difference: the function agrees on the samples that meet none of them.
/// There are none if it differs anyway.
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
    let slots = case.slots().filter(|slot| slot.is_output());
    for ((slot, hlsl), target) in slots.zip(of_hlsl).zip(of_target) {
        if hlsl != target || slot.role != SlotRole::Static {
            example.hlsl.push(hlsl);
            example.glsl.push(target);
        }
    }
    example
}

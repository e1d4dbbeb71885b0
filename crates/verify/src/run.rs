//! A whole run: the cases, their batches, the workers, and one finding for each function.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use model::library::{Function, Library, Translation};
use webgl::{Gl, PRECISION, Stage};

use crate::case::{Case, Role, Slot};
use crate::compare::{Trial, judge};
use crate::port::{Match, Port};
use crate::reference::{NanRule, Source};
use crate::report::{Example, FORMAT, Finding, Report, Verdict};
use crate::runner::{Fault, Runner, Subject};
use crate::shape::Shape;
use crate::shrink::shrink;
use crate::{Error, Job, is_named};

/// Each worker has a browser of its own.
const MOST_WORKERS: usize = 4;
/// A batch saves starting the compilers for each function, but their time grows faster than its size.
const BATCH_CASES: usize = 32;
const BATCH_BYTES: usize = 24_000;

const RELAXED_NAN: &str = "the cause is relaxed NaN handling: a NaN reaches min, max, clamp or \
                           saturate, where HLSL gives the other operand";

pub fn run(job: &Job) -> Result<Report, Error> {
    let library = &job.translation.library;
    let mut gl = Gl::start()?;
    let port = job.against.map(|file| Port::read(job, file, &mut gl)).transpose()?;
    let (mut cases, mut findings) = plan(job, port.as_ref())?;
    let (glsl, mut warnings) = match port {
        Some(port) => {
            if job.transposed {
                cases.iter_mut().flat_map(|case| &mut case.slots).for_each(Slot::transpose);
            }
            let mut warnings = port.faults();
            let statics = library
                .constants
                .iter()
                .filter(|constant| constant.mutable)
                .filter_map(|constant| constant.glsl_name.as_ref());
            warnings.extend(statics.filter(|name| !port.has_global(name)).map(|name| {
                format!("the port has no global `{name}`, so changes to it are not compared")
            }));
            cases.retain_mut(|case| {
                match_in_port(&port, library, case, &mut findings, &mut warnings)
            });
            (port.text(), warnings)
        }
        None => (compiled_translation(job, &mut gl)?, Vec::new()),
    };

    let idle = job
        .filters
        .iter()
        .filter(|filter| !library.functions.iter().any(|function| is_named(function, filter)));
    warnings.extend(idle.map(|filter| format!("the filter `{filter}` matches no function")));

    let subject = subject(job, glsl);
    let batches = batches(job.translation, &cases);
    let found = in_parallel(&subject, gl, &batches, |batch| batch.len(), |r, b| check_batch(r, b))?;
    // A function's verdict is the worst of those of its overloads.
    for (index, finding) in found.into_iter().flatten() {
        if findings.get(&index).is_none_or(|known| known.verdict < finding.verdict) {
            findings.insert(index, finding);
        }
    }
    Ok(Report {
        format: FORMAT,
        library: library.name.clone(),
        seed: job.settings.seed,
        samples: job.settings.samples.get() as usize,
        functions: findings.into_values().collect(),
        warnings,
    })
}

/// The cases of the selected functions, and the findings of those that have none.
pub(crate) fn plan<'a>(
    job: &Job<'a>,
    port: Option<&Port>,
) -> Result<(Vec<Case<'a>>, BTreeMap<usize, Finding>), Error> {
    let library = &job.translation.library;
    let (mut cases, mut findings) = (Vec::new(), BTreeMap::new());
    for (index, function) in library.functions.iter().enumerate() {
        match Case::all_of(index, library, job.settings, &|name| {
            port.is_none_or(|port| port.has_global(name))
        }) {
            Ok(found) => cases.extend(found),
            Err(reason) if job.selects(function) => {
                findings.insert(index, finding(function, Verdict::Unchecked, reason));
            }
            Err(_) => {}
        }
    }
    job.settings.check(library, &cases).map_err(Error::Usage)?;
    cases.retain(|case| job.selects(case.function));
    Ok((cases, findings))
}

/// Every part, as a consumer includes them.
pub(crate) fn compiled_translation(job: &Job, gl: &mut Gl) -> Result<String, Error> {
    let glsl = job.translation.texts.concat();
    gl.compile(Stage::Fragment, &format!("{PRECISION}#line 1\n{glsl}\nvoid main() {{}}\n"))?
        .map_err(|log| Error::Refused(format!("WebGL 2 rejects the translation:\n{log}")))?;
    Ok(glsl)
}

pub(crate) fn subject<'a>(job: &'a Job<'a>, glsl: String) -> Subject<'a> {
    let sources = job.translation.library.sources.iter();
    let sources = sources.filter_map(|source| std::fs::read(job.root.join(&source.file)).ok());
    let hlsl = String::from_utf8_lossy(&sources.collect::<Vec<_>>().join(&b'\n')).into_owned();
    let mut prefixes = (0..).map(|number| format!("verify{number}_"));
    let prefix = prefixes.find(|prefix| !glsl.contains(prefix) && !hlsl.contains(prefix));
    let source = Source::new(&job.translation.library, &hlsl);
    Subject { job, source, glsl, prefix: prefix.expect("a text is finite") }
}

/// Whether the port has a function to run for the case.
fn match_in_port(
    port: &Port,
    library: &Library,
    case: &mut Case,
    findings: &mut BTreeMap<usize, Finding>,
    warnings: &mut Vec<String>,
) -> bool {
    let found = match port.find(library, case) {
        Match::Found(name) => {
            case.glsl_name = name;
            return true;
        }
        // A port need not have the overloads that default arguments make.
        Match::Missing(_) if case.takes_defaults() => {
            if !findings.contains_key(&case.index) {
                warnings.push(format!(
                    "the port lacks an overload of `{}` that a default argument makes",
                    case.function.signature
                ));
            }
            return false;
        }
        Match::Missing(detail) => {
            Finding { missing: true, ..finding(case.function, Verdict::Unchecked, detail) }
        }
        Match::Broken(log) => {
            finding(case.function, Verdict::Differs, Fault::Rejected(log).to_string())
        }
    };
    findings.insert(case.index, found);
    false
}

fn finding(function: &Function, verdict: Verdict, detail: String) -> Finding {
    Finding {
        hlsl_name: function.hlsl_name.clone(),
        signature: function.signature.clone(),
        glsl_signature: function.glsl_signature.clone(),
        file: function.file.clone(),
        line: function.line,
        verdict,
        detail,
        missing: false,
        compared: 0,
        example: None,
    }
}

/// Splits the cases by the size that their code has once the drivers have inlined it.
fn batches<'a, 'b>(translation: &Translation, cases: &'b [Case<'a>]) -> Vec<&'b [Case<'a>]> {
    let functions = &translation.library.functions;
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    for snippet in &translation.snippets {
        let Some(function) = snippet.function.map(|index| &functions[index]) else { continue };
        let callees = function.callees.iter().map(|callee| {
            let name = callee.split('(').next().and_then(|head| head.rsplit(' ').next());
            let calls = snippet.glsl.matches(&format!("{}(", name.unwrap_or_default())).count();
            sizes.get(callee.as_str()).unwrap_or(&0).saturating_mul(calls)
        });
        let size = callees.fold(snippet.glsl.len(), usize::saturating_add);
        sizes.extend(function.glsl_signature.as_deref().map(|signature| (signature, size)));
    }
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0usize);
    for (at, case) in cases.iter().enumerate() {
        let signature = case.function.glsl_signature.as_deref().unwrap_or_default();
        let size = *sizes.get(signature).unwrap_or(&0);
        if at > start && (at - start == BATCH_CASES || bytes.saturating_add(size) > BATCH_BYTES) {
            batches.push(&cases[start..at]);
            (start, bytes) = (at, 0);
        }
        bytes = bytes.saturating_add(size);
    }
    batches.extend(cases.get(start..).filter(|rest| !rest.is_empty()));
    batches
}

/// Does the work for each item, and gives the results in order. `size` is an item's share of the progress.
pub(crate) fn in_parallel<Item: Sync, Output: Send>(
    subject: &Subject,
    gl: Gl,
    items: &[Item],
    size: fn(&Item) -> usize,
    work: impl Fn(&mut Runner, &Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    let (job, total) = (subject.job, items.iter().map(size).sum());
    let mut first = Runner::new(subject, 0, gl)?;
    // A fault that every batch would share is reported once.
    first.load(&[]).map_err(|fault| match fault {
        Fault::Fatal(error) => error,
        other => Error::Refused(format!("the library cannot be run: {other}")),
    })?;
    job.host.progress(0, total);

    let queue = Mutex::new(items.iter().enumerate());
    let results = Mutex::new((0, BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    let drain = |runner: Result<Runner, Error>| {
        let drained = runner.and_then(|mut runner| {
            while let Some((index, item)) = next() {
                let output = work(&mut runner, item)?;
                let (done, outputs) = &mut *results.lock().unwrap();
                outputs.insert(index, output);
                *done += size(item);
                job.host.progress(*done, total);
            }
            Ok(())
        });
        // After an error, the other workers stop too.
        while next().is_some() {}
        drained
    };
    std::thread::scope(|scope| {
        let workers = job.workers.min(MOST_WORKERS).min(items.len().div_ceil(2));
        let start = move |number| Runner::new(subject, number, Gl::start()?);
        let others: Vec<_> =
            (1..workers).map(|number| scope.spawn(move || drain(start(number)))).collect();
        let own = drain(Ok(first));
        others.into_iter().map(|other| other.join().unwrap()).fold(own, Result::and)
    })?;
    Ok(results.into_inner().unwrap().1.into_values().collect())
}

/// A batch that fails is halved, and a difference is believed only once it shows alone.
fn check_batch(runner: &mut Runner, cases: &[Case]) -> Result<Vec<(usize, Finding)>, Error> {
    let is_alone = cases.len() == 1;
    let (mut findings, mut again) = (Vec::new(), Vec::new());
    match runner.load(cases) {
        Err(Fault::Fatal(error)) => return Err(error),
        Err(fault) if is_alone => findings.push((cases[0].index, of_fault(&cases[0], &fault))),
        Err(_) => again.extend(cases.chunks(cases.len().div_ceil(2))),
        Ok(()) => {
            for (number, case) in cases.iter().enumerate() {
                let alone = std::slice::from_ref(case);
                match check(runner, number, case, is_alone) {
                    Ok(found) if found.verdict == Verdict::Differs && !is_alone => {
                        again.push(alone)
                    }
                    Ok(found) => findings.push((case.index, found)),
                    Err(Fault::Fatal(error)) => return Err(error),
                    Err(fault) => {
                        if is_alone || matches!(fault, Fault::TimedOut(..)) {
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
    finding(case.function, verdict, fault.to_string())
}

fn check(runner: &mut Runner, number: usize, case: &Case, explain: bool) -> Result<Finding, Fault> {
    let job = runner.subject.job;
    let (seed, count) = (job.settings.seed, job.settings.samples.get() as usize);
    let trials = runner.sample(number, case, seed, count)?;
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
            loaded => loaded.and_then(|()| check(runner, 0, &own, explain)),
        };
    }
    let mut found = finding(case.function, judgement.verdict, judgement.detail);
    found.compared = judgement.compared;
    if case.takes_defaults() {
        found.detail += &format!(" (called with {} arguments)", case.arguments().count());
    }
    if explain && found.verdict == Verdict::Differs {
        // The difference stands even if explaining it fails.
        let first = trials.iter().max_by_key(|trial| trial.grade).cloned();
        let try_all = |samples| runner.try_all(number, case, samples);
        let simplest = shrink(case, trials, try_all).unwrap_or(first);
        found.example = simplest.map(|trial| example(case, &trial));
        let has_matrix = case.slots.iter().any(|slot| matches!(slot.shape, Shape::Matrix(..)));
        if has_matrix && job.against.is_some() && !job.transposed {
            found.detail += "; if the port always writes mul(m, v) as m * v, pass `--transposed`";
        }
        let relaxed = runner
            .load_reference(NanRule::Relaxed)
            .and_then(|()| runner.sample(number, case, seed, count));
        if relaxed.is_ok_and(|trials| judge(&trials).verdict != Verdict::Differs) {
            let cure = if job.against.is_none() { "; `--nan exact` keeps that rule" } else { "" };
            found.detail += &format!("; {RELAXED_NAN}{cure}");
        }
    }
    Ok(found)
}

fn example(case: &Case, trial: &Trial) -> Example {
    // A word that the HLSL leaves unwritten reads the same on both sides.
    let written = trial.hlsl.iter().zip(&trial.glsl).map(|(hlsl, glsl)| hlsl.unwrap_or(*glsl));
    let hlsl = case.show(Slot::is_output, &written.collect::<Vec<_>>());
    let glsl = case.show(Slot::is_output, &trial.glsl);
    let is_static = |slot: &Slot| matches!(slot.role, Role::Static { .. });
    let (hlsl, glsl) =
        (case.slots.iter().filter(|slot| slot.is_output()).zip(hlsl.into_iter().zip(glsl)))
            .filter_map(|(slot, (hlsl, glsl))| {
                (hlsl != glsl || !is_static(slot)).then_some((hlsl, glsl))
            })
            .unzip();
    Example { input: case.show(Slot::is_input, &trial.input), hlsl, glsl }
}

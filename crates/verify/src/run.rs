//! A whole run: the cases, their batches, the workers, and one finding for each function.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;

use registry::{Library, Translation};

use crate::case::Case;
use crate::check::check_batch;
use crate::port::{Match, Port};
use crate::report::{FORMAT, Finding, Report, Verdict};
use crate::runner::Runner;
use crate::side::{self, Fault, TargetSide, engine};
use crate::slots::BitFields;
use crate::subject::Subject;
use crate::{Error, Job, constants, is_named};

/// Each worker has a browser of its own.
const MOST_WORKERS: usize = 4;
/// A batch saves starting the compilers for each function, but their time grows faster than its size.
const BATCH_CASES: usize = 32;
const BATCH_BYTES: usize = 24_000;
/// Well within what a browser lets one shader use.
const BATCH_RESOURCES: usize = 12;

pub fn run(job: &Job) -> Result<Report, Error> {
    let library = &job.translation.library;
    let is_idle = |filter: &&String| !library.functions.iter().any(|it| is_named(it, filter));
    let idle: Vec<_> = job.filters.iter().filter(is_idle).collect();
    let idle: Vec<_> =
        idle.iter().map(|filter| format!("the filter `{filter}` matches no function")).collect();
    if !idle.is_empty() && idle.len() == job.filters.len() {
        return Err(Error::Refused(format!("no function is selected: {}", idle.join("; "))));
    }
    let mut target = side::start(job.language(), &job.folder_of(0))?;
    let port = job.against.map(|file| Port::read(job, file, &mut *target)).transpose()?;
    let (mut cases, mut findings) = plan(job, port.as_ref())?;
    let (text, mut warnings) = match port {
        Some(port) => {
            let mut warnings = port.faults();
            for fault in &mut warnings {
                *fault = format!("left out, since {} rejects it: {fault}", engine(job.language()));
            }
            let statics = library
                .constants
                .iter()
                .filter(|constant| constant.mutable)
                .filter_map(|constant| constant.target_name.as_ref());
            warnings.extend(statics.filter(|name| !port.has_global(name)).map(|name| {
                format!("the port has no global `{name}`, so changes to it are not compared")
            }));
            cases.retain_mut(|case| {
                match_in_port(&port, library, case, &mut findings, &mut warnings)
            });
            (port.text(), warnings)
        }
        None => (job.translation.texts.concat(), Vec::new()),
    };

    warnings.extend(idle);

    let constants = constants::entries(job, &text);
    let next_id = cases.last().map_or(0, |case| case.id + 1);
    cases.extend(constants::cases(job, &constants, next_id));
    let subject = Subject::new(job, text);
    let batches = batches(job.translation, &cases);
    let found = in_parallel(
        &subject,
        target,
        &batches,
        |batch| batch.len(),
        |runner, batch| check_batch(runner, batch),
    )?;
    // A function's verdict is the worst of those of its overloads.
    for (index, finding) in found.into_iter().flatten() {
        if findings.get(&index).is_none_or(|known| known.verdict < finding.verdict) {
            findings.insert(index, finding);
        }
    }
    let of_constants = findings.split_off(&library.functions.len());
    Ok(Report {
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

/// The cases of the selected functions, and the findings of those that have none.
pub(crate) fn plan<'a>(
    job: &Job<'a>,
    port: Option<&Port>,
) -> Result<(Vec<Case<'a>>, BTreeMap<usize, Finding>), Error> {
    let library = &job.translation.library;
    let (mut cases, mut findings) = (Vec::new(), BTreeMap::new());
    let bit_fields = BitFields::of(job.hlsl);
    // A prototype has only the stand-in that both sides are given.
    for (index, function) in library.functions.iter().enumerate().filter(|(_, it)| !it.is_extern) {
        match Case::all_of(index, job, &bit_fields, &|name| {
            port.is_none_or(|port| port.has_global(name))
        }) {
            Ok(found) => cases.extend(found),
            Err(reason) if job.selects(function) => {
                findings.insert(index, Finding::new(function, Verdict::Unchecked, reason));
            }
            Err(_) => {}
        }
    }
    for (id, case) in cases.iter_mut().enumerate() {
        case.id = id;
    }
    job.settings.check(library, &cases).map_err(Error::Usage)?;
    cases.retain(|case| job.selects(case.function));
    Ok((cases, findings))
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
            case.target_name = name;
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
            Finding { missing: true, ..Finding::new(case.function, Verdict::Unchecked, detail) }
        }
        Match::Broken(log) => Finding::new(
            case.function,
            Verdict::Differs,
            Fault::Rejected { language: library.language, log }.to_string(),
        ),
    };
    findings.insert(case.index, found);
    false
}

/// Splits the cases by the size that their code has once the drivers have inlined it.
fn batches<'a, 'b>(translation: &Translation, cases: &'b [Case<'a>]) -> Vec<&'b [Case<'a>]> {
    let functions = &translation.library.functions;
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    for snippet in &translation.snippets {
        let Some(function) = snippet.function.map(|index| &functions[index]) else { continue };
        let callees = function.callees.iter().map(|callee| {
            let name = callee.split('(').next().and_then(|head| head.rsplit(' ').next());
            let calls = snippet.text.matches(&format!("{}(", name.unwrap_or_default())).count();
            sizes.get(callee.as_str()).unwrap_or(&0).saturating_mul(calls)
        });
        let size = callees.fold(snippet.text.len(), usize::saturating_add);
        sizes.extend(function.target_signature.as_deref().map(|signature| (signature, size)));
    }
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0usize);
    for (at, case) in cases.iter().enumerate() {
        let signature = case.function.target_signature.as_deref().unwrap_or_default();
        let size = *sizes.get(signature).unwrap_or(&0);
        let resources = cases[start..=at].iter().flat_map(|case| case.values.resources());
        let resources: HashSet<_> = resources.map(|resource| &resource.target_name).collect();
        let is_full = at - start == BATCH_CASES
            || bytes.saturating_add(size) > BATCH_BYTES
            || resources.len() > BATCH_RESOURCES;
        if at > start && is_full {
            batches.push(&cases[start..at]);
            (start, bytes) = (at, 0);
        }
        bytes = bytes.saturating_add(size);
    }
    batches.extend(cases.get(start..).filter(|rest| !rest.is_empty()));
    batches
}

/// Does the work for each item, and gives the results in order. `size` is an item's share of the progress.
pub(crate) fn in_parallel<'a, Item: Sync, Output: Send>(
    subject: &'a Subject<'a>,
    target: Box<dyn TargetSide>,
    items: &[Item],
    size: fn(&Item) -> usize,
    work: impl Fn(&mut Runner<'a>, &Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    let (job, total) = (subject.job, items.iter().map(size).sum());
    let mut first = Runner::new(subject, 0, target)?;
    // A fault that every batch would share is reported once.
    first.load(&[]).map_err(|fault| match fault {
        Fault::Fatal(error) => error,
        Fault::Rejected { language, log } => {
            Error::Refused(format!("{} rejects the translation:\n{log}", engine(language)))
        }
        other => Error::Refused(format!("{}: {other}", crate::CANNOT_BE_RUN)),
    })?;
    job.host.progress(0, total);

    let queue = Mutex::new(items.iter().enumerate());
    let results = Mutex::new((0, BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    let drain = |runner: Result<Runner<'a>, Error>| {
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
        let start = move |number| {
            Runner::new(subject, number, side::start(job.language(), &job.folder_of(number))?)
        };
        let others: Vec<_> =
            (1..workers).map(|number| scope.spawn(move || drain(start(number)))).collect();
        let own = drain(Ok(first));
        others.into_iter().map(|other| other.join().unwrap()).fold(own, Result::and)
    })?;
    Ok(results.into_inner().unwrap().1.into_values().collect())
}

//! `verify` on a case, and on the wrong GLSL that it once yielded.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use driver::context::Context;
use driver::verifying::Request;
use libtest_mimic::Failed;
use model::options::Language;
use runners::Runners;
use verify::{Finding, Report, Settings, Verdict};

use crate::build::{Build, Builds, context};
use crate::case::Case;
use crate::support::workspace;

const SAMPLES: NonZeroU32 = NonZeroU32::new(256).unwrap();

/// Every function is checked and none differs.
pub fn check(builds: &Builds, runners: &Runners, language: Language) -> Result<(), Failed> {
    let Some(plain) = builds.plain(language)? else { return Ok(()) };
    let mut report = run(runners, plain, None)?;
    report.functions.retain(|finding| !is_excused(builds.case, finding));
    report.constants.retain(|finding| !is_excused(builds.case, finding));
    expect(&report, Verdict::Differs, &[])?;
    expect(&report, Verdict::Unchecked, &[])?;
    // A case may consist of constants, or of functions that are all excused.
    match report.failure().filter(|_| !report.functions.is_empty()) {
        Some(failure) => Err(failure.into()),
        None => Ok(()),
    }
}

fn is_excused(case: &Case, finding: &Finding) -> bool {
    let has_reason = |reason: &str| finding.detail.contains(reason);
    // Whether the DXIL has those faults depends on dxc's version.
    case.wrong_in_dxil.contains(&finding.hlsl_name)
        || finding.verdict == Verdict::Differs && case.false_alarms.contains(&finding.hlsl_name)
        || finding.verdict == Verdict::Unchecked
            && (finding.target_signature.is_none()
                || has_reason("it has no result to compare")
                || has_reason("no kernel calls it")
                || case.unchecked.get(&finding.hlsl_name).is_some_and(|reason| has_reason(reason)))
}

pub fn miscompiled(case: &Case) -> PathBuf {
    workspace().join(format!("xtask/tests/miscompiled/{}.glsl", case.name))
}

pub fn check_miscompiled(builds: &Builds, runners: &Runners) -> Result<(), Failed> {
    let plain = builds.plain(Language::Glsl)?.ok_or("it is refused")?;
    let (file, project) = (miscompiled(builds.case), builds.project());
    let wrong = std::fs::read_to_string(&file)?;
    let listed = wrong.lines().next().and_then(|line| line.strip_prefix("// Wrong: "));
    let names: Vec<&str> = listed.ok_or("its first line lists nothing")?.split(' ').collect();
    expect(&run(runners, plain, Some(&file))?, Verdict::Differs, &names)?;

    project.write("right.glsl", plain.text());
    let right = run(runners, plain, Some(&project.path("right.glsl")))?;
    expect(&right, Verdict::Unchecked, &[])?;
    expect(&right, Verdict::Differs, &[])
}

fn run(runners: &Runners, build: &Build, against: Option<&Path>) -> Result<Report, Failed> {
    // The other cores run other cases.
    let context = Context { jobs: Some(NonZeroUsize::MIN), ..context() };
    let mut settings = Settings::default();
    settings.samples = SAMPLES;
    let request = Request::new(&context, runners, &build.package, &build.translation, &settings);
    Ok(Request { against, ..request }.check().map_err(|error| format!("{error:#}"))?)
}

/// Exactly the functions and constants of these names have the verdict.
fn expect(report: &Report, verdict: Verdict, names: &[&str]) -> Result<(), Failed> {
    let findings = report.functions.iter().chain(&report.constants);
    let found: Vec<_> = findings.filter(|it| it.verdict == verdict).collect();
    if found.iter().map(|it| &it.hlsl_name).eq(names) {
        return Ok(());
    }
    let lines = found.iter().map(|it| {
        let example = it.example.as_ref().map_or(String::new(), |it| format!("\n    {it:?}"));
        format!("\n  {}: {}{example}", it.hlsl_name, it.detail)
    });
    Err(format!("{names:?} should be {verdict:?}, but these are:{}", String::from_iter(lines))
        .into())
}
